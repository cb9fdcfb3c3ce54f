//! The envelopes that instruments and drums give.

use super::intonation::Intonation;
use super::report::{Origin, Report};
use crate::music::envelopes::{Envelopes, SILENCE, minimal};
use crate::resolve::music::piece::{Curve, Library};
use std::collections::BTreeMap;
use std::collections::HashMap;
use vcsnd_core::ir::{Cell, Envelope, EnvelopeId, Pitch, Tone};
use vcsnd_core::{Diagnostic, Lint};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    Held,
    /// Held, with an overlay drum in place of the attack.
    AfterDrum,
    Released,
}

/// A note of an instrument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Voice {
    pub instrument: usize,
    pub tone: Tone,
    /// The pitch that the author named, in cents.
    pub named: Option<i32>,
    pub stage: Stage,
}

pub struct Voices<'v> {
    pub library: &'v Library,
    pub intonation: Intonation,
    pub envelopes: Envelopes,
    notes: HashMap<Voice, Option<EnvelopeId>>,
    drums: BTreeMap<usize, Option<EnvelopeId>>,
    tails: HashMap<(EnvelopeId, usize), Option<EnvelopeId>>,
}

/// The offset that leads from the note's tone to this one, if an envelope can hold it.
fn offset(note: Tone, tone: Tone) -> Option<i8> {
    let offset = (tone.audf.wrapping_sub(note.audf).wrapping_add(8) & 31).cast_signed() - 8;
    (tone.audc == note.audc && offset < 8).then_some(offset)
}

impl<'v> Voices<'v> {
    pub fn new(library: &'v Library, intonation: Intonation) -> Self {
        Voices {
            library,
            intonation,
            envelopes: Envelopes::default(),
            notes: HashMap::new(),
            drums: BTreeMap::new(),
            tails: HashMap::new(),
        }
    }

    /// `None` if it is silent, here and below.
    fn add(&mut self, name: String, cells: Vec<Cell>, loop_start: usize) -> Option<EnvelopeId> {
        let is_audible = cells.iter().any(|cell| cell.volume > 0);
        let envelope = Envelope { name, origin: None, cells, loop_start };
        is_audible.then(|| self.envelopes.add(minimal(envelope)))
    }

    pub fn drum(&mut self, number: usize) -> Option<EnvelopeId> {
        if !self.drums.contains_key(&number) {
            let drum = &self.library.drums[number];
            let cells = [&drum.cells[..], &[SILENCE]].concat();
            let envelope = self.add(drum.name.clone(), cells, drum.cells.len());
            self.drums.insert(number, envelope);
        }
        self.drums[&number]
    }

    /// An envelope without what it plays in its first `frames`, as far as that comes before its loop.
    pub fn tail(&mut self, whole: EnvelopeId, frames: usize) -> Option<EnvelopeId> {
        let envelope = self.envelopes.get(whole);
        let skipped = frames.min(envelope.loop_start);
        if !self.tails.contains_key(&(whole, skipped)) {
            let (name, cells) = (envelope.name.clone(), envelope.cells[skipped..].to_vec());
            let tail = self.add(name, cells, envelope.loop_start - skipped);
            self.tails.insert((whole, skipped), tail);
        }
        self.tails[&(whole, skipped)]
    }

    pub fn note(&mut self, voice: Voice, origin: Origin, report: &mut Report<'_>) -> Option<EnvelopeId> {
        if !self.notes.contains_key(&voice) {
            let envelope = self.shape(voice, origin, report);
            self.notes.insert(voice, envelope);
        }
        self.notes[&voice]
    }

    fn arpeggio(&mut self, voice: Voice, semitones: i8, origin: Origin) -> Tone {
        let scale = self.library.instruments[voice.instrument].scale.as_ref();
        let Some(scale) = scale.filter(|_| semitones != 0) else {
            return voice.tone;
        };
        let (cents, tuning) = (100 * i32::from(semitones), self.intonation.tuning);
        match (voice.named, tuning.pitch(voice.tone)) {
            (Some(named), _) => self.intonation.tone((voice.instrument, named + cents), scale, origin).0,
            (None, Some(pitch)) => scale.nearest(pitch + f64::from(cents), tuning).0,
            (None, None) => voice.tone,
        }
    }

    fn shape(&mut self, voice: Voice, origin: Origin, report: &mut Report<'_>) -> Option<EnvelopeId> {
        let instrument = &self.library.instruments[voice.instrument];
        let value = |curve: &Curve, frame: usize| match voice.stage {
            Stage::Held => curve.held(frame),
            Stage::AfterDrum => curve.held(frame + curve.after_drum),
            Stage::Released => curve.released(frame),
        };
        let (frames, mut loop_start) = match voice.stage {
            Stage::Released => (instrument.volume.release.len(), None),
            _ => (instrument.lead + instrument.period, Some(instrument.lead)),
        };
        report.spend(frames / 4)?;

        let mut sounds = Vec::new();
        for frame in 0..frames {
            let Ok(volume) = u8::try_from(value(&instrument.volume, frame)) else {
                loop_start = None;
                break;
            };
            if volume == 0 {
                sounds.push((voice.tone, 0));
                continue;
            }
            let tone = self.arpeggio(voice, value(&instrument.arpeggio, frame), origin);
            let bend = value(&instrument.pitch, frame) + value(&instrument.vibrato, frame);
            let wanted = tone.audf.cast_signed() + bend;
            let audf = if instrument.wrap { wanted & 31 } else { wanted.clamp(0, 31) };
            if audf != wanted && !instrument.wrap {
                report.step(origin, Lint::PitchLimit, |span| {
                    let message = format!("`{}` bends this note to AUDF {wanted}", instrument.name);
                    Diagnostic::warning(Lint::PitchLimit, span, message)
                        .note(format!("it stops at AUDF {audf}"))
                        .help("bend less, or give the instrument `wrap`")
                });
            }
            let audf = audf.cast_unsigned();
            sounds.push((Tone { audf, ..tone }, volume));
        }
        let loop_start = loop_start.unwrap_or_else(|| {
            sounds.push((voice.tone, 0));
            sounds.len() - 1
        });

        let is_near = sounds.iter().all(|(tone, _)| offset(voice.tone, *tone).is_some());
        let cells = sounds.iter().map(|&(tone, volume)| {
            let near = offset(voice.tone, tone).filter(|_| is_near);
            let pitch = near.map_or(Pitch::Fixed(tone), Pitch::Offset);
            Cell { pitch, volume }
        });
        let suffix = match voice.stage {
            Stage::Held => "",
            Stage::AfterDrum => "_sustain",
            Stage::Released => "_release",
        };
        self.add(format!("{}{suffix}", instrument.name), cells.collect::<Vec<_>>(), loop_start)
    }
}
