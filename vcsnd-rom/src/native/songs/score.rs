//! Songs as lists of onsets, which is the form that the later stages work on.
//!
//! Holds are merged into what they hold. A slur becomes a plain note wherever it is known how far the envelope has got.

use super::groove::Groove;
use super::shape::{Shape, period};
use super::track::read_track;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use vcsnd_core::ir::{Rate, Song, Tone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShapeId(usize);

/// Each shape once, with the name of the envelope that it first came from.
#[derive(Clone)]
pub struct Shapes {
    named: Vec<(Shape, String)>,
    ids: BTreeMap<Shape, ShapeId>,
}

impl Shapes {
    pub const SILENCE: ShapeId = ShapeId(0);

    fn new() -> Shapes {
        let mut shapes = Shapes { named: Vec::new(), ids: BTreeMap::new() };
        shapes.add(Shape::silence(), "rest".into());
        shapes
    }

    fn add(&mut self, shape: Shape, name: String) -> ShapeId {
        *self.ids.entry(shape).or_insert_with_key(|shape| {
            self.named.push((shape.clone(), name));
            ShapeId(self.named.len() - 1)
        })
    }

    pub fn derive(&mut self, from: ShapeId, shape: Shape) -> ShapeId {
        self.add(shape, self.name(from).into())
    }

    pub fn name(&self, id: ShapeId) -> &str {
        &self.named[id.0].1
    }
}

impl Index<ShapeId> for Shapes {
    type Output = Shape;
    fn index(&self, id: ShapeId) -> &Shape {
        &self.named[id.0].0
    }
}

/// A note, a slur or a rest, which lasts until the next onset on its channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Onset {
    /// `None` lets the last shape go on.
    pub shape: Option<ShapeId>,
    /// The default for a drum or a rest.
    pub tone: Tone,
    /// 0 ends the song.
    pub ticks: usize,
    pub tempo: Option<Rate>,
}

/// What one channel plays: `intro`, then `refrain` for ever. Either may be empty.
#[derive(Clone)]
pub struct Part<T> {
    pub intro: Vec<T>,
    pub refrain: Vec<T>,
}

impl<T> Part<T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.intro.iter().chain(&self.refrain)
    }

    pub fn sections(&self) -> [&[T]; 2] {
        [&self.intro, &self.refrain]
    }

    pub fn sections_mut(&mut self) -> [&mut Vec<T>; 2] {
        [&mut self.intro, &mut self.refrain]
    }

    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Part<U> {
        let [intro, refrain] = self.sections().map(|section| section.iter().map(&mut convert).collect());
        Part { intro, refrain }
    }
}

impl<T: PartialEq> Part<T> {
    /// Moving the loop point back by less than this would break a phrase for little gain.
    const WORTHWHILE_SHIFT: usize = 8;

    /// Drops what the loop plays anyway.
    pub fn tighten(&mut self) {
        self.refrain.truncate(period(&self.refrain));
        let backwards = self.intro.iter().rev().zip(self.refrain.iter().rev().cycle());
        let shared = backwards.take_while(|(early, late)| early == late).count();
        if shared >= Self::WORTHWHILE_SHIFT.min(self.intro.len()).max(1) {
            self.intro.truncate(self.intro.len() - shared);
            let shift = shared % self.refrain.len();
            self.refrain.rotate_right(shift);
        }
    }
}

#[derive(Clone)]
pub struct Tune {
    pub name: String,
    /// The rate at which it starts.
    pub rate: Rate,
    slowest: Rate,
    fastest: Rate,
    /// The rows in which the player counts lengths.
    pub groove: Groove,
    /// For each channel that the player serves.
    pub parts: Vec<Part<Onset>>,
}

impl Tune {
    pub fn sections_mut(&mut self) -> impl Iterator<Item = &mut Vec<Onset>> {
        self.parts.iter_mut().flat_map(Part::sections_mut)
    }

    pub fn ticks_are_frames(&self) -> bool {
        self.slowest == Rate::EVERY_FRAME
    }

    pub fn most_frames(&self, ticks: usize) -> usize {
        let frames = ((ticks as u64) << 16).div_ceil(u64::from(self.slowest.0) + 1);
        usize::try_from(frames).unwrap_or(usize::MAX)
    }

    /// The length in rows of each onset of `part`.
    pub fn lengths(&self, part: &Part<Onset>) -> Part<usize> {
        let mut end = 0;
        part.map(|onset| {
            end += onset.ticks;
            self.groove.row_at(end) - self.groove.row_at(end - onset.ticks)
        })
    }

    /// Cuts each onset that is longer than `most_rows` into tied ones.
    fn limit_lengths(&mut self, most_rows: usize) {
        let lengths: Vec<Part<usize>> = self.parts.iter().map(|part| self.lengths(part)).collect();
        let known: BTreeSet<usize> = lengths.iter().flat_map(Part::iter).copied().collect();
        for (part, lengths) in self.parts.iter_mut().zip(&lengths) {
            let mut row = 0;
            for (section, lengths) in part.sections_mut().into_iter().zip(lengths.sections()) {
                for (mut onset, length) in std::mem::take(section).into_iter().zip(lengths) {
                    let (piece, end) = (piece_length(*length, most_rows, &known), row + length);
                    loop {
                        let next = end.min(row + piece);
                        section.push(Onset { ticks: self.groove.tick_of(next) - self.groove.tick_of(row), ..onset });
                        (onset.shape, onset.tempo, row) = (None, None, next);
                        if row == end {
                            break;
                        }
                    }
                }
            }
        }
    }
}

