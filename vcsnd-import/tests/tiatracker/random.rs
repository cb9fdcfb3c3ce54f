//! Random songs that use everything in the format.

use crate::{HOLD, PAUSE, drum, note, pattern, sequence, slide};
use fastrand::Rng;
use serde_json::{Value, json};

const NAMES: &[&str] = &["---", "C4", "b0", "loop", "tempo", "R1", "", "a b", "A_B", "ドラム", "9", "\"}\n"];

fn name(rng: &mut Rng) -> &'static str {
    NAMES[rng.usize(..NAMES.len())]
}

/// Often `usual`, so that frames which stop an envelope turn up.
fn column(rng: &mut Rng, length: i64, usual: i64, range: std::ops::Range<i64>) -> Vec<i64> {
    (0..length).map(|_| if rng.u8(..4) == 0 { usual } else { rng.i64(range.clone()) }).collect()
}

fn instrument(rng: &mut Rng) -> Value {
    let length = rng.i64(2..12);
    let release = rng.i64(1..length);
    let offsets = if rng.bool() { -9..9 } else { 0..1 };
    json!({
        "name": name(rng), "waveform": rng.i64(0..24).min(16), "envelopeLength": length,
        "sustainStart": rng.i64(0..release), "releaseStart": release,
        "volumes": column(rng, length, 0, -1..17), "frequencies": column(rng, length, offsets.start, offsets),
    })
}

fn percussion(rng: &mut Rng, longest: i64) -> Value {
    let length = rng.i64(1..=longest);
    json!({
        "name": name(rng), "envelopeLength": length, "overlay": rng.bool(),
        "volumes": column(rng, length, 0, 0..17), "frequencies": column(rng, length, 0, -1..33),
        "waveforms": column(rng, length, 0, 0..17),
    })
}

/// Pauses and slides follow a note of their own pattern, or seldom open it.
fn rows(rng: &mut Rng, instruments: i64, has_slides: bool) -> Vec<[i64; 3]> {
    let mut is_held = rng.u8(..12) == 0;
    let length = if rng.bool() { 8 } else { rng.usize(1..20) };
    let row = |_| {
        let row = match rng.u8(..10) {
            0 | 1 => note(rng.i64(0..instruments), rng.i64(0..64)),
            2 | 3 => drum(rng.i64(0..7)),
            4 if is_held => PAUSE,
            5 if is_held && has_slides => slide(rng.i64(-3..=3)),
            _ => return HOLD,
        };
        is_held = matches!(row[0], 1 | 4);
        row
    };
    (0..length).map(row).collect()
}

pub fn song(rng: &mut Rng) -> Value {
    let (instruments, has_slides) = (rng.i64(1..=4), rng.bool());
    let longest_drum = if rng.u8(..4) == 0 { 60 } else { 9 };
    let count = rng.i64(1..6);
    let patterns: Vec<Value> = (0..count)
        .map(|_| {
            let mut pattern = pattern(name(rng), &rows(rng, instruments, has_slides));
            if rng.u8(..5) > 0 {
                pattern["evenspeed"] = rng.i64(1..5).into();
                pattern["oddspeed"] = rng.i64(1..5).into();
            }
            pattern
        })
        .collect();
    let mut song = json!({
        "version": 1, "tvmode": if rng.bool() { "pal" } else { "ntsc" }, "globalspeed": rng.bool(),
        "evenspeed": rng.i64(1..7), "oddspeed": rng.i64(1..7), "rowsperbeat": rng.i64(0..6),
        "metaName": name(rng), "metaAuthor": name(rng), "metaComment": name(rng),
        "instruments": (0..7).map(|_| instrument(rng)).collect::<Vec<_>>(),
        "percussion": (0..15).map(|_| percussion(rng, longest_drum)).collect::<Vec<_>>(),
        "patterns": patterns, "channels": [0, 0],
    });
    for channel in 0..2 {
        let length = rng.usize(1..6);
        let mut entries: Vec<_> = (0..length).map(|_| (rng.i64(0..count), -1)).collect();
        if rng.u8(..5) > 0 {
            let from = if rng.bool() { length - 1 } else { rng.usize(..length) };
            entries[from].1 = rng.i64(0..=from as i64);
        }
        song["channels"][channel] = sequence(&entries);
        if rng.bool() {
            song[format!("startpattern{channel}")] = rng.usize(..length).into();
        }
    }
    song
}
