//! Songs as steps: holds are gone, and a slur is a plain note wherever the envelope's place is known.

use super::shape::{Shape, period};
use super::track::read_track;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use vcsnd_core::ir::{Rate, Song, Tone};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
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

    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Part<U> {
        let [intro, refrain] = self.sections().map(|section| section.iter().map(&mut convert).collect::<Vec<_>>());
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
    pub rate: Rate,
    slowest: Rate,
    pub parts: [Part<Step>; 2],
}

impl Tune {
    pub fn sections_mut(&mut self) -> [&mut Vec<Step>; 4] {
        let [left, right] = &mut self.parts;
        [&mut left.intro, &mut left.refrain, &mut right.intro, &mut right.refrain]
    }

    pub fn ticks_are_frames(&self) -> bool {
        self.slowest == Rate::EVERY_FRAME
    }

    pub fn most_frames(&self, ticks: usize) -> usize {
        let frames = ((ticks as u64) << 16).div_ceil(u64::from(self.slowest.0) + 1);
        usize::try_from(frames).unwrap_or(usize::MAX)
    }
}

/// All the songs of one engine.
#[derive(Clone)]
pub struct Score {
    pub shapes: Shapes,
    pub tunes: Vec<Tune>,
}

impl Score {
    pub fn new<'a>(songs: impl IntoIterator<Item = (&'a str, &'a Song)>) -> Score {
        let mut shapes = Shapes::new();
        let tune = |(name, song): (&str, &Song)| {
            let envelopes = song.envelopes.iter();
            let ids: Vec<ShapeId> =
                envelopes.map(|envelope| shapes.add(Shape::of(envelope), envelope.name.clone())).collect();
            let parts = song.tracks.each_ref().map(|track| read_track(track, song, &ids));
            let slowest = parts[0].iter().filter_map(|step| step.tempo).fold(song.rate, Rate::min);
            Tune { name: name.into(), rate: song.rate, slowest, parts }
        };
        let tunes: Vec<_> = songs.into_iter().map(tune).collect();
        let mut score = Score { shapes, tunes };
        score.restart_known_shapes();
        score
    }

    pub fn sections(&self) -> Vec<&[Step]> {
        let mut sections = Vec::new();
        for tune in &self.tunes {
            for part in &tune.parts {
                sections.extend_from_slice(&part.sections());
            }
        }
        sections
    }

    pub fn steps(&self) -> Vec<&Step> {
        self.sections().iter().flat_map(|section| *section).collect()
    }

    /// Cuts up the steps that a timer cannot count.
    pub fn limit_lengths(&mut self, most_ticks: usize) {
        let lengths = self.steps().iter().map(|step| step.ticks).collect();
        for section in self.tunes.iter_mut().flat_map(Tune::sections_mut) {
            for mut step in std::mem::take(section) {
                let piece = piece_length(step.ticks, most_ticks, &lengths);
                while step.ticks > piece {
                    section.push(Step { ticks: piece, ..step });
                    step = Step { shape: None, tempo: None, ticks: step.ticks - piece, ..step };
                }
                section.push(step);
            }
        }
        self.restart_known_shapes();
    }

    /// Gives a step that goes on the rest of the shape, if that is the same each time.
    fn restart_known_shapes(&mut self) {
        for tune in &mut self.tunes {
            let ticks_are_frames = tune.ticks_are_frames();
            for part in &mut tune.parts {
                let (mut sounding, mut ticks) = (Shapes::SILENCE, 0);
                let loop_start = part.intro.len();
                for (number, step) in part.intro.iter_mut().chain(&mut part.refrain).enumerate() {
                    if step.shape.is_none() {
                        // A tick takes a frame at least, so a shape that is still by this count is still for certain.
                        let left = self.shapes[sounding].after(ticks);
                        if left.is_still() || ticks_are_frames && number != loop_start {
                            step.shape = Some(self.shapes.derive(sounding, left));
                        } else if number == loop_start {
                            break;
                        }
                    }
                    if let Some(shape) = step.shape {
                        (sounding, ticks) = (shape, 0);
                    }
                    if sounding == Shapes::SILENCE {
                        step.tone = Tone::default();
                    }
                    ticks += step.ticks;
                }
            }
        }
    }
}

/// The length of the pieces to cut `ticks` into. A new length costs about as much as three more pieces.
fn piece_length(ticks: usize, most_ticks: usize, lengths: &BTreeSet<usize>) -> usize {
    if ticks <= most_ticks {
        return ticks;
    }
    let fine = |length: usize| if lengths.contains(&length) { 0 } else { 3 };
    let price = |piece: &usize| {
        let remainder = ticks % piece;
        ticks / piece + fine(*piece) + if remainder > 0 { 3 + fine(remainder) } else { 0 }
    };
    (1..=most_ticks).rev().min_by_key(price).unwrap_or(most_ticks)
}
