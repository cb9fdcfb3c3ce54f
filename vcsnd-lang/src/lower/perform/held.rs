//! What happens while a note sounds: slurs, slides, swells and an early release.

use super::Performer;
use crate::lower::report::Origin;
use crate::lower::track::Sound;
use crate::lower::voice::{Stage, Voice};
use crate::music::envelopes;
use crate::resolve::music::piece::FULL_VOLUME;
use std::ops::Range;
use vcsnd_core::ir::Tone;

#[derive(Clone, Copy)]
pub enum Inflection {
    /// With the pitch that the author named for it, if any.
    Tone(Tone, Option<i32>),
    Level(u8),
    Release,
}

impl Performer<'_, '_, '_> {
    /// Plays `inflections`, each at its tick, on the note that sounds.
    pub(super) fn hold(&mut self, mut inflections: Vec<(u64, Inflection)>, origin: Origin) -> Option<()> {
        self.report.spend(inflections.len())?;
        inflections.sort_by_key(|(tick, _)| *tick);
        for (tick, inflection) in inflections {
            self.play_segments_before(tick)?;
            match (inflection, self.state.voice) {
                (Inflection::Tone(tone, named), Some(voice)) => self.slur(Voice { tone, named, ..voice }, tick, origin),
                (Inflection::Level(level), Some(voice)) if voice.stage != Stage::Released => {
                    self.slur(Voice { level, ..voice }, tick, origin);
                }
                (Inflection::Release, _) => self.release(tick, origin),
                _ => {}
            }
        }
        Some(())
    }

    /// Changes the note that sounds to `voice`, while its envelope goes on.
    pub(super) fn slur(&mut self, voice: Voice, tick: u64, origin: Origin) {
        let (before, had_died) = (self.state, self.has_died(tick));
        (self.state.voice, self.state.tone) = (Some(voice), Some(voice.tone));
        if before.voice == Some(voice) || had_died && before.voice.is_some_and(|it| it.level == voice.level) {
            return;
        }
        self.state.envelope = self.voices.note(voice, origin, self.report);
        let envelope = self.state.envelope.map(|envelope| self.voices.envelopes.get(envelope));
        if had_died && self.has_died(tick) {
            return;
        }
        if self.state.envelope != before.envelope {
            // At another volume, or under an arpeggio at another pitch, the rest of it starts as a note of its own.
            let first_cell = self.timeline.frames_in(self.age(tick)).min(envelope.map_or(0, |it| it.loop_start));
            self.play_from(first_cell, tick, origin);
        } else if before.tone != self.state.tone && !envelope.is_some_and(|envelope| envelope.is_fixed()) {
            self.emit(Sound::Slur(voice.tone), tick, origin);
        }
    }

    /// Passes through the tones between, evenly, and arrives in the last tick.
    pub(super) fn slide(&mut self, from: Voice, to: Voice, ticks: Range<u64>) -> Option<Vec<(u64, Inflection)>> {
        let (start, end) = (from.tone.audf, to.tone.audf);
        let between: Vec<Tone> = match self.voices.scale(to.instrument) {
            _ if from.tone.audc == to.tone.audc => (1..start.abs_diff(end))
                .map(|by| Tone { audf: if start < end { start + by } else { start - by }, ..to.tone })
                .collect(),
            Some(scale) => scale.between(from.tone, to.tone),
            None => Vec::new(),
        };
        self.report.spend(between.len())?;
        let count = between.len() as u64 + 1;
        let time = |index: u64| ticks.start + index * (ticks.end - 1 - ticks.start) / count;
        let heard = (1..).zip(between).filter(|(index, _)| time(*index) < time(index + 1));
        let passing = heard.map(|(index, tone)| (time(index), Inflection::Tone(tone, None)));
        Some(passing.chain([(ticks.end - 1, Inflection::Tone(to.tone, to.named))]).collect())
    }

    /// Puts off each of `levels`, all due after the tick `start`, until the note's sustain starts or starts again.
    /// The attack then stays whole, a vibrato stays even, and one envelope serves each level.
    pub(super) fn swell(&mut self, levels: Vec<(u64, u8)>, start: u64, origin: Origin) -> Vec<(u64, Inflection)> {
        let loud = self.state.voice.map(|voice| Voice { level: FULL_VOLUME, ..voice });
        let envelope = loud.and_then(|voice| self.voices.note(voice, origin, self.report));
        let envelope = envelope.map(|envelope| self.voices.envelopes.get(envelope));
        let Some(envelope) = envelope.filter(|envelope| envelopes::end(envelope).is_none()) else {
            return Vec::new();
        };
        let (lead, period) = (envelope.loop_start, envelope.cells.len() - envelope.loop_start);
        let put_off = |tick: u64| {
            let frames =
                lead + self.timeline.frames_in(tick - self.since).saturating_sub(lead).next_multiple_of(period);
            (self.since + self.timeline.ticks_for(frames)).max(start + 1)
        };
        levels.into_iter().map(|(tick, level)| (put_off(tick), Inflection::Level(level))).collect()
    }
}
