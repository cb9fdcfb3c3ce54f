//! Music with every name and constant looked up.

use crate::music::Scale;
use std::ops::RangeInclusive;
use vcsnd_core::ir::{Cell, Stated, Tone};
use vcsnd_core::{Span, Tv};

/// In one channel, with its loop counted once.
pub const MAX_ROWS: u32 = 1_000_000;

/// The definitions of every song, which [`Node`]s name by their place here.
#[derive(Default)]
pub struct Library {
    pub instruments: Vec<Instrument>,
    pub drums: Vec<Drum>,
    pub patterns: Vec<Pattern>,
}

/// One value for each frame of a note.
pub struct Curve {
    pub attack: Vec<i8>,
    /// Never empty.
    pub sustain: Vec<i8>,
    pub release: Vec<i8>,
    /// The frame at which a note starts if an overlay drum stands in for its attack.
    pub after_drum: usize,
}

impl Curve {
    /// In a volume: silence until the release.
    pub const CUT: i8 = -1;

    pub fn flat() -> Curve {
        Curve { attack: Vec::new(), sustain: vec![0], release: Vec::new(), after_drum: 0 }
    }

    pub fn held(&self, frame: usize) -> i8 {
        match frame.checked_sub(self.attack.len()) {
            Some(frame) => self.sustain[frame % self.sustain.len()],
            None => self.attack[frame],
        }
    }

    /// A release keeps its last value. Without one, the sustain starts again.
    pub fn released(&self, frame: usize) -> i8 {
        let value = self.release.get(frame).or(self.release.last());
        *value.unwrap_or(&self.sustain[frame % self.sustain.len()])
    }
}

pub struct Instrument {
    pub name: String,
    /// The waveform of a raw AUDF.
    pub first_wave: u8,
    pub scale: Option<Scale>,
    pub volume: Curve,
    /// In steps of AUDF.
    pub pitch: Curve,
    pub vibrato: Curve,
    /// In semitones.
    pub arpeggio: Curve,
    pub wrap: bool,
    /// The frames of a held note before all its curves repeat together, and in each repeat.
    pub lead: usize,
    pub period: usize,
}

pub struct Drum {
    pub name: String,
    pub cells: Vec<Cell>,
    pub overlay: bool,
}

pub struct Pattern {
    pub name: String,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
pub enum Pitch {
    /// In cents.
    Named(i32),
    Divider(u8),
    Relative(i8),
    Tone(Tone),
}

/// What happens at the start of a step.
#[derive(Clone, Copy)]
pub enum Action {
    Note(Pitch),
    Slur(Pitch),
    Slide(Pitch),
    Drum(usize),
    Tie,
    Rest,
    Cut,
}

#[derive(Clone, Copy)]
pub enum Length {
    Rows(u32),
    /// Of a whole note.
    Fraction(u32, u32),
}

pub enum Tempo {
    /// With the share of a pair of rows, in percent, that the first takes.
    Bpm(f64, u8),
    Frames(Vec<u8>),
}

pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
    /// In semitones.
    pub shift: i32,
    pub times: u32,
}

pub enum NodeKind {
    Step(Action, Option<Stated<Length>>),
    Instrument(usize),
    Pattern(usize),
    Group(Vec<Node>),
    Bar,
    DefaultLength(Stated<Length>),
    Meter(Stated<Length>),
    Tempo(Tempo),
    /// Stands for what an error was reported in.
    Damaged,
}

/// The blocks of each channel, in order.
pub type Section = [Vec<Stated<Vec<Node>>>; 2];

pub struct Piece {
    pub name: Stated<String>,
    /// The whole song.
    pub span: Span,
    pub tempo: Stated<Tempo>,
    /// Rows in a quarter note.
    pub beat: u32,
    pub meter: Stated<Length>,
    pub step: Stated<Length>,
    /// The transpositions to choose from, in semitones.
    pub shifts: RangeInclusive<i32>,
    /// The frequency of A4, or `None` to choose it.
    pub reference: Option<f64>,
    /// Where the source first asks for a choice.
    pub best: Option<Span>,
    pub tolerance: u16,
    /// The row at which the song is cut off.
    pub end: Option<u32>,
    pub written_for: Option<Tv>,
    pub intro: Section,
    pub looped: Option<Stated<Section>>,
}
