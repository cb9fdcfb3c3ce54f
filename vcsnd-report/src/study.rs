//! Plays and times each sound, for both forms of the report.

use super::line_costs::{self, LineCost};
use super::notes::{self, Kind, Note};
use super::outline::{self, Line, Place};
use std::collections::BTreeMap;
use vcsnd_audio::schedule::Loops;
use vcsnd_audio::{Length, Performance};
use vcsnd_core::ir::Sound;
use vcsnd_core::{Channel, Cycles, Frame, Program, SoundId};
use vcsnd_lang::Sources;
use vcsnd_rom::{Costs, Driver, SoundCosts};

/// Ten minutes. A longer sound is cut there.
const MAX_FRAMES: u32 = 36_000;

#[doc(hidden)]
pub struct Study<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub costs: &'a Costs,
    pub sounds: Vec<SoundStudy<'a>>,
    pub lines: Vec<Line<'a>>,
    pub line_costs: BTreeMap<Place, LineCost>,
    /// A sentence for each budget that is not met.
    pub misses: Vec<String>,
}

/// One sound, alone on channel 0, with each input at its first value.
pub struct SoundStudy<'a> {
    pub id: SoundId,
    pub sound: &'a Sound,
    pub costs: &'a SoundCosts,
    /// See [`line_costs::bytes_of`].
    pub bytes: usize,
    /// Its own, or else the program's.
    pub budget: Option<Cycles>,
    pub length: Length,
    /// There is at least one, and each has its cycles.
    pub frames: Vec<Frame>,
    pub cycles: Vec<Cycles>,
    pub notes: Vec<Note>,
}

impl<'a> Study<'a> {
    pub fn new(program: &'a Program, sources: &'a Sources, driver: &'a Driver<'_>) -> Study<'a> {
        let (module, costs) = (program.module(), driver.costs());
        let sounds: Vec<_> = module.sound_ids().map(|id| SoundStudy::new(program, driver, id)).collect();
        let misses = vcsnd_rom::check(program).err().unwrap_or_default();
        Study {
            program,
            sources,
            costs,
            lines: outline::lines(module, sources),
            line_costs: line_costs::all(module, sources, costs, &sounds),
            sounds,
            misses: misses.iter().map(|miss| miss.message.clone()).collect(),
        }
    }
}

impl<'a> SoundStudy<'a> {
    fn new(program: &'a Program, driver: &'a Driver<'_>, id: SoundId) -> SoundStudy<'a> {
        let (module, tv) = (program.module(), program.tv());
        let sound = &module[id];
        let mut performance = Performance::new(program);
        let length = performance.play(id, Channel::Zero, 0).length();
        let count = Loops::Audibly.frames(length, 0, tv);
        let frames: Vec<Frame> = performance.frames(count.clamp(1, MAX_FRAMES)).collect();
        SoundStudy {
            id,
            sound,
            costs: &driver.costs().sounds[id.index()],
            budget: sound.budget.map(|budget| budget.value).or(module.settings.budget),
            bytes: line_costs::bytes_of(module, driver.costs(), id),
            length,
            cycles: driver.profile(id, frames.len()),
            notes: match sound.song() {
                Some(song) => notes::of_song(song, &frames, tv),
                None => notes::of_script(&frames, tv),
            },
            frames,
        }
    }

    pub fn kind(&self) -> &'static str {
        if self.sound.song().is_some() { "song" } else { "script" }
    }

    /// The first of the frames that take longest.
    pub fn worst_frame(&self) -> usize {
        let frames = (0..self.cycles.len()).rev();
        frames.max_by_key(|frame| self.cycles[*frame]).unwrap_or(0)
    }

    pub fn mean_cycles(&self) -> f64 {
        let sum: f64 = self.cycles.iter().map(|cycles| f64::from(cycles.0)).sum();
        (sum / self.cycles.len() as f64 * 10.0).round() / 10.0
    }

    /// How often each kind of note is played, from the lowest up.
    pub fn tally(&self) -> BTreeMap<&Kind, usize> {
        let mut tally = BTreeMap::new();
        for note in &self.notes {
            *tally.entry(&note.kind).or_default() += 1;
        }
        tally
    }
}
