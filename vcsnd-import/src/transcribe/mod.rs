//! Writes register values as source that gives the same trace.

mod grid;
mod notation;
mod onsets;
mod recording;
mod script;
mod song;
mod voices;

pub(crate) use recording::{Recording, Repeat, is_silent};
pub(crate) use script::{Chunk, effect, script};
pub(crate) use song::{music, song};

/// The most frames that the songs of one file may have together: an hour on NTSC.
pub(crate) const MAX_FRAMES: usize = 216_000;
