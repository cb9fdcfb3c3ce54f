//! Measures each instruction on the emulated CPU, and holds the manual's tables to the result.
//!
//! Each row is a script of one program. Its cost is the length of its first frame, less that of a script without the
//! instruction. An instruction that ends the frame is compared with an idle channel, so it pays for the whole turn.

use crate::{MANUAL, build, compile, seeds, size_of};
use std::collections::BTreeMap;
use vcsnd_core::bytecode::script::format::OPCODES;
use vcsnd_core::{Channel, SoundId};
use vcsnd_testkit::Game;

/// What a row is called, and the end of its script. `r` is 1 and `s` is 0 before it.
type Row = (&'static str, &'static str);

const BASE: &[Row] = &[
    ("`MOVI AUDC, n`", "MOVI AUDC, 4  STOP"),
    ("`MOVI AUDF, n`", "MOVI AUDF, 4  STOP"),
    ("`MOVI AUDV, n`", "MOVI AUDV, 4  STOP"),
    ("`MOVI r, n`", "MOVI <r>, 4  STOP"),
    ("`MOVR AUDF, s`", "MOVR AUDF, <s>  STOP"),
    ("`MOVR r, s`", "MOVR <r>, <s>  STOP"),
    ("`ADDI r, n`", "ADDI <r>, 4  STOP"),
    ("`ADDR r, s`", "ADDR <r>, <s>  STOP"),
    ("`XORI r, n`", "XORI <r>, 4  STOP"),
    ("`XORR r, s`", "XORR <r>, <s>  STOP"),
    ("`ANDI r, n`", "ANDI <r>, 4  STOP"),
    ("`ANDR r, s`", "ANDR <r>, <s>  STOP"),
    ("`TRUNC AUDF, s`", "TRUNC AUDF, <s>  STOP"),
    ("`TRUNC AUDV, s`", "TRUNC AUDV, <s>  STOP"),
    ("`DIV2 r`", "DIV2 <r>  STOP"),
    ("`LKUP r, table, s`", "LKUP <r>, t, <s>  STOP  table t { 1, 2 }"),
    ("`GO label`", "GO end  end: STOP"),
    ("`ONGO s`, without its `GO`", "ONGO <s>  GO end  GO end  end: STOP"),
    ("`DECT r`, skipping", "DECT <r>  STOP  STOP"),
    ("`ZERT s`, skipping", "ZERT <s>  STOP  STOP"),
    ("`CMPI s, n`, skipping", "CMPI <s>, 0  STOP  STOP"),
    ("`CMPR r, s`, not skipping", "CMPR <r>, <s>  STOP  STOP"),
    ("`DURD r`, going on", "DURD <r>  STOP"),
    ("`DONE`, with the turn", "DONE"),
];

/// In the base driver, though not among the 19.
const OTHER_ENDINGS: &[Row] =
    &[("`MOVI AUDV, n` and `DONE`, with the turn", "MOVI AUDV, 4  DONE"), ("`STOP`, with the turn", "STOP")];

const ADDITIONS: &[Row] = &[
    ("`WAIT 8`, with the turn", "WAIT 8"),
    ("`WAIT 256`, with the turn", "WAIT 256"),
    ("`WAIT 65535`, with the turn", "WAIT 65535"),
    ("`CMPI s, n, LT`, skipping", "CMPI <s>, 1, LT  STOP  STOP"),
    ("`MOVR AUDV, input`", "MOVR AUDV, level  STOP"),
    ("`MOVI output, n`", "MOVI beat, 1  STOP"),
    ("`FLGT`, not skipping", "FLGT  STOP  STOP"),
    ("`CALL` and `RET`", "CALL plain  STOP"),
    ("`CALL` and `RETF`", "CALL test  STOP"),
    ("`CALL` with a value, and `RET`", "CALL with_value, 1  STOP"),
    ("`CALL` with a register, and `RET`", "CALL with_register, <s>  STOP"),
];

const FOR_ADDITIONS: &str = "input level in 0..=15 = 0  publish beat
    routine plain() { RET }  routine test() { RETF }
    routine with_value(a) { RET }  routine with_register(a) { RET }";

struct Measured {
    rows: Vec<u32>,
    idle: u32,
    code_bytes: usize,
    scratch: usize,
}

