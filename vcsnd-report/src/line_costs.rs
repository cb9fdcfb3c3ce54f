//! The bytes and the cycles of each line of source.

use super::outline::Place;
use super::study::SoundStudy;
use super::{notes, song_bytes};
use std::collections::BTreeMap;
use vcsnd_core::ir::{Module, Song, SoundKind};
use vcsnd_core::{Cycles, SoundId};
use vcsnd_lang::Sources;
use vcsnd_rom::Costs;

#[derive(Clone, Copy, Default)]
pub struct LineCost {
    pub bytes: usize,
    /// Whether `bytes` is a share of a song, whose packed form has no bytes that belong to one line.
    pub is_share: bool,
    /// For instructions, the most that one run of each takes. For notes, the longest update that starts one.
    pub cycles: Option<Cycles>,
    /// Whether it takes part in a sound's worst frame.
    pub is_in_worst_frame: bool,
}

/// A script's own instructions. For a song, a share of its bank's.
pub fn bytes_of(module: &Module, costs: &Costs, sound: SoundId) -> usize {
    match &module[sound].kind {
        SoundKind::Script(block) => {
            let instructions = costs.instructions.range(module[*block].code.clone());
            instructions.map(|(_, cost)| cost.bytes).sum()
        }
        SoundKind::Song(song) => song_bytes::of_song(module, costs, sound, song),
    }
}

type Lines = BTreeMap<Place, LineCost>;

pub fn all(module: &Module, sources: &Sources, costs: &Costs, sounds: &[SoundStudy<'_>]) -> Lines {
    let mut lines = Lines::new();
    for (pc, cost) in &costs.instructions {
        let line = lines.entry(Place::of(module[*pc].span, sources)).or_default();
        line.bytes += cost.bytes;
        *line.cycles.get_or_insert_default() += cost.cycles;
    }
    for table in module.units().iter().flat_map(|unit| &unit.tables) {
        let table = &module[*table];
        lines.entry(Place::of(table.span, sources)).or_default().bytes += table.entries.len();
    }
    let declarations = song_bytes::declarations(sources);
    for sound in sounds {
        for (step, _) in sound.costs.frame.iter().flat_map(|frame| &frame.steps) {
            let place = Place::of(module[step.at].span, sources);
            lines.entry(place).or_default().is_in_worst_frame = true;
        }
        if let Some(song) = sound.sound.song() {
            time_song(&mut lines, song, sound, sources);
            for (span, bytes) in song_bytes::of_parts(song, sound.sound.span, sound.bytes, &declarations) {
                let line = lines.entry(Place::of(span, sources)).or_default();
                line.bytes += bytes;
                line.is_share = true;
            }
        }
    }
    lines
}

fn time_song(lines: &mut Lines, song: &Song, sound: &SoundStudy<'_>, sources: &Sources) {
    let worst_frame = sound.worst_frame();
    for onset in notes::onsets(song, sound.frames.len()) {
        let span = song.tracks[onset.channel.index()].spans[onset.event];
        let line = lines.entry(Place::of(span, sources)).or_default();
        line.cycles = line.cycles.max(Some(sound.cycles[onset.frame]));
        line.is_in_worst_frame |= onset.frame == worst_frame;
    }
}
