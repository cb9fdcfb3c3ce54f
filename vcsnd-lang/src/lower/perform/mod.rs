//! Plays one channel's steps, and its loop until that repeats exactly, and notes what changes at which tick.

mod pitch;

use super::expand::{Line, Part, Step};
use super::report::{Origin, Report};
use super::timeline::Timeline;
use super::track::{Change, Ending, Performance, Sound};
use super::voice::{Stage, Voice, Voices};
use crate::music::envelopes;
use crate::resolve::music::piece::{Action, Pitch};
use std::collections::HashMap;
use vcsnd_core::ir::{Envelope, EnvelopeId, Tone};
use vcsnd_core::{Channel, Diagnostic};

/// Past this many ticks, it makes no difference how long ago an envelope began.
const OLD: u64 = Envelope::MAX_CELLS as u64 + 1;

/// All that earlier steps leave for later ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct State {
    /// The last note, unless a drum or a cut followed it.
    voice: Option<Voice>,
    /// The tone of the last note, from which `@+1` counts.
    tone: Option<Tone>,
    envelope: Option<EnvelopeId>,
    /// The length in ticks of the last sound, if that was an overlay drum.
    overlay: Option<u64>,
}

pub struct Performer<'p, 'v, 'r> {
    channel: Channel,
    timeline: &'p Timeline,
    voices: &'p mut Voices<'v>,
    report: &'p mut Report<'r>,
    state: State,
    /// The tick at which the envelope began.
    since: u64,
    changes: Vec<Change>,
}

impl<'p, 'v, 'r> Performer<'p, 'v, 'r> {
    pub fn new(
        channel: Channel,
        timeline: &'p Timeline,
        voices: &'p mut Voices<'v>,
        report: &'p mut Report<'r>,
    ) -> Self {
        Performer { channel, timeline, voices, report, state: State::default(), since: 0, changes: Vec::new() }
    }

    /// `end` is the row at which the song is cut off.
    pub fn play(mut self, line: &Line<'_>, end: Option<u32>) -> Option<Performance> {
        self.part(&line.intro, 0)?;
        let row = u64::from(line.intro.rows);
        let ending = match (&line.looped, end.map(u64::from)) {
            (Some(looped), None) => self.repeat(looped, row)?,
            (looped, end) => {
                let end = end.unwrap_or(row);
                if let Some(looped) = looped {
                    // The row after the last counts too, since an overlay drum may bring its note forward.
                    for row in (row..=end).step_by(looped.rows as usize) {
                        self.part(looped, row)?;
                    }
                }
                let tick = self.timeline.tick(end);
                self.changes.retain(|change| change.tick < tick);
                Ending::At(tick)
            }
        };
        Some(Performance { changes: self.changes, ending })
    }

    /// Plays the loop until a turn starts just as an earlier one did.
    fn repeat(&mut self, looped: &Part<'_>, mut row: u64) -> Option<Ending> {
        let intro = self.changes.len();
        let mut turns = HashMap::new();
        loop {
            let tick = self.timeline.tick(row);
            let age = (tick - self.since).min(OLD);
            let phases = [row.saturating_sub(1), row].map(|row| self.timeline.phase(row));
            let key = (self.state, age, phases);
            if let Some((start, then)) = turns.insert(key, (self.changes.len(), tick)) {
                let ticks = tick - then;
                return Some(Ending::Loop { intro, start, ticks });
            }
            self.part(looped, row)?;
            row += u64::from(looped.rows);
        }
    }

    fn part(&mut self, part: &Part<'_>, first_row: u64) -> Option<()> {
        self.report.spend(4 + part.steps.len() + part.rows as usize / 8)?;
        let start = self.changes.len();
        for step in &part.steps {
            self.step(step, first_row + u64::from(step.row));
        }
        if self.channel == Channel::Zero {
            for row in first_row.max(1)..first_row + u64::from(part.rows) {
                let rate = self.timeline.rate(row);
                if rate != self.timeline.rate(row - 1) {
                    let change = Change::new(self.timeline.tick(row), self.report.song());
                    self.changes.push(Change { rate: Some(rate), ..change });
                }
            }
            let mut changes = self.changes.split_off(start);
            changes.sort_by_key(|change| change.tick);
            changes.dedup_by(|tempo, sound| {
                sound.rate = sound.rate.or(tempo.rate.filter(|_| tempo.tick == sound.tick));
                tempo.tick == sound.tick
            });
            self.changes.append(&mut changes);
        }
        self.report.is_sound().then_some(())
    }

