//! Finds a note's tone, and changes it while the note sounds.

use super::{OLD, Performer};
use crate::lower::report::Origin;
use crate::lower::track::Sound;
use crate::lower::voice::{Stage, Voice};
use crate::resolve::music::piece::Pitch;
use std::ops::Range;
use vcsnd_core::ir::{Rate, Tone};
use vcsnd_core::{Diagnostic, Lint};

impl Performer<'_, '_, '_> {
    pub(super) fn voice(&mut self, pitch: Pitch, number: usize, stage: Stage, origin: Origin) -> Option<Voice> {
        let instrument = &self.voices.library.instruments[number];
        let mut named = None;
        let tone = match pitch {
            Pitch::Tone(tone) => tone,
            Pitch::Divider(audf) => Tone { audc: instrument.first_wave, audf },
            Pitch::Relative(steps) => self.moved(steps, origin)?,
            Pitch::Named(cents) => {
                let Some(scale) = &instrument.scale else {
                    let message = format!("`{}` has no waveform with a pitch", instrument.name);
                    let help = "give it a raw AUDF such as `@8`, or one of the waveforms 1, 4, 6, 7, 12, 14 and 15";
                    return self.report.stop(Diagnostic::error(origin.span, message).help(help));
                };
                let cents = *named.insert(cents + self.voices.intonation.shift);
                self.voices.intonation.tone((number, cents), scale, origin).0
            }
        };
        Some(Voice { instrument: number, tone, named, stage })
    }

    fn moved(&mut self, steps: i8, origin: Origin) -> Option<Tone> {
        let Some(tone) = self.state.tone else {
            let error = Diagnostic::error(origin.span, "no note comes before this change of AUDF");
            return self.report.stop(error.help("start from a note, or from a raw AUDF such as `@17`"));
        };
        let wanted = tone.audf.cast_signed() + steps;
        let audf = wanted.clamp(0, 31);
        if audf != wanted {
            self.report.step(origin, Lint::PitchLimit, |span| {
                let message = format!("this slide passes AUDF {audf}, on its way to {wanted}");
                Diagnostic::warning(Lint::PitchLimit, span, message)
                    .note(format!("it stops at AUDF {audf}"))
                    .help("slide less")
            });
        }
        let audf = audf.cast_unsigned();
        Some(Tone { audf, ..tone })
    }

    pub(super) fn slur(&mut self, voice: Voice, tick: u64, rate: Rate, origin: Origin) {
        let before = self.state;
        (self.state.voice, self.state.tone) = (Some(voice), Some(voice.tone));
        if before.voice == Some(voice) || self.has_died(tick) {
            return;
        }
        self.state.envelope = self.voices.note(voice, origin, self.report);
        let is_fixed = |envelope| self.voices.envelopes.get(envelope).is_fixed();
        if self.state.envelope != before.envelope {
            // An arpeggio has other offsets at another pitch, so the rest of it starts as a note of its own.
            let frames = (tick - self.since).min(OLD) * 65_536 / (u64::from(rate.0) + 1);
            let tail = self.state.envelope.and_then(|whole| self.voices.tail(whole, frames as usize));
            self.emit(self.restart(tail), tick, origin);
        } else if before.tone != self.state.tone && !before.envelope.is_some_and(is_fixed) {
            self.emit(Sound::Slur(voice.tone), tick, origin);
        }
    }

    /// Passes through the tones between, evenly, and arrives in the last tick.
    pub(super) fn slide(&mut self, from: Voice, to: Voice, ticks: Range<u64>, rate: Rate, origin: Origin) {
        let (start, end) = (from.tone.audf, to.tone.audf);
        let scale = &self.voices.library.instruments[to.instrument].scale;
        let between: Vec<Tone> = match scale {
            _ if from.tone.audc == to.tone.audc => (1..start.abs_diff(end))
                .map(|by| if start < end { start + by } else { start - by })
                .map(|audf| Tone { audf, ..to.tone })
                .collect(),
            Some(scale) => scale.between(from.tone, to.tone),
            None => Vec::new(),
        };
        if self.report.spend(between.len()).is_none() {
            return;
        }
        let count = between.len() as u64 + 1;
        let time = |index: u64| ticks.start + index * (ticks.end - 1 - ticks.start) / count;
        for (index, tone) in (1..).zip(between) {
            if time(index) < time(index + 1) {
                let named = None;
                self.slur(Voice { tone, named, ..to }, time(index), rate, origin);
            }
        }
        self.slur(to, ticks.end - 1, rate, origin);
    }
}