/// The frame in which `tick` falls, at a steady `rate`. Nor can that many ticks ever pass in fewer frames.
fn frame_of(tick: usize, rate: Rate) -> usize {
    usize::try_from(((tick as u64) << 16) / (u64::from(rate.0) + 1)).unwrap_or(usize::MAX)
}

/// Some songs, with the shapes that they play.
#[derive(Clone)]
pub struct Score {
    pub shapes: Shapes,
    pub tunes: Vec<Tune>,
}

impl Score {
    /// The tracks of one song that play on `channels`. If it `is_paced`, the runtime decides when it ticks.
    pub fn new(name: &str, song: &Song, is_paced: bool, channels: &[usize]) -> Score {
        let mut shapes = Shapes::new();
        let ids: Vec<ShapeId> =
            song.envelopes.iter().map(|envelope| shapes.add(Shape::of(envelope), envelope.name.clone())).collect();
        let parts: Vec<_> = channels.iter().map(|channel| read_track(&song.tracks[*channel], song, &ids)).collect();
        let paces = [Rate(u8::MAX.into()), Rate::EVERY_FRAME].into_iter().filter(|_| is_paced);
        let tempos = || parts[0].iter().filter_map(|onset| onset.tempo).chain(paces.clone());
        let (slowest, fastest) = (tempos().fold(song.rate, Rate::min), tempos().fold(song.rate, Rate::max));
        let tune = Tune { name: name.into(), rate: song.rate, slowest, fastest, groove: Groove::even(1), parts };
        let mut score = Score { shapes, tunes: vec![tune] };
        score.restart_known_shapes();
        score
    }

    /// The songs of all the scores, in order.
    pub fn together<'a>(scores: impl IntoIterator<Item = &'a Score>) -> Score {
        let mut all = Score { shapes: Shapes::new(), tunes: Vec::new() };
        for score in scores {
            let named = score.shapes.named.iter().cloned();
            let ids: Vec<ShapeId> = named.map(|(shape, name)| all.shapes.add(shape, name)).collect();
            for mut tune in score.tunes.iter().cloned() {
                for onset in tune.sections_mut().flatten() {
                    onset.shape = onset.shape.map(|shape| ids[shape.0]);
                }
                all.tunes.push(tune);
            }
        }
        all
    }

    pub fn sections(&self) -> impl Iterator<Item = &[Onset]> {
        self.tunes.iter().flat_map(|tune| &tune.parts).flat_map(Part::sections)
    }

    pub fn onsets(&self) -> impl Iterator<Item = &Onset> {
        self.sections().flatten()
    }

    /// Ties the onsets that are too long for the player to count.
    pub fn limit_lengths(&mut self, most_rows: usize) {
        self.tunes.iter_mut().for_each(|tune| tune.limit_lengths(most_rows));
        self.restart_known_shapes();
    }

    /// Counts in frames each song that ends and keeps one tempo, so that it needs no clock. A song that loops cannot
    /// do without one, since each turn starts at another fraction of a frame.
    pub fn resolve_clocks(&mut self) {
        for tune in &mut self.tunes {
            if tune.slowest == tune.fastest && tune.parts[0].refrain.is_empty() {
                for part in &mut tune.parts {
                    let mut end = 0;
                    for onset in &mut part.intro {
                        end += onset.ticks;
                        onset.ticks = frame_of(end, tune.rate) - frame_of(end - onset.ticks, tune.rate);
                        onset.tempo = None;
                    }
                }
                [tune.rate, tune.slowest, tune.fastest] = [Rate::EVERY_FRAME; 3];
            }
        }
        self.restart_known_shapes();
    }

    /// Gives a slur or a tie the rest of the sounding shape as its own, if that is the same each time it is played.
    fn restart_known_shapes(&mut self) {
        for tune in &mut self.tunes {
            let ticks_are_frames = tune.ticks_are_frames();
            for part in &mut tune.parts {
                let (mut sounding, mut ticks) = (Shapes::SILENCE, 0);
                let loop_start = part.intro.len();
                for (number, onset) in part.intro.iter_mut().chain(&mut part.refrain).enumerate() {
                    if onset.shape.is_none() {
                        let left = self.shapes[sounding].after(frame_of(ticks, tune.fastest));
                        if left.is_still() || ticks_are_frames && number != loop_start {
                            onset.shape = Some(self.shapes.derive(sounding, left));
                        } else if number == loop_start {
                            break;
                        }
                    }
                    if let Some(shape) = onset.shape {
                        (sounding, ticks) = (shape, 0);
                    }
                    if sounding == Shapes::SILENCE {
                        onset.tone = Tone::default();
                    }
                    ticks += onset.ticks;
                }
            }
        }
    }
}

/// The length of the pieces to cut `rows` into. A length that is not `known` costs about as much as one more piece.
fn piece_length(rows: usize, most_rows: usize, known: &BTreeSet<usize>) -> usize {
    if rows <= most_rows {
        return rows;
    }
    let penalty = |length: usize| usize::from(!known.contains(&length));
    let price = |piece: &usize| {
        let remainder = rows % piece;
        rows / piece + penalty(*piece) + if remainder > 0 { 1 + penalty(remainder) } else { 0 }
    };
    (1..=most_rows).rev().min_by_key(price).unwrap_or(most_rows)
}
