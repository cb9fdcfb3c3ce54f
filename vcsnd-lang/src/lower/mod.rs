//! From resolved notation to the two flat tracks of a song, and from an effect's tracks to scripts.
//!
//! `expand` writes out patterns and repeats as a `score`, `timeline` puts its musical time on the clock's ticks,
//! `intonation` finds each note's tone, and `voice` each note's envelope. `perform` plays the score with those until it
//! repeats, and `track` turns what changed into events.

mod channels;
mod cues;
mod effect;
mod expand;
mod intonation;
mod pace;
mod perform;
mod report;
mod score;
mod timeline;
mod track;
mod voice;

pub use channels::misplaced;

use crate::resolve::Resolved;
use crate::resolve::music::Tracks;
use crate::resolve::music::library::{Instrument, Library};
use crate::resolve::music::piece::{Action, LEGATO, Piece};
use intonation::Intonation;
use perform::Performer;
use report::{Effort, Report};
use score::{ROW, Time};
use std::collections::BTreeMap;
use timeline::{Needs, Timeline};
use vcsnd_core::ir::{BlockKind, Envelope, Module, Song, Sound, SoundKind};
use vcsnd_core::{Channel, Diagnostics, SoundId, Tv};
use voice::Voices;

/// Lowers each song in notation to tracks, and each effect to scripts. One that has an error is left out.
pub fn lower(Resolved { mut module, library, pieces, effects }: Resolved, diagnostics: &mut Diagnostics) -> Module {
    let tv = module.settings.tv.unwrap_or(Tv::Ntsc);
    let mut effort = Effort::default();
    let mut pieces: BTreeMap<SoundId, Piece> = pieces.into_iter().collect();
    let mut second_halves = Vec::new();
    for (id, mut sound) in (0..).map(SoundId).zip(std::mem::take(&mut module.sounds)) {
        let is_effect = effects.binary_search(&id).is_ok();
        if let Some(piece) = pieces.remove(&id) {
            let report = &mut Report::new(&piece, &mut effort, diagnostics);
            let Some(Tracks { song, cues, pace }) = song(&piece, &library, tv, is_effect, report) else { continue };
            (sound.kind, sound.cues, sound.pace) = (SoundKind::Song(song), cues, pace);
        }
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
fn song(piece: &Piece, library: &Library, tv: Tv, is_effect: bool, report: &mut Report<'_>) -> Option<Tracks> {
    let score = expand::score(piece, library, report)?;
    let pace = pace::find(piece, library, &score, is_effect, report);
    cues::check(piece, &score, is_effect, report);
    report.is_sound().then_some(())?;
    let has_long_envelopes = score.instruments.iter().any(Instrument::is_long)
        || score.onsets().any(|onset| match onset.action {
            Action::Drum(drum) => library.drums[drum].frames() >= Envelope::MAX_CELLS,
            action => matches!(action, Action::Sweep(_)),
        });
    let acts_within_notes = score.onsets().any(|onset| match onset.action {
        Action::Drum(drum) => library.drums[drum].overlay,
        action => matches!(action, Action::Slide(_)) || onset.articulation < LEGATO,
    });
    // On a clock, a loop may take thousands of turns to repeat its frames, and a script holds them all.
    let needs = Needs { fine_ticks: has_long_envelopes || acts_within_notes, every_frame: is_effect && piece.loops() };
    let timeline = match pace {
        Some(pace) => Timeline::paced(pace.first),
        None => Timeline::new(piece, &score, tv, needs, report)?,
    };
    let intonation = Intonation::new(piece, library, &score, tv, report)?;

    let mut voices = Voices::new(library, &score.instruments, intonation, has_long_envelopes);
    let end = piece.end.map(|rows| Time::from(rows) * ROW);
    let [first, second] = Channel::BOTH.map(|channel| {
        let performer = Performer::new(&timeline, &mut voices, report);
        let (performance, cues) = performer.play(&score.lines[channel.index()], end)?;
        Some((track::track(performance, channel, report)?, cues))
    });
    let ((first, first_cues), (second, second_cues)) = first.zip(second)?;
    let (mut tracks, cues) = ([first, second], cues::merge(&[first_cues, second_cues], report)?);
    report.is_sound().then_some(())?;
    track::keep_idle_in_step(&mut tracks);
    voices.intonation.warn(report);
    let song = Song { rate: timeline.rate, envelopes: voices.envelopes.used_by(&mut tracks), tracks };
    Some(Tracks { song, cues, pace: pace.map(|pace| pace.input) })
}
