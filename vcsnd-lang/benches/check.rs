//! How long the checker takes: on ordinary and hard scripts, at its limits, and as the source grows tenfold.
//!
//! `cargo bench -p vcsnd-lang --bench check`

use std::time::Instant;
use vcsnd_core::{Diagnostics, Settings};
use vcsnd_lang::{Sources, check};

const FADE: &str = "MOVI REG0, 240  fade: CALL step, 3  ZERT REG0  GO fade";
const STEP: &str = "routine step(frames) { TRUNC AUDV, REG1  ADDI REG1, -16  DURD frames }";
const TABLE: &str = "table five { 1, 2, 3, 4, 5 }";
const CLOCK: &str = "DECT REG4  GO on  DECT REG5  GO on  DECT REG6  GO on  DECT REG7  GO on  on:";

fn scripts(count: usize, body: &str, beside: &str) -> String {
    let scripts: String = (0..count).map(|number| format!("script s{number} {{ {body} }}\n")).collect();
    scripts + beside
}

/// Routines that each call the next twice.
fn doubling(count: usize) -> String {
    let routine = |number| format!("routine level{number}() {{ CALL level{0}  CALL level{0} }}\n", number + 1);
    let routines: String = (0..count).map(routine).collect();
    format!("script main {{ CALL level0 }}\n{routines}routine level{count}() {{ DONE }}")
}

fn time(name: &str, text: &str) {
    let (mut sources, mut diagnostics) = (Sources::new(), Diagnostics::default());
    sources.add_text("bench.vcsnd", text);
    let module = vcsnd_lang::read(&sources, &Settings::default(), &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{name}: {diagnostics}");
    let start = Instant::now();
    check::check(&module, &mut diagnostics);
    let verdict = if diagnostics.has_errors() { "refused" } else { "accepted" };
    println!("{name:<50} {:>9.1} ms  {verdict}", start.elapsed().as_secs_f64() * 1e3);
}

fn main() {
    let masked = format!("again: ADDI REG0, 1  ANDI REG0, 3  LKUP AUDV, five, REG0  {CLOCK} DONE  GO again");
    let paired = format!(
        "restart: MOVI REG0, 0  MOVI REG1, 5  again: LKUP AUDV, five, REG0  {CLOCK} DONE  ADDI REG0, 1  DECT REG1  GO again  GO restart"
    );
    let endless = "round: DECT REG0  GO round  DECT REG1  GO round  DECT REG2  GO round  DECT REG3  GO round";
    time("a fade", &scripts(1, FADE, STEP));
    time("2^32 frames, a masked index", &scripts(1, &masked, TABLE));
    time("2^32 frames, two registers that move together", &scripts(1, &paired, TABLE));
    time("2^32 rounds in one frame", &scripts(1, endless, ""));
    for count in [100, 1_000, 10_000] {
        time(&format!("{count} fades"), &scripts(count, FADE, STEP));
    }
    for count in [1_000, 10_000, 100_000] {
        time(&format!("one script of {count} notes"), &"MOVI AUDV, 8  WAIT 2\n".repeat(count));
    }
    for count in [15, 30, 40] {
        time(&format!("{count} routines that each call the next twice"), &doubling(count));
    }
    for count in [500, 5_000] {
        time(&format!("{count} scripts of 2^32 frames"), &scripts(count, &paired, TABLE));
    }
    time("5000 scripts of 2^32 rounds in one frame", &scripts(5_000, endless, ""));
}
