//! The TIATracker importer, held against a model of TIATracker's own player.

mod damaged;
mod defects;
mod exact;
mod player;
mod random;
mod source;

use serde_json::{Value, json};
use vcsnd_core::{Channel, Frame, Model, Program, Settings};
use vcsnd_import::{ImportError, Imported};
use vcsnd_lang::{Sources, compile};

const HOLD: [i64; 3] = [0, 0, 0];
const PAUSE: [i64; 3] = [2, 0, 0];

const fn note(instrument: i64, value: i64) -> [i64; 3] {
    [1, instrument, value]
}

const fn drum(number: i64) -> [i64; 3] {
    [3, number, 0]
}

const fn slide(by: i64) -> [i64; 3] {
    [4, 0, by]
}

fn pattern(name: &str, rows: &[[i64; 3]]) -> Value {
    let row = |[kind, number, value]: &[i64; 3]| json!({"type": kind, "number": number, "value": value});
    json!({"name": name, "notes": rows.iter().map(row).collect::<Vec<_>>()})
}

/// Each entry is a pattern and the target of its goto.
fn sequence(entries: &[(i64, i64)]) -> Value {
    let entry = |(pattern, goto): &(i64, i64)| json!({"patternindex": pattern, "gototarget": goto});
    json!({"sequence": entries.iter().map(entry).collect::<Vec<_>>()})
}

/// A song of one frame to a row, in which channel 0 repeats `rows` and channel 1 is silent.
fn song(rows: &[[i64; 3]]) -> Value {
    let instrument = json!({
        "name": "---", "waveform": 4, "envelopeLength": 3, "sustainStart": 0, "releaseStart": 1,
        "volumes": [9, 5, 2], "frequencies": [0, 0, 0],
    });
    let drum = json!({
        "name": "---", "envelopeLength": 2, "overlay": false,
        "volumes": [12, 6], "frequencies": [3, 4], "waveforms": [8, 8],
    });
    json!({
        "version": 1, "tvmode": "ntsc", "evenspeed": 1, "oddspeed": 1,
        "instruments": vec![instrument; 7], "percussion": vec![drum; 15],
        "patterns": [pattern("left", rows), pattern("right", &[HOLD])],
        "channels": [sequence(&[(0, 0)]), sequence(&[(1, 0)])],
    })
}

fn import(song: &Value) -> Result<Imported, ImportError> {
    vcsnd_import::import("song.ttt", song.to_string().as_bytes(), &Default::default())
}

/// Compiles imported source, which must give no warning unless the song is silent.
fn program(source: &str, settings: &Settings) -> Program {
    let mut sources = Sources::new();
    sources.add_text("song.vcsnd", source);
    let program = compile(&sources, settings).unwrap_or_else(|errors| panic!("{errors}{source}"));
    for warning in program.warnings().iter() {
        assert!(warning.message.contains("never audible"), "{}\n{source}", warning.message);
    }
    program
}

fn trace(program: &Program, frames: usize) -> Vec<Frame> {
    let mut model = Model::new(program);
    model.play(program.sounds().next().unwrap().0, Channel::Zero);
    (0..frames).map(|_| model.update().map(|channel| channel.audible())).collect()
}
