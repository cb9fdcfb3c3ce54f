//! The instructions that music lowers to.
//!
//! Tracks are flat: patterns, repeats and transposition are gone, and each back end finds the repetition
//! that suits its own encoding.

use super::Registers;
use crate::Span;
use std::num::NonZeroU8;
use std::ops::Range;

/// A length on the song's clock.
pub type Ticks = NonZeroU8;

/// The speed of a song's clock: `(n + 1) / 65536` ticks a frame.
///
/// The clock is a 16-bit sum that starts at 65535 and gains `n + 1` at the start of each frame.
/// A frame in which it overflows is a tick, so frame 0 always is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rate(pub u16);

impl Rate {
    /// A tick in each frame. A song that never leaves this rate needs no clock at run time.
    pub const EVERY_FRAME: Rate = Rate(u16::MAX);

    /// The rate of a song whose ticks follow an input that starts at `frames`. Such a song always has a clock.
    pub fn of_pace(frames: u8) -> Rate {
        Rate((65_536_u32.div_ceil(frames.max(1).into()) - 1).min(0xFFFE) as u16)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EnvelopeId(pub usize);

/// The waveform (0-15) and the divider (0-31) of a note.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tone {
    pub audc: u8,
    pub audf: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pitch {
    /// The note's tone, with -8 to 7 added to its divider, modulo 32.
    Offset(i8),
    /// This tone, whatever the note: a frame of a drum.
    Fixed(Tone),
}

/// One frame of an envelope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub pitch: Pitch,
    /// From 0 to 15.
    pub volume: u8,
}

impl Cell {
    pub fn registers(self, note: Tone) -> Registers {
        let tone = match self.pitch {
            Pitch::Offset(offset) => Tone { audf: note.audf.wrapping_add_signed(offset) & 31, ..note },
            Pitch::Fixed(tone) => tone,
        };
        Registers { audc: tone.audc, audf: tone.audf, audv: self.volume }
    }
}

/// What a note does in each frame, whatever the clock does. Its cells are all offsets or all fixed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Envelope {
    /// For listings only.
    pub name: String,
    /// `None` if it was not lowered from notation.
    pub origin: Option<EnvelopeOrigin>,
    /// From 1 to [`Envelope::MAX_CELLS`].
    pub cells: Vec<Cell>,
    /// The cell that follows the last. An envelope that dies away loops on one silent cell.
    pub loop_start: usize,
}

/// The first use in notation that needed an envelope, for reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EnvelopeOrigin {
    /// The name in the definition of the instrument or the drum.
    pub span: Span,
    pub is_release: bool,
    /// The fifteenths of the definition's volumes at which it sounds. An accent may take it past 15.
    pub level: u8,
}

impl Envelope {
    pub const MAX_CELLS: usize = 120;

    pub fn is_fixed(&self) -> bool {
        self.cells.iter().any(|cell| matches!(cell.pitch, Pitch::Fixed(_)))
    }

    /// The cell after `cursor`.
    pub fn after(&self, cursor: usize) -> usize {
        if cursor + 1 < self.cells.len() { cursor + 1 } else { self.loop_start }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Event {
    /// Starts an envelope. A release is a note too. With a fixed envelope, `tone` is the default.
    Note { envelope: EnvelopeId, tone: Tone, ticks: Ticks },
    /// Changes the tone while an envelope of offsets, or a rest, goes on.
    Slur { tone: Tone, ticks: Ticks },
    /// Changes nothing.
    Hold { ticks: Ticks },
    /// Silence, until the next note.
    Rest { ticks: Ticks },
    /// Sets the rate from the next frame on, and takes no time.
    /// Only in track 0, and always directly before an event that takes time.
    Tempo(Rate),
}

impl Event {
    pub fn total_ticks(events: &[Event]) -> u32 {
        events.iter().map(|event| event.ticks()).sum()
    }

    pub fn ticks(self) -> u32 {
        match self {
            Event::Note { ticks, .. } | Event::Slur { ticks, .. } | Event::Hold { ticks } | Event::Rest { ticks } => {
                ticks.get().into()
            }
            Event::Tempo(_) => 0,
        }
    }
}

/// What one channel plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    /// From 1 to [`Track::MAX_EVENTS`]. The first that takes time is a note or a rest.
    pub events: Vec<Event>,
    /// The event that follows the last, unless the song ends.
    pub loop_start: Option<usize>,
    /// The source of each event.
    pub spans: Vec<Span>,
    /// How far each event is from the pitch that its author named, or `None` for a raw one.
    pub cents: Vec<Option<i16>>,
}

impl Track {
    pub const MAX_EVENTS: usize = 65_535;
}

/// Two tracks on one clock. Either both loop, or both end on the same tick: the song is over, and silent,
/// from the frame of that tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Song {
    pub rate: Rate,
    /// Each is used, and no two sound the same.
    pub envelopes: Vec<Envelope>,
    pub tracks: [Track; 2],
}

impl Song {
    pub fn loops(&self) -> bool {
        self.tracks[0].loop_start.is_some()
    }

    pub fn changes_tempo(&self) -> bool {
        self.tracks[0].events.iter().any(|event| matches!(event, Event::Tempo(_)))
    }

    /// Whether some frame may not be a tick.
    pub fn needs_clock(&self) -> bool {
        self.rate != Rate::EVERY_FRAME || self.changes_tempo()
    }
}

/// The values that a song puts in `vcsnd_cue`, for both channels together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cues {
    /// Each with its tick, counted from 0 at the song's start. The ticks rise, and lie before the song's end.
    pub list: Vec<(u32, NonZeroU8)>,
    /// The ticks that come again for ever, if any cue does. No cue lies after them.
    pub looped: Option<Range<u32>>,
}

impl Cues {
    /// In [`Cues::list`].
    pub const MAX: usize = 10_000;

    /// Whether these keep the rules above, and suit `song`, which then has one rate.
    pub fn suit(&self, song: &Song) -> bool {
        let Some(&(last, _)) = self.list.last() else {
            return self.looped.is_none();
        };
        let ends_well = match &self.looped {
            Some(looped) => song.loops() && looped.contains(&last),
            None => song.loops() || last < Event::total_ticks(&song.tracks[0].events),
        };
        ends_well && self.list.len() <= Cues::MAX && self.list.is_sorted_by(|a, b| a.0 < b.0) && !song.changes_tempo()
    }

    pub fn at(&self, tick: u64) -> Option<NonZeroU8> {
        let tick = match self.looped.as_ref().map(|looped| (u64::from(looped.start), u64::from(looped.end))) {
            Some((start, end)) if tick >= end => start + (tick - start) % (end - start),
            _ => tick,
        };
        self.list.binary_search_by_key(&tick, |(at, _)| u64::from(*at)).ok().map(|found| self.list[found].1)
    }
}
