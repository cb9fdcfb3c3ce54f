//! Measures each instruction on the emulated CPU, and holds the manual's tables to the result.
//!
//! Each row is a script of one program. Its cost is the length of its first frame, less that of a script without the
//! instruction. An instruction that ends the frame is compared with an idle channel, less the start of the turn.

use crate::{MANUAL, build, compile, seeds, size_of};
use std::collections::BTreeMap;
use vcsnd_core::bytecode::script::OPCODES;
use vcsnd_core::bytecode::script::format::Kind;
use vcsnd_core::{Channel, Program, SoundId};
use vcsnd_rom::Driver;
use vcsnd_rom::asm::{Mode, Opcode};
use vcsnd_testkit::Game;

/// What a row is called, and the end of its script. `r` and `s` are 1 before it, except in [`OTHER_EXITS`].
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
    ("`ONGO s` and its `GO`", "ONGO <s>  GO end  GO end  end: STOP"),
    ("`DECT r`, skipping", "DECT <r>  STOP  STOP"),
    ("`DECT r`, not skipping", "DECT <r>  STOP  STOP"),
    ("`ZERT s`, skipping", "ZERT <s>  STOP  STOP"),
    ("`ZERT s`, not skipping", "ZERT <s>  STOP  STOP"),
    ("`CMPI s, n`, skipping", "CMPI <s>, 1  STOP  STOP"),
    ("`CMPI s, n`, not skipping", "CMPI <s>, 1  STOP  STOP"),
    ("`CMPR r, s`, skipping", "CMPR <r>, <s>  STOP  STOP"),
    ("`CMPR r, s`, not skipping", "CMPR <r>, <s>  STOP  STOP"),
    ("`DURD r`, going on", "DURD <r>  STOP"),
    ("`DURD r`, ending the frame", "DURD <r>"),
    ("`DONE`", "DONE"),
];

/// Before these rows `r` is 2 and `s` is 0.
const OTHER_EXITS: &[&str] = &[
    "`DECT r`, not skipping",
    "`ZERT s`, skipping",
    "`CMPI s, n`, not skipping",
    "`CMPR r, s`, not skipping",
    "`DURD r`, ending the frame",
];

/// In the base driver, though not among the 19.
const OTHER_ENDINGS: &[Row] = &[("`MOVI AUDV, n` and `DONE`", "MOVI AUDV, 4  DONE"), ("`STOP`", "STOP")];

