//! What one sound plays, and what it costs.

use super::dynamics::Dynamics;
use super::notes::{self, Kind, Note};
use std::collections::BTreeMap;
use vcsnd_audio::schedule::Loops;
use vcsnd_audio::{Length, Performance};
use vcsnd_core::ir::Sound;
use vcsnd_core::{Channel, Cycles, Frame, Program, SoundId};
use vcsnd_rom::SoundCosts;

/// Ten minutes. A longer sound is cut there.
const MAX_FRAMES: u32 = 36_000;

/// One sound, alone on channel 0, with each input at its first value.
pub struct SoundStudy<'a> {
    pub id: SoundId,
    pub sound: &'a Sound,
    /// Its own, or else the program's.
    pub budget: Option<Cycles>,
    pub length: Length,
    /// There is at least one.
    pub frames: Vec<Frame>,
    pub notes: Vec<Note>,
    /// `None` if there is no driver to measure.
    pub measures: Option<Measures>,
}

pub struct Measures {
    pub costs: SoundCosts,
    /// For each frame.
    pub cycles: Vec<Cycles>,
    /// Those of its bank's scripts or songs that no other sound uses.
    pub bytes: usize,
    pub is_estimate: bool,
    pub dynamics: Option<Dynamics>,
}

impl<'a> SoundStudy<'a> {
    pub fn new(program: &'a Program, id: SoundId) -> SoundStudy<'a> {
        let module = program.module();
        let sound = &module[id];
        let mut performance = Performance::new(program);
        let length = performance.play(id, Channel::Zero, 0).length();
        let count = Loops::Audibly.frames(length, 0, program.tv());
        let frames: Vec<Frame> = performance.frames(count.clamp(1, MAX_FRAMES)).collect();
        SoundStudy {
            id,
            sound,
            budget: sound.budget.map(|budget| budget.value).or(module.settings.budget),
            length,
            notes: notes::of(program, id, &frames),
            frames,
            measures: None,
        }
    }

    pub fn kind(&self) -> &'static str {
        match (self.sound.song(), &self.sound.effect) {
            (Some(_), _) => "song",
            (None, Some(_)) => "effect",
            (None, None) => "script",
        }
    }

    /// Whether it may miss its budget even when it plays alone.
    pub fn is_over_budget(&self) -> bool {
        self.measures.as_ref().zip(self.budget).is_some_and(|(measures, budget)| measures.costs.worst_frame > budget)
    }

    /// Its notes by their kind, from the lowest up.
    pub fn notes_by_kind(&self) -> BTreeMap<&Kind, Vec<&Note>> {
        let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for note in &self.notes {
            kinds.entry(&note.kind).or_default().push(note);
        }
        kinds
    }
}

impl Measures {
    /// The first of the frames that take longest.
    pub fn worst_frame(&self) -> usize {
        (0..self.cycles.len()).rev().max_by_key(|frame| self.cycles[*frame]).unwrap_or(0)
    }

    pub fn mean_cycles(&self) -> f64 {
        let sum: f64 = self.cycles.iter().map(|cycles| f64::from(cycles.0)).sum();
        (sum / self.cycles.len() as f64 * 10.0).round() / 10.0
    }
}
