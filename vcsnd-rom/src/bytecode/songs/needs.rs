//! The parts of the player that some song has a use for.

use vcsnd_core::bytecode::song::Encoded;
use vcsnd_core::ir::{Event, Song};

#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub clock: bool,
    pub tempo: bool,
    pub slurs: bool,
    pub holds: bool,
    /// Envelopes of fixed tones.
    pub drums: bool,
    pub far_events: bool,
    pub inline_events: bool,
}

impl Needs {
    pub fn add(&mut self, song: &Song, encoded: &Encoded) {
        self.clock |= song.needs_clock();
        self.tempo |= song.changes_tempo();
        let events = || song.tracks.iter().flat_map(|track| &track.events);
        self.slurs |= events().any(|event| matches!(event, Event::Slur { .. }));
        self.holds |= events().any(|event| matches!(event, Event::Hold { .. }));
        self.drums |= song.envelopes.iter().any(|envelope| envelope.is_fixed());
        self.far_events |= encoded.has_far_events;
        self.inline_events |= encoded.has_inline_events;
    }
}
