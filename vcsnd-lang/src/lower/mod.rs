//! From a resolved song to two flat tracks.
//!
//! `expand` writes out patterns and repeats as steps in rows, `timeline` says at which tick each row starts,
//! `perform` plays the steps until they repeat, and `track` turns what changed into events.

mod align;
mod channels;
mod effect;
mod expand;
mod intonation;
mod perform;
mod report;
mod timeline;
mod track;
mod voice;

use crate::resolve::Resolved;
use crate::resolve::music::piece::{Action, Library, Piece};
use perform::Performer;
use report::{Effort, Report};
use std::collections::BTreeMap;
use timeline::Timeline;
use vcsnd_core::ir::{BlockKind, Module, Song, Sound, SoundKind};
use vcsnd_core::{Channel, Diagnostics, SoundId, Tv};
use voice::Voices;

/// Lowers each song in notation to tracks, and each effect to scripts. One that has an error is left out.
pub fn lower(Resolved { mut module, library, pieces, effects }: Resolved, diagnostics: &mut Diagnostics) -> Module {
    let tv = module.settings.tv.unwrap_or(Tv::Ntsc);
    let mut effort = Effort::default();
    let mut pieces: BTreeMap<SoundId, Piece> = pieces.into_iter().collect();
    let mut second_halves = Vec::new();
    for (id, mut sound) in (0..).map(SoundId).zip(std::mem::take(&mut module.sounds)) {
        if let Some(piece) = pieces.remove(&id) {
            let Some(song) = song(&piece, &library, tv, &mut effort, diagnostics) else { continue };
            sound.kind = SoundKind::Song(song);
        }
        let is_effect = effects.binary_search(&id).is_ok();
        if let Some(error) = channels::misplaced(&sound, is_effect, &module.settings) {
            diagnostics.push(error);
        } else if is_effect {
            match effect::lower(sound, &mut module, &mut effort) {
                Ok((first, second)) => {
                    second_halves.extend(second.map(|second| (SoundId(module.sounds.len()), second)));
                    module.sounds.push(first);
                }
                Err(error) => diagnostics.push(*error),
            }
        } else {
            module.sounds.push(sound);
        }
    }
    for (first, second) in second_halves {
        module.sounds[first.0].partner = Some(SoundId(module.sounds.len()));
        module.sounds.push(Sound { partner: Some(first), ..second });
    }
    for (index, sound) in module.sounds.iter().enumerate() {
        if let SoundKind::Script(block) = sound.kind {
            module.blocks[block.0].kind = BlockKind::Script(SoundId(index));
        }
    }
    module
}

/// `None` if an error was reported.
fn song(piece: &Piece, library: &Library, tv: Tv, effort: &mut Effort, diagnostics: &mut Diagnostics) -> Option<Song> {
    let report = &mut Report::new(piece, effort, diagnostics);
    let score = expand::score(piece, library, report)?;
    let acts_within_a_row = |step: &expand::Step| match step.action {
        Action::Drum(drum) => library.drums[drum].overlay,
        action => matches!(action, Action::Slide(_)),
    };
    let acts_within_rows = score.parts().iter().any(|part| part.steps.iter().any(acts_within_a_row));
    let timeline = Timeline::new(piece, &score, tv, acts_within_rows, report)?;
    let intonation = intonation::choose(piece, library, &score, tv, report)?;

    let mut voices = Voices::new(library, intonation);
    let [first, second] = Channel::BOTH.map(|channel| {
        let performer = Performer::new(channel, &timeline, &mut voices, report);
        let performance = performer.play(&score.lines[channel.index()], piece.end)?;
        track::track(performance, channel, report)
    });
    let mut tracks = [first?, second?];
    report.is_sound().then_some(())?;
    track::keep_idle_in_step(&mut tracks);
    voices.intonation.warn(piece, library, report);
    Some(Song { rate: timeline.rate(0), envelopes: voices.envelopes.used_by(&mut tracks), tracks })
}
