//! The code that starts a song.

use super::super::library::{Bookmark, Jumps, Library};
use super::super::notes::Notes;
use super::{BOOK, CLOCK, ENTRY, PLACE, TEMPO, TIMER};
use crate::asm::{Code, Label, Ram, imm};

const FIRST_VALUES: Label = Label::new("song_first");

/// Each byte that a song needs set, with its value for each song.
fn first_values(notes: &Notes, libraries: &[Library]) -> Vec<(Ram, Vec<u8>)> {
    let songs = notes.melodies.len();
    let mut values = Vec::new();
    for channel in 0..2 {
        let (library, tracks) = match libraries {
            [shared] => (shared, (channel..2 * songs).step_by(2)),
            _ => (&libraries[channel], (0..songs).step_by(1)),
        };
        let of_starts =
            |field: fn(Bookmark) -> u8| tracks.clone().map(|track| field(library.starts[track])).collect::<Vec<_>>();
        values.push((TIMER + channel, vec![1; songs]));
        values.push((ENTRY + channel, of_starts(|start| start.entry)));
        values.push((PLACE + channel, of_starts(|start| start.place)));
        if library.jumps == Jumps::AcrossBooks {
            values.push((BOOK + channel, of_starts(|start| start.book)));
        }
    }
    if notes.needs_clock() {
        values.extend([CLOCK, CLOCK + 1].map(|byte| (byte, vec![u8::MAX; songs])));
    }
    if notes.has_tempos() {
        values.push((TEMPO, notes.melodies.iter().map(|melody| melody.tempo).collect::<Vec<_>>()));
    }
    values
}

/// Adds the tables that it needs to `data`.
pub fn start(notes: &Notes, libraries: &[Library], data: &mut Code) -> Code {
    let (mut constants, tables): (Vec<_>, Vec<_>) = first_values(notes, libraries)
        .into_iter()
        .partition(|(_, values)| values.iter().all(|value| *value == values[0]));
    let mut code = Code::new();
    if !tables.is_empty() {
        data.comment("What each song starts with.");
    }
    for (number, (byte, values)) in tables.into_iter().enumerate() {
        code.lda(FIRST_VALUES.nth(number).y()).sta(byte);
        data.label(FIRST_VALUES.nth(number)).data(values);
    }
    constants.sort_by_key(|(_, values)| values[0].wrapping_add(1));
    let mut in_x = None;
    for (byte, values) in constants {
        match in_x.map(|held| values[0].wrapping_sub(held)) {
            Some(0) => code.stx(byte),
            Some(1) => code.inx().stx(byte),
            _ => code.ldx(imm(values[0])).stx(byte),
        };
        in_x = Some(values[0]);
    }
    code
}
