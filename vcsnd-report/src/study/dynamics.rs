//! What a song pays for its dynamics.
//!
//! A note that is softer or louder than its instrument needs an envelope of its own, and it no longer repeats the
//! same note at another volume. To count both, the song is built alone, once as written and once with no dynamics.

use std::collections::BTreeSet;
use vcsnd_core::ir::{Envelope, EnvelopeId, Event, Module, Song, Sound, SoundKind};
use vcsnd_core::proof::{Frames, Proof};
use vcsnd_core::{Diagnostics, Program};
use vcsnd_rom::Driver;

#[derive(Clone, Copy, Debug)]
pub struct Dynamics {
    /// The envelopes that are only another one at a different volume.
    pub envelopes: usize,
    pub bytes: usize,
}

/// `None` unless `sound` is a song that plays some instrument at more than one volume.
pub fn cost(program: &Program, sound: &Sound) -> Option<Dynamics> {
    let song = sound.song()?;
    let plain = without_dynamics(song);
    let envelopes = Some(song.envelopes.len() - plain.envelopes.len()).filter(|extra| *extra > 0)?;
    let bytes = size_alone(program, sound, song.clone())?.saturating_sub(size_alone(program, sound, plain)?);
    Some(Dynamics { envelopes, bytes })
}

/// The same song with each instrument always at its loudest.
fn without_dynamics(song: &Song) -> Song {
    let level = |id: &usize| song.envelopes[*id].origin.map(|origin| origin.level);
    let loudest = |id: usize| {
        let kin =
            (0..song.envelopes.len()).filter(|other| differ_in_level(&song.envelopes[id], &song.envelopes[*other]));
        kin.chain([id]).max_by_key(level).unwrap_or(id)
    };
    let stand_ins: Vec<usize> = (0..song.envelopes.len()).map(loudest).collect();
    let kept = Vec::from_iter(BTreeSet::from_iter(stand_ins.iter().copied()));

    let mut plain = song.clone();
    plain.envelopes = kept.iter().map(|id| song.envelopes[*id].clone()).collect();
    for event in plain.tracks.iter_mut().flat_map(|track| &mut track.events) {
        if let Event::Note { envelope, .. } = event {
            *envelope = EnvelopeId(kept.partition_point(|id| *id < stand_ins[envelope.0]));
        }
    }
    plain
}

/// Whether they are the same part of the same instrument, with the same arpeggio or vibrato.
fn differ_in_level(one: &Envelope, other: &Envelope) -> bool {
    let is_same_part = one.origin.zip(other.origin).is_some_and(|(one, other)| {
        (one.span, one.is_release) == (other.span, other.is_release) && one.level != other.level
    });
    let mut cells = one.cells.iter().zip(&other.cells);
    is_same_part && cells.all(|(one, other)| one.pitch == other.pitch || one.volume == 0 || other.volume == 0)
}

/// The ROM of a driver that holds only `song`, and has no budgets to keep.
fn size_alone(program: &Program, sound: &Sound, song: Song) -> Option<usize> {
    let whole = program.module();
    let sounds = vec![Sound::new(sound.name.clone(), sound.span, SoundKind::Song(song))];
    let mut module =
        Module { sounds, inputs: whole.inputs.clone(), settings: whole.settings.clone(), ..Module::default() };
    (module.settings.budget, module.settings.ram_budget, module.settings.rom_budget) = (None, None, None);
    let alone = Program::proven(module, Proof { frames: vec![Frames::default()] }, Diagnostics::default());
    Some(Driver::survey(&alone).ok()?.costs().banks[0].used)
}
