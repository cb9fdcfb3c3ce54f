//! The player's variables. Those that follow a track have a byte for each track that is read.

use super::needs::Needs;
use crate::asm::{Operand, Ram, Variable};
use crate::engine::TEMP;

pub const POINTER: Ram = TEMP;
pub const PAGE: Ram = Ram { offset: 1, ..TEMP };
/// With several songs, the high byte of this one's address.
pub const FIRST_PAGE: Ram = Ram { offset: 2, ..TEMP };
pub const AT_Y: Operand = POINTER.pointer_y();

/// A song ends on a rest of no ticks, so the first is zero exactly when no song plays.
pub const TIMER: Ram = Ram::new("song_timer");
pub const ENTRY_PAGE: Ram = Ram::new("song_entry_page");
pub const ENTRY: Ram = Ram::new("song_entry");
pub const CODE: Ram = Ram::new("song_code");
pub const PITCH: Ram = Ram::new("song_pitch");
pub const SHAPE: Ram = Ram::new("song_shape");
pub const CELL: Ram = Ram::new("song_cell");
pub const NUMBER: Ram = Ram::new("song_number");
pub const CLOCK: Ram = Ram::new("song_clock");
pub const RATE: Ram = Ram::new("song_rate");

pub fn variables(needs: Needs, tracks: usize, has_several: bool) -> Vec<Variable> {
    let mut variables = vec![
        TIMER.holds(tracks, "ticks until the next event, or 0 if no song plays"),
        ENTRY_PAGE.holds(tracks, "the page of the track's entry, as an address"),
        ENTRY.holds(tracks, "the index of that entry's last byte"),
        CODE.holds(tracks, "the index of the phrase's next code"),
        PITCH.holds(tracks, "the note's kind and AUDF"),
        SHAPE.holds(tracks, "the envelope's page and the note's AUDC"),
        CELL.holds(tracks, "the index of the envelope's next cell"),
    ];
    variables.extend(has_several.then(|| NUMBER.holds(1, "which song plays")));
    variables.extend(needs.clock.then(|| CLOCK.holds(2, "a sum that overflows at each tick")));
    variables.extend(needs.tempo.then(|| RATE.holds(2, "what the clock gains in a frame, less 1")));
    variables
}
