//! Envelopes that are taken from a trace, and the search for the one that plays most of a passage.

use std::collections::BTreeMap;
use std::ops::Bound;
use vcsnd_core::Registers;
use vcsnd_core::ir::{Cell, Envelope, EnvelopeId, Pitch, Tone};

const OFFSETS: std::ops::RangeInclusive<i8> = -8..=7;
const SILENT_NOTE: Cell = Cell { pitch: Pitch::Offset(0), volume: 0 };

pub(super) fn tone(frame: Registers) -> Tone {
    Tone { audc: frame.audc, audf: frame.audf }
}

/// On a grid, a note may begin with silence.
fn first_heard(frames: &[Registers]) -> Registers {
    frames.iter().copied().find(|frame| frame.audv > 0).unwrap_or_default()
}

/// A note that plays the start of a passage.
#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    pub envelope: EnvelopeId,
    pub tone: Tone,
    pub frames: usize,
}

/// `frames` as a drum's cells.
fn fixed(frames: &[Registers]) -> Vec<Cell> {
    let cells = frames.iter().map(|frame| Cell { pitch: Pitch::Fixed(tone(*frame)), volume: frame.audv });
    cells.collect()
}

/// As much of `frames` as one waveform and a range of offsets can play, with the first pitch as 0.
fn relative(frames: &[Registers]) -> Vec<Cell> {
    let (mut lowest, mut highest) = (0, 0);
    let first = first_heard(frames);
    let cells = frames.iter().map_while(|frame| {
        if frame.audv == 0 {
            return Some(SILENT_NOTE);
        }
        // The nearer way round, since a divider wraps.
        let offset = (frame.audf.wrapping_sub(first.audf) << 3) as i8 >> 3;
        (lowest, highest) = (offset.min(lowest), offset.max(highest));
        let fits = frame.audc == first.audc && highest - lowest <= OFFSETS.end() - OFFSETS.start();
        fits.then_some(Cell { pitch: Pitch::Offset(offset), volume: frame.audv })
    });
    cells.collect()
}

/// The shortest envelope that starts with `cells`, with its offsets moved into their range.
fn envelope(cells: &[Cell]) -> Envelope {
    let with_period = |period: usize| {
        let differs = |at: &usize| cells[*at] != cells[at + period];
        let loop_start = (0..cells.len() - period).rfind(differs).map_or(0, |at| at + 1);
        (loop_start + period, period)
    };
    let (length, period) = (1..=cells.len()).map(with_period).min().unwrap_or_default();
    let mut cells = cells[..length].to_vec();
    let mut offsets: Vec<&mut i8> = cells
        .iter_mut()
        .filter_map(|cell| match &mut cell.pitch {
            Pitch::Offset(offset) if cell.volume > 0 => Some(offset),
            _ => None,
        })
        .collect();
    let excess = offsets.iter().map(|offset| **offset - (**offset).clamp(*OFFSETS.start(), *OFFSETS.end()));
    let excess = excess.max_by_key(|excess| excess.abs()).unwrap_or(0);
    offsets.iter_mut().for_each(|offset| **offset -= excess);
    Envelope { name: String::new(), origin: None, cells, loop_start: length - period }
}

#[derive(Default)]
pub(super) struct Voices {
    pub envelopes: Vec<Envelope>,
    /// Each envelope by the passage that it was taken from, as [`fixed`] or [`relative`] gives that.
    by_passage: BTreeMap<Vec<Cell>, EnvelopeId>,
}

impl Voices {
    /// The note that plays most of `frames`.
    pub fn best(&self, frames: &[Registers]) -> Option<Match> {
        let matches = [fixed(frames), relative(frames)].into_iter().flat_map(|wanted| {
            // In sorted order, no passage shares a longer start with this one than its two neighbours do.
            let below = self.by_passage.range::<[Cell], _>((Bound::Unbounded, Bound::Excluded(&wanted[..])));
            let above = self.by_passage.range::<[Cell], _>((Bound::Included(&wanted[..]), Bound::Unbounded));
            let neighbours = below.rev().take(1).chain(above.take(1));
            let shared = |cells: &[Cell]| cells.iter().zip(&wanted).take_while(|(one, other)| one == other).count();
            neighbours.map(|(cells, id)| self.note(*id, first_heard(frames), shared(cells))).collect::<Vec<_>>()
        });
        matches.max_by_key(|found| found.frames).filter(|found| found.frames > 0)
    }

    /// Takes a new envelope from as much of `frames` as one can hold, which is `longest` unless it loops.
    pub fn add(&mut self, frames: &[Registers], longest: usize, drums_may_loop: bool) -> Match {
        let cells = Some(relative(frames)).filter(|cells| cells.len() == frames.len());
        let cells = cells.unwrap_or_else(|| fixed(frames));
        let new = envelope(&cells);
        let sounding = frames.iter().rposition(|frame| frame.audv > 0).map_or(0, |last| last + 1);
        if new.cells.len() > Envelope::MAX_CELLS || new.is_fixed() && !drums_may_loop && sounding > longest {
            return self.add(&frames[..longest], longest, drums_may_loop);
        }
        let id = *self.by_passage.entry(cells).or_insert_with(|| {
            self.envelopes.push(new);
            EnvelopeId(self.envelopes.len() - 1)
        });
        self.note(id, first_heard(frames), frames.len())
    }

    fn note(&self, envelope: EnvelopeId, first: Registers, frames: usize) -> Match {
        let cells = &self.envelopes[envelope.0].cells;
        let tone = match cells.iter().find(|cell| cell.volume > 0).unwrap_or(&cells[0]).pitch {
            Pitch::Offset(offset) => Tone { audc: first.audc, audf: first.audf.wrapping_sub(offset as u8) & 31 },
            Pitch::Fixed(_) => Tone::default(),
        };
        Match { envelope, tone, frames }
    }
}
