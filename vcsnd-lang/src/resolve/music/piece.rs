//! Music with every name and constant looked up.

use std::num::NonZeroU8;
use std::ops::RangeInclusive;
use vcsnd_core::ir::{Stated, Tone};
use vcsnd_core::{InputId, Span, Tv};

/// In one channel, with its loop counted once.
pub const MAX_ROWS: u32 = 1_000_000;
/// The volume at which notes sound as their instruments define them.
pub const FULL_VOLUME: u8 = 15;
/// The percentage of its length for which a note is held unless it is staccato.
pub const LEGATO: u8 = 100;

#[derive(Clone, Copy, Debug)]
pub enum Pitch {
    /// In cents.
    Named(i32),
    Divider(u8),
    Relative(i8),
    Tone(Tone),
}

/// What an item that takes time does when it starts. A number is a place in the library.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    Note(Pitch),
    Slur(Pitch),
    Slide(Pitch),
    Drum(usize),
    /// A drum whose lists are spread over the item's length.
    Sweep(usize),
    Tie,
    Rest,
    Cut,
}

impl Action {
    pub fn pitch(mut self) -> Option<Pitch> {
        self.pitch_mut().copied()
    }

    pub fn pitch_mut(&mut self) -> Option<&mut Pitch> {
        match self {
            Action::Note(pitch) | Action::Slur(pitch) | Action::Slide(pitch) => Some(pitch),
            _ => None,
        }
    }

    /// Whether it starts or changes a sound.
    pub fn is_heard(self) -> bool {
        !matches!(self, Action::Tie | Action::Rest | Action::Cut)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Length {
    Rows(u32),
    /// Of a whole note.
    Fraction(u32, u32),
}

/// An input that is never 0, with its first value and the place where a song follows it.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub input: InputId,
    pub first: u8,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Tempo {
    /// With the share of a pair of rows, in percent, that the first takes.
    Bpm(f64, u8),
    Frames(Vec<u8>),
    /// An input gives the frames of a row.
    Input(Pace),
}

/// An item of a channel or a pattern.
#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
    /// For a pattern or a group, the length that it is fitted into.
    pub length: Option<Stated<Length>>,
    /// In semitones.
    pub shift: i32,
    pub times: u32,
    pub accents: u8,
}

impl Node {
    /// With no suffix.
    pub fn plain(span: Span, kind: NodeKind) -> Node {
        Node { span, kind, length: None, shift: 0, times: 1, accents: 0 }
    }
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Action(Action),
    Pattern(usize),
    Group(Vec<Node>),
    /// Notes that take their time from the note after them.
    Grace(Box<Node>),
    Bar,
    Direction(Direction),
    /// Stands for what an error was reported in.
    Damaged,
}

/// What takes no time, and bears on the items that follow. A number is a place in the library.
#[derive(Clone, Debug)]
pub enum Direction {
    Instrument(usize),
    Waves(usize),
    Arpeggio(usize),
    Vibrato(usize),
    Step(Stated<Length>),
    Meter(Stated<Length>),
    Pickup(Stated<Length>),
    Tempo(Tempo),
    Cue(NonZeroU8),
    Volume(u8),
    /// From one volume to another over the next item.
    VolumeRamp(u8, u8),
    /// `cresc` or `dim`: from the present volume to the next that is stated.
    Hairpin {
        rises: bool,
    },
    /// The percentage of its length for which a note is held.
    Articulation(u8),
}

/// The blocks of each channel, in order.
pub type Section = [Vec<Stated<Vec<Node>>>; 2];

/// A song or an effect in notation.
#[derive(Clone, Debug)]
pub struct Piece {
    pub name: Stated<String>,
    /// The whole song.
    pub span: Span,
    pub tempo: Stated<Tempo>,
    /// Rows in a quarter note.
    pub beat: u32,
    pub meter: Stated<Length>,
    pub step: Stated<Length>,
    pub pickup: Option<Stated<Length>>,
    /// The transpositions to choose from, in semitones.
    pub shifts: RangeInclusive<i32>,
    /// The frequency of A4, or `None` to choose it.
    pub reference: Option<f64>,
    /// Where the source first asks for a choice.
    pub best: Option<Span>,
    pub tolerance: u16,
    /// Whether a note leaves its nearest tone rather than share it with its neighbour.
    pub keep_apart: bool,
    /// The row at which the song is cut off.
    pub end: Option<u32>,
    pub written_for: Option<Tv>,
    pub intro: Section,
    pub looped: Option<Stated<Section>>,
}

impl Piece {
    /// What `transpose best` chooses from.
    pub const BEST_SHIFTS: RangeInclusive<i32> = -6..=6;

    /// Whether it plays for ever.
    pub fn loops(&self) -> bool {
        self.looped.is_some() && self.end.is_none()
    }
}
