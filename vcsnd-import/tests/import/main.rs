//! Each importer's source is compiled and played, and held against what its format means.

mod batari;
mod cartridge;
mod cases;
mod damage;
mod loops;
mod midi;
mod players;
mod sfx7800;
mod sfx_asm;
mod trace;

use vcsnd_core::{Channel, Model, Program, Settings};
use vcsnd_import::{Imported, Options, import};
use vcsnd_lang::Sources;

const EFFECTS_7800: &str = include_str!("../fixtures/effects_7800.bas");
const BATARI: &str = include_str!("../fixtures/batari.bas");
const SFX_ASM: &str = include_str!("../fixtures/sfx.asm");
const TRACE: &str = include_str!("../fixtures/trace.csv");

/// AUDC, AUDF and AUDV of channel 0, then of channel 1.
type Row = [u8; 6];

fn with_columns(columns: &str) -> Options {
    let mut options = Options::default();
    options.columns = (!columns.is_empty()).then(|| columns.parse().unwrap());
    options
}

fn imported(text: impl AsRef<[u8]>, columns: &str) -> Imported {
    import("in", text.as_ref(), &with_columns(columns)).unwrap_or_else(|error| panic!("{error}"))
}

fn refusal(text: impl AsRef<[u8]>, columns: &str) -> String {
    import("in", text.as_ref(), &with_columns(columns)).unwrap_err().to_string()
}

fn warnings(imported: &Imported) -> Vec<String> {
    let warnings = imported.warnings.iter();
    warnings.map(|warning| format!("{}: {}", warning.location("in"), warning.message)).collect()
}

/// Imported source must compile without a warning.
fn compiled(imported: &Imported) -> Program {
    let mut sources = Sources::new();
    sources.add_text("out.vcsnd", &imported.source);
    let program = vcsnd_lang::compile(&sources, &Settings::default());
    let program = program.unwrap_or_else(|errors| panic!("{errors:?}\n{}", imported.source));
    assert!(program.warnings().is_empty(), "{:?}\n{}", program.warnings(), imported.source);
    program
}

/// Each sound's name, and what is heard of it until it ends, or for `most` frames.
fn played_for(imported: &Imported, most: usize) -> Vec<(String, Vec<Row>)> {
    let program = compiled(imported);
    let module = program.module();
    let sounds = module.sound_ids().map(|sound| {
        let mut model = Model::new(&program);
        model.play(sound, Channel::Zero);
        let rows = std::iter::from_fn(|| {
            let [zero, one] = model.update().map(|registers| registers.audible());
            (!model.is_idle()).then_some([zero.audc, zero.audf, zero.audv, one.audc, one.audf, one.audv])
        });
        (module[sound].name.clone(), rows.take(most).collect())
    });
    sounds.collect()
}

fn sounds(imported: &Imported) -> Vec<(String, Vec<Row>)> {
    played_for(imported, 100_000)
}

fn first_frames(imported: &Imported, most: usize) -> Vec<Vec<Row>> {
    played_for(imported, most).into_iter().map(|(_, rows)| rows).collect()
}

/// What is heard of the only sound.
fn heard(imported: &Imported) -> Vec<Row> {
    let [(_, rows)] = sounds(imported).try_into().expect("one sound");
    rows
}

/// Channel 0 holds each AUDC, AUDF and AUDV for a count of frames.
fn held(runs: &[([u8; 3], usize)]) -> Vec<Row> {
    let runs = runs.iter().map(|&([audc, audf, audv], frames)| vec![[audc, audf, audv, 0, 0, 0]; frames]);
    runs.flatten().collect()
}

fn table(name: &str, values: &str) -> String {
    format!(" data {name}\n {}\nend\n", values.replace(" / ", "\n "))
}