/// With `varied`, the program also has each instruction on other registers, so that the handlers must decode them.
fn measure(rows: &[Row], declarations: &str, varied: bool) -> Measured {
    let script = |name: String, body: &str, [r, s]: [&str; 2]| {
        let body = body.replace("<r>", r).replace("<s>", s);
        format!("script {name} {{ MOVI {r}, 1  MOVI {s}, 0  {body} }}\n")
    };
    let mut text = format!("script bare {{ STOP }} {declarations}\n");
    text += &script("opening".to_owned(), "STOP", ["R0", "R1"]);
    for (number, (_, body)) in rows.iter().enumerate() {
        text += &script(format!("row_{number}"), body, ["R0", "R1"]);
    }
    for (number, (_, body)) in rows.iter().enumerate().filter(|_| varied) {
        text += &script(format!("varied_{number}"), body, ["R1", "R0"]);
    }
    let program = compile(&text);
    let driver = build(&program);

    // The least over many addresses is the time with no page crossed.
    let mut least = vec![u32::MAX; rows.len() + 3];
    for offset in (0..256).step_by(8) {
        let mut game = Game::at(&driver, offset, 0);
        for (number, least) in least.iter_mut().enumerate() {
            game.call("vcsnd_init", None, None);
            if let Some(sound) = number.checked_sub(1) {
                game.play(SoundId(sound), Channel::Zero);
            }
            game.update();
            *least = game.cycles.0.min(*least);
        }
    }
    let (idle, bare, opening) = (least[0], least[1], least[2]);
    let mut costs: Vec<u32> = Vec::new();
    for ((name, _), frame) in rows.iter().zip(&least[3..]) {
        costs.push(match name {
            _ if name.ends_with("the turn") => frame - (opening - bare) - idle,
            _ if name.ends_with("its `GO`") => frame - opening - costs[costs.len() - 1],
            _ => frame - opening,
        });
    }
    Measured {
        rows: costs,
        idle,
        code_bytes: size_of(&driver, "entry points") + size_of(&driver, "script player"),
        scratch: driver.costs().scratch,
    }
}

/// Each of the 19 counts once, with the mean of its rows.
fn mean(measured: &Measured) -> f64 {
    let mut by_mnemonic: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
    for ((_, body), cycles) in BASE.iter().zip(&measured.rows) {
        let mnemonic = body.split(' ').next().unwrap();
        by_mnemonic.entry(mnemonic).or_default().push(*cycles);
    }
    assert_eq!(by_mnemonic.len(), 19);
    let mean = |rows: &Vec<u32>| f64::from(rows.iter().sum::<u32>()) / rows.len() as f64;
    by_mnemonic.values().map(mean).sum::<f64>() / 19.0
}

#[track_caller]
fn assert_in_manual(table: &str) {
    println!("{table}");
    assert!(MANUAL.contains(table), "docs/bytecode.md lacks the above");
}

#[test]
fn the_base_instructions_cost_what_the_manual_says() {
    let rows = [BASE, OTHER_ENDINGS].concat();
    let both = [false, true].map(|varied| measure(&rows, "", varied));
    let line = |name: &str, cell: &dyn Fn(&Measured) -> String| {
        format!("| {name} | {} | {} |\n", cell(&both[0]), cell(&both[1]))
    };
    let mut table = String::new();
    for (number, (name, _)) in rows.iter().enumerate() {
        table += &line(name, &|one| one.rows[number].to_string());
    }
    table += &line("**Mean of the 19**", &|one| format!("{:.1}", mean(one)));
    table += &line("An idle update", &|one| one.idle.to_string());
    table += &line("Bytes of code", &|one| one.code_bytes.to_string());
    table += &line("Scratch bytes", &|one| one.scratch.to_string());
    assert_in_manual(&table);

    assert!(mean(&both[0]) <= 50.0);
    for measured in &both {
        assert!(measured.rows[..3].iter().all(|movi| *movi <= 30));
        assert!(measured.code_bytes <= 512);
    }
}

#[test]
fn the_additions_cost_what_the_manual_says() {
    let rows = [BASE, OTHER_ENDINGS, ADDITIONS].concat();
    let measured = measure(&rows, FOR_ADDITIONS, false);
    let costs = &measured.rows[rows.len() - ADDITIONS.len()..];
    let lines = ADDITIONS.iter().zip(costs);
    let lines = lines.map(|((name, _), cycles)| format!("| {name} | {cycles} |\n"));
    assert_in_manual(&String::from_iter(lines));
    assert!(measured.rows[..3].iter().all(|movi| *movi <= 30));
}

#[test]
fn a_movi_to_the_tia_takes_at_most_30_cycles_whatever_else_the_driver_has() {
    let (movis, others) = BASE.split_at(3);
    let others = [others, OTHER_ENDINGS, ADDITIONS].concat();
    for (seed, mut rng) in seeds(12) {
        let odds = rng.u8(1..=4);
        let mut rows = others.clone();
        rows.retain(|(name, _)| rng.u8(..4) < odds && !name.ends_with("its `GO`"));
        let measured = measure(&[movis, &rows].concat(), FOR_ADDITIONS, rng.bool());
        let movis = &measured.rows[..3];
        assert!(movis.iter().all(|movi| *movi <= 30), "{movis:?}, {seed}");
    }
}

#[test]
fn the_manual_lists_every_opcode() {
    let lines = OPCODES.iter().map(|&(first, form)| {
        let last = first + (form.opcodes() - 1);
        let last = (last > first).then(|| format!("-{last:02X}"));
        let operands = form.operands().iter().map(|kind| format!("{kind:?}"));
        let operands = operands.map(|kind| kind.split(' ').next().unwrap().to_owned());
        let (last, operands) = (last.unwrap_or_default(), Vec::from_iter(operands));
        format!("| `{first:02X}{last}` | {form} | {} |\n", operands.join(", "))
    });
    assert_in_manual(&String::from_iter(lines));
}
