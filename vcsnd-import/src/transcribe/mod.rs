//! Writes register values as source that gives the same trace.

mod onsets;
mod script;
mod song;
mod voices;

pub(crate) use script::{Chunk, script};
pub(crate) use song::song;

/// The most frames that the songs of one file may have together: an hour on NTSC.
pub(crate) const MAX_FRAMES: usize = 216_000;
