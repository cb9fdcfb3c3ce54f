//! The bytes and the cycles of each line of source.

use super::outline::{Outline, Place};
use super::sound::{Measures, SoundStudy};
use super::{notes, replay, song_bytes};
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::ir::{Module, Pc, Song};
use vcsnd_core::{Cycles, SoundId, Span};
use vcsnd_rom::Costs;

#[derive(Clone, Debug, Default)]
pub struct LineCost {
    pub bytes: usize,
    /// Whether `bytes` is a share of a song, whose packed form has no bytes that belong to one line.
    pub is_estimate: bool,
    /// For instructions, the most that one run of each takes. For notes, the longest update that starts one.
    pub cycles: Option<Cycles>,
    /// The sounds whose charts have their worst frame here.
    pub worst_frame_of: BTreeSet<SoundId>,
    /// The sounds whose bound comes from a longer frame here, which takes other inputs than the chart's.
    pub bound_of: BTreeSet<SoundId>,
}

struct Lines<'a> {
    outline: &'a Outline<'a>,
    costs: BTreeMap<Option<Place>, LineCost>,
}

pub fn all(
    module: &Module,
    outline: &Outline<'_>,
    costs: &Costs,
    sounds: &[SoundStudy<'_>],
) -> BTreeMap<Place, LineCost> {
    let mut lines = Lines { outline, costs: BTreeMap::new() };
    // An effect's instructions are not its author's. Its lines are treated as a song's are.
    let effects = module.sound_ids().filter(|sound| module[*sound].effect.is_some() || module.is_second_half(*sound));
    let lowered: BTreeSet<_> = effects.filter_map(|sound| Some(module[module.entry(sound)?].block)).collect();
    for (pc, cost) in costs.instructions.iter().filter(|(pc, _)| !lowered.contains(&module[**pc].block)) {
        let line = lines.at(module[*pc].span);
        line.bytes += cost.bytes;
        *line.cycles.get_or_insert_default() += cost.cycles;
    }
    for table in module.units().iter().flat_map(|unit| &unit.tables) {
        lines.at(module[*table].span).bytes += module[*table].entries.len();
    }
    for (sound, measures) in sounds.iter().filter_map(|sound| Some((sound, sound.measures.as_ref()?))) {
        match sound.sound.song().or(sound.sound.effect.as_ref()) {
            Some(song) => lines.add_notes(song, sound, measures),
            None => lines.add_script(module, sound, measures),
        }
    }
    lines.costs.into_iter().filter_map(|(place, cost)| Some((place?, cost))).collect()
}

impl Lines<'_> {
    fn at(&mut self, span: Span) -> &mut LineCost {
        self.costs.entry(self.outline.place(span)).or_default()
    }

    fn add_script(&mut self, module: &Module, sound: &SoundStudy<'_>, measures: &Measures) {
        let worst = measures.worst_frame();
        let charted = replay::frames(module, sound.id).nth(worst).unwrap_or_default().instructions;
        for pc in &charted {
            self.at(module[*pc].span).worst_frame_of.insert(sound.id);
        }
        let proven: Vec<Pc> =
            measures.costs.frame.iter().flat_map(|frame| &frame.steps).map(|(step, _)| step.at).collect();
        if !module.inputs.is_empty() && proven != charted && measures.costs.worst_frame > measures.cycles[worst] {
            for pc in proven {
                self.at(module[pc].span).bound_of.insert(sound.id);
            }
        }
    }

    fn add_notes(&mut self, song: &Song, sound: &SoundStudy<'_>, measures: &Measures) {
        let worst = measures.worst_frame();
        for onset in notes::onsets(song, sound.frames.len()) {
            let line = self.at(song.tracks[onset.channel.index()].spans[onset.event]);
            line.cycles = line.cycles.max(Some(measures.cycles[onset.frame]));
            line.worst_frame_of.extend((onset.frame == worst).then_some(sound.id));
        }
        for (span, bytes) in song_bytes::of_parts(song, sound.sound.span, measures.bytes, self.outline.index) {
            let line = self.at(span);
            line.bytes += bytes;
            line.is_estimate = true;
        }
    }
}