    fn step(&mut self, step: &Step, row: u64) {
        let tick = self.timeline.tick(row);
        let (rate, origin) = (self.timeline.rate(row), step.origin);
        match (step.action, self.state.voice) {
            (Action::Slur(pitch), Some(voice)) => {
                if let Some(voice) = self.voice(pitch, voice.instrument, voice.stage, origin) {
                    self.slur(voice, tick, rate, origin);
                }
            }
            (Action::Slide(pitch), Some(from)) => {
                if let Some(to) = self.voice(pitch, from.instrument, from.stage, origin) {
                    let end = self.timeline.tick(row + u64::from(step.rows));
                    self.slide(from, to, tick..end, rate, origin);
                }
            }
            (Action::Note(pitch) | Action::Slur(pitch) | Action::Slide(pitch), _) => {
                self.note(pitch, step, row);
            }
            (Action::Drum(number), _) => {
                let drum = &self.voices.library.drums[number];
                let ticks = (drum.cells.len() as u64 * (u64::from(rate.0) + 1)).div_ceil(65_536);
                let envelope = self.voices.drum(number);
                self.start(None, envelope, tick, origin);
                self.state.overlay = drum.overlay.then_some(ticks);
            }
            (Action::Rest, Some(voice)) if voice.stage != Stage::Released => {
                let stage = Stage::Released;
                self.sound(Voice { stage, ..voice }, tick, origin);
            }
            (Action::Cut, _) => self.start(None, None, tick, origin),
            (Action::Rest | Action::Tie, _) => {}
        }
    }

    fn note(&mut self, pitch: Pitch, step: &Step, row: u64) {
        let Some(instrument) = step.instrument else {
            let error = Diagnostic::error(step.origin.span, "this note has no instrument");
            let help = "put an instrument's name before it, as in `lead C5 E5`";
            if self.report.is_sound() {
                self.report.push(error.help(help));
            }
            return;
        };
        let (row_before, on_time) = (self.timeline.tick(row.saturating_sub(1)), self.timeline.tick(row));
        let (stage, tick) = match self.state.overlay.map(|ticks| self.since + ticks) {
            Some(end) if row_before < end && end <= on_time => (Stage::AfterDrum, end),
            _ => (Stage::Held, on_time),
        };
        if let Some(voice) = self.voice(pitch, instrument, stage, step.origin) {
            self.sound(voice, tick, step.origin);
        }
    }

    /// Whether nothing more would be heard from `tick` on. A tick never takes less than a frame.
    fn has_died(&self, tick: u64) -> bool {
        self.state.envelope.is_none_or(|envelope| {
            let end = envelopes::end(self.voices.envelopes.get(envelope));
            end.is_some_and(|end| end as u64 <= tick - self.since)
        })
    }

    fn emit(&mut self, sound: Sound, tick: u64, origin: Origin) {
        let error = |voice: Voice| {
            let pitch = self.voices.intonation.tuning.pitch(voice.tone)?;
            Some((pitch - f64::from(voice.named?)).round() as i16)
        };
        self.changes.push(Change {
            sound,
            cents: self.state.voice.filter(|_| sound != Sound::Rest).and_then(error),
            ..Change::new(tick, origin.span)
        });
    }

    fn restart(&self, envelope: Option<EnvelopeId>) -> Sound {
        let Some(envelope) = envelope else {
            return Sound::Rest;
        };
        let is_fixed = self.voices.envelopes.get(envelope).is_fixed();
        Sound::Note(envelope, self.state.tone.filter(|_| !is_fixed).unwrap_or_default())
    }

    fn start(&mut self, voice: Option<Voice>, envelope: Option<EnvelopeId>, tick: u64, origin: Origin) {
        let is_needless = envelope.is_none() && self.has_died(tick);
        self.state = State { voice, tone: voice.map(|voice| voice.tone).or(self.state.tone), envelope, overlay: None };
        self.since = tick;
        if !is_needless {
            self.emit(self.restart(envelope), tick, origin);
        }
    }

    fn sound(&mut self, voice: Voice, tick: u64, origin: Origin) {
        let envelope = self.voices.note(voice, origin, self.report);
        self.start(Some(voice), envelope, tick, origin);
    }
}
