//! Safe programs with one fault put in.

use super::pick;
use super::scripts::{Features, scripts_with};
use fastrand::Rng;

/// Stands after the instruction at which the error belongs.
const MARK: &str = " // the fault";

/// A program with a fault that the checker must find.
pub struct Faulty {
    /// Its text.
    pub source: String,
    /// Of the instruction concerned, from 1.
    pub line: usize,
    /// Words that the error must hold.
    pub words: &'static str,
}

/// A program that the checker must refuse, with one error.
pub fn faulty(rng: &mut Rng) -> Faulty {
    let features = Features::random(rng);
    let (fault, words, beside) = fault(rng);
    let script = match rng.u8(..4) {
        _ if fault.contains("RET") || beside.contains("bank") => {
            format!("script faulty {{\n{fault}}}\n")
        }
        0 => format!("script faulty {{\n{fault}}}\n"),
        1 => format!("script faulty {{\nCALL inner, 0, 0\n}}\nroutine inner(a, b) {{\n{fault}}}\n"),
        2 => format!("script faulty {{\n{}{fault}}}\n", delay(rng)),
        _ => {
            let key = rng.u8(..);
            format!("input key in 0..=255 = 0\nscript faulty {{\nidle:\nDONE\nCMPI key, {key}\nGO idle\n{fault}}}\n")
        }
    };
    let source = scripts_with(rng, &features) + &script + &beside;
    let line = 1 + source.lines().position(|line| line.ends_with(MARK)).expect("each fault is marked");
    Faulty { source, line, words }
}

/// Instructions that take up to four billion frames, and leave every register at 0.
fn delay(rng: &mut Rng) -> String {
    let counters = (8 - rng.u8(1..=4)..8).map(|register| format!("DECT REG{register}\nGO delay\n"));
    format!("delay:\nDONE\n{}", counters.collect::<String>())
}

/// Instructions that go wrong from a state of zeros, words of their error, and what they need beside them.
fn fault(rng: &mut Rng) -> (String, &'static str, String) {
    let entries = rng.usize(2..20);
    let table = super::table("short", (0..entries).map(|_| rng.u8(..32)));
    let lookup = format!("LKUP AUDF, short, REG0{MARK}\n");
    match rng.u8(..10) {
        0 => (format!("more:\n{lookup}ADDI REG0, 1\nDONE\nGO more\n"), "`LKUP` index", table),
        1 => {
            let reset = format!("CMPI REG0, {entries}, LE\nMOVI REG0, 0\n");
            (format!("more:\n{lookup}ADDI REG0, 1\n{reset}DONE\nGO more\n"), "`LKUP` index", table)
        }
        2 => {
            let count = format!("MOVI REG1, {}\n", entries + 1);
            (format!("{count}more:\n{lookup}ADDI REG0, 1\nDONE\nDECT REG1\nGO more\n"), "`LKUP` index", table)
        }
        3 => {
            let input = format!("input wide in 0..={entries} = 0\n");
            (format!("MOVR REG0, wide\n{lookup}DONE\n"), "`LKUP` index", table + &input)
        }
        4 => {
            let list = "GO chosen\n".repeat(pick(rng, &[1, 2, 3]));
            let choice = format!("ONGO REG0{MARK}\n{list}chosen:\nDONE\n");
            (format!("more:\n{choice}ADDI REG0, 1\nANDI REG0, 3\nGO more\n"), "`ONGO` index", String::new())
        }
        5 => {
            let (stride, goal) = (2 * rng.u8(..128), 2 * rng.u8(..128) + 1);
            (format!("spin:\nADDI REG0, {stride}\nCMPI REG0, {goal}\nGO spin{MARK}\n"), "may never end", String::new())
        }
        6 => {
            let input = "input button in 0..=1 = 0\n".to_owned();
            (format!("spin:\nZERT button\nGO spin{MARK}\n"), "may never end", input)
        }
        7 => {
            let depth = rng.usize(..4);
            let calling = |number| format!("routine deep{number}() {{\nCALL deep{}\n}}\n", number + 1);
            let last = format!("routine deep{depth}() {{\nZERT REG0\nCALL deep0{MARK}\n}}\n");
            ("CALL deep0\n".to_owned(), "recursion", (0..depth).map(calling).collect::<String>() + &last)
        }
        8 => (format!("DONE\n{}{MARK}\n", pick(rng, &["RET", "RETF"])), "outside a routine", String::new()),
        _ => {
            let near = "bank 0 { script near { CALL between } }\n";
            let beside = format!("{near}routine between() {{\n{lookup}}}\nbank 1 {{ {table} }}\n");
            ("GO near\n".to_owned(), "another bank", beside)
        }
    }
}