const ADDITIONS: &[Row] = &[
    ("`WAIT 8`", "WAIT 8"),
    ("`WAIT 256`", "WAIT 256"),
    ("`WAIT 65535`", "WAIT 65535"),
    ("`CMPI s, n, LT`, skipping", "CMPI <s>, 2, LT  STOP  STOP"),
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

/// The place among a program's layouts of the interpreter whose handlers each decode for themselves.
const PLAIN: usize = 0;

/// Each row of a program's table, and what a frame costs besides its instructions.
struct Measured {
    rows: Vec<u32>,
    idle: u32,
    turn: u32,
}

/// With `varied`, the program also has each instruction on other registers, so that the handlers must decode them.
fn program(rows: &[Row], declarations: &str, varied: bool) -> Program {
    let script = |name: String, (row, body): Row, [r, s]: [&str; 2]| {
        let [in_r, in_s] = if OTHER_EXITS.contains(&row) { [2, 0] } else { [1, 1] };
        let body = body.replace("<r>", r).replace("<s>", s);
        format!("script {name} {{ MOVI {r}, {in_r}  MOVI {s}, {in_s}  {body} }}\n")
    };
    let mut text = format!("script bare {{ STOP }} {declarations}\n");
    text += &script("opening".to_owned(), ("", "STOP"), ["R0", "R1"]);
    for (number, row) in rows.iter().enumerate() {
        text += &script(format!("row_{number}"), *row, ["R0", "R1"]);
    }
    for (number, row) in rows.iter().enumerate().filter(|_| varied) {
        text += &script(format!("varied_{number}"), *row, ["R1", "R0"]);
    }
    compile(&text)
}

/// The cycles of a 6502 instruction, less what it took for crossing a page.
fn within_page((opcode, cycles): (u8, u32)) -> u32 {
    let opcode = Opcode::decode(opcode).unwrap();
    cycles.min(u32::from(opcode.cycles) + u32::from(opcode.mode == Mode::Relative))
}

/// With the driver `offset` bytes into its bank, and each 6502 instruction counted by `count`.
fn measure_at(driver: &Driver<'_>, rows: &[Row], offset: usize, count: fn((u8, u32)) -> u32) -> Measured {
    const JSR: u32 = 6;
    const LDA_POINTER_Y: u8 = 0xB1;
    let mut game = Game::at(driver, offset, 0);
    let frames = Vec::from_iter((0..rows.len() + 3).map(|number| {
        game.call("vcsnd_init", None, None);
        if let Some(sound) = number.checked_sub(1) {
            game.play(SoundId(sound), Channel::Zero);
        }
        game.update();
        game.steps.clone()
    }));
    let cycles = |steps: &[(u8, u32)]| JSR + steps.iter().copied().map(count).sum::<u32>();
    let [idle, bare, opening] = [0, 1, 2].map(|number| cycles(&frames[number]));

    // A turn starts where the frame parts from an idle one. Its first instruction starts with the INY before the fetch.
    let parting = frames[0].iter().zip(&frames[1]).take_while(|(idle, busy)| idle.0 == busy.0).count();
    let fetch = frames[1].iter().position(|step| step.0 == LDA_POINTER_Y).unwrap();
    let turn = cycles(&frames[1][..fetch - 1]) - cycles(&frames[0][..parting]);

    let cost = |((_, body), frame): (&Row, &Vec<_>)| match body.contains("STOP") {
        true if *body != "STOP" => cycles(frame) - opening,
        _ => cycles(frame) - (opening - bare) - idle - turn,
    };
    Measured { rows: rows.iter().zip(&frames[3..]).map(cost).collect(), idle, turn }
}

fn measure(driver: &Driver<'_>, rows: &[Row]) -> Measured {
    measure_at(driver, rows, 0, within_page)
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

/// Checks a driver of the base instructions against the limits that all have, and returns its column of the table.
fn column(driver: &Driver<'_>, rows: &[Row], greatest_mean: f64) -> Vec<(&'static str, String)> {
    let measured = measure(driver, rows);
    let with_crossings = (0..256).map(|offset| mean(&measure_at(driver, rows, offset, |step| step.1)));
    let code_bytes = size_of(driver, "entry points") + size_of(driver, "script player");
    let mut column = Vec::from_iter(rows.iter().zip(&measured.rows).map(|(row, cycles)| (row.0, cycles.to_string())));
    column.extend([
        ("**Mean of the 19**", format!("{:.2}", mean(&measured))),
        ("The mean with page crossings, over all addresses", format!("{:.2}", with_crossings.sum::<f64>() / 256.0)),
        ("An idle update", measured.idle.to_string()),
        ("Starting a channel's turn", measured.turn.to_string()),
        ("Bytes of code", code_bytes.to_string()),
        ("Scratch bytes", driver.costs().scratch.to_string()),
    ]);
    assert!(mean(&measured) <= greatest_mean, "{column:?}");
    assert!(measured.rows[..3].iter().all(|movi| *movi <= 30), "{column:?}");
    assert!(code_bytes <= 512 && driver.costs().scratch <= 4, "{column:?}");
    column
}

#[test]
fn the_base_instructions_cost_what_the_manual_says() {
    let rows = [BASE, OTHER_ENDINGS].concat();
    let [same, any] = [false, true].map(|varied| program(&rows, "", varied));
    let columns = [
        column(&build(&any), &rows, 50.0),
        column(&Driver::every_layout(&same)[PLAIN], &rows, 50.0),
        column(&Driver::every_layout(&any)[PLAIN], &rows, 55.0),
    ];
    let line = |row: usize| {
        let cells = columns.each_ref().map(|column| &*column[row].1);
        format!("| {} | {} |\n", columns[0][row].0, cells.join(" | "))
    };
    assert_in_manual(&String::from_iter((0..columns[0].len()).map(line)));
}

#[test]
fn the_additions_cost_what_the_manual_says() {
    let rows = [BASE, OTHER_ENDINGS, ADDITIONS].concat();
    let measured = measure(&build(&program(&rows, FOR_ADDITIONS, false)), &rows);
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
    for (seed, mut rng) in seeds(40) {
        let (odds, has_calls) = (rng.u8(1..=4), rng.bool());
        let mut rows = others.clone();
        rows.retain(|(_, body)| rng.u8(..4) < odds && (has_calls || !body.contains("CALL")));
        for driver in Driver::every_layout(&program(&[movis, &rows].concat(), FOR_ADDITIONS, rng.bool())) {
            let movis = measure(&driver, movis).rows;
            assert!(movis.iter().all(|movi| *movi <= 30), "{movis:?}, {seed}");
        }
    }
}

#[test]
fn the_manual_lists_every_opcode() {
    let lines = OPCODES.iter().map(|row| {
        let (first, form) = (row.opcode, row.form);
        let last = first + (row.opcodes() - 1);
        let last = (last > first).then(|| format!("-{last:02X}"));
        let operands = row.operands.iter().map(|kind| match kind {
            Kind::Small { .. } => "Small".to_owned(),
            Kind::Distance { zero } => format!("Distance from `${zero:02X}`"),
            _ => format!("{kind:?}"),
        });
        let (last, operands) = (last.unwrap_or_default(), Vec::from_iter(operands));
        format!("| `{first:02X}{last}` | {form} | {} |\n", operands.join(", "))
    });
    assert_in_manual(&String::from_iter(lines));
}
