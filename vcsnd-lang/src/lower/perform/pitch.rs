//! Finds a note's tone.

use super::Performer;
use crate::lower::report::Origin;
use crate::lower::voice::Voice;
use crate::resolve::music::piece::Pitch;
use vcsnd_core::ir::Tone;
use vcsnd_core::{Diagnostic, Lint};

impl Performer<'_, '_, '_> {
    /// `voice` at another pitch. `None` if an error was reported.
    pub(super) fn tuned(&mut self, pitch: Pitch, voice: Voice, origin: Origin) -> Option<Voice> {
        let instrument = &self.voices.instruments[voice.instrument];
        let mut named = None;
        let tone = match pitch {
            Pitch::Tone(tone) => tone,
            Pitch::Divider(audf) => Tone { audc: self.voices.library.waves[instrument.waves].first, audf },
            Pitch::Relative(steps) => self.moved(steps, origin)?,
            Pitch::Named(cents) => {
                let cents = *named.insert(cents + self.voices.intonation.shift);
                self.voices.intonation.tone(instrument, cents, origin).or_else(|| {
                    let message = format!("`{}` has no waveform with a pitch", instrument.name);
                    let help = "give it a raw AUDF such as `@8`, or one of the waveforms 1, 4, 6, 7, 12, 14 and 15";
                    self.report.stop(Diagnostic::error(origin.span, message).help(help))
                })?
            }
        };
        Some(Voice { tone, named, ..voice })
    }

    fn moved(&mut self, steps: i8, origin: Origin) -> Option<Tone> {
        let Some(tone) = self.state.tone else {
            let error = Diagnostic::error(origin.span, "no note comes before this change of AUDF");
            return self.report.stop(error.help("start from a note, or from a raw AUDF such as `@17`"));
        };
        let wanted = tone.audf.cast_signed() + steps;
        let audf = wanted.clamp(0, 31);
        if audf != wanted {
            self.report.warn(origin, Lint::PitchLimit, |span| {
                let message = format!("this slide passes AUDF {audf}, on its way to {wanted}");
                Diagnostic::warning(Lint::PitchLimit, span, message)
                    .note(format!("it stops at AUDF {audf}"))
                    .help("slide less")
            });
        }
        Some(Tone { audf: audf.cast_unsigned(), ..tone })
    }
}
