//! Plays one channel's part of a score, and its loop until that repeats exactly, and notes what changes at which tick.

mod held;
mod onset;
mod pitch;

use super::cues::ChannelCues;
use super::report::{Origin, Report};
use super::score::{Line, Part, ROW, Time};
use super::timeline::Timeline;
use super::track::{Change, Ending, Performance, Sound};
use super::voice::{Voice, Voices};
use crate::music::envelopes;
use std::collections::HashMap;
use vcsnd_core::ir::{EnvelopeId, Tone};

/// All that earlier onsets leave for later ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct State {
    /// The last note, unless a drum or a cut followed it.
    voice: Option<Voice>,
    /// The tone of the last note, from which `@+1` counts.
    tone: Option<Tone>,
    /// It may be longer than a track's envelopes are, and is then played in segments.
    envelope: Option<EnvelopeId>,
    /// The length in ticks of the last sound, if that was an overlay drum.
    overlay: Option<u64>,
}

/// The segment of a long envelope that is to start next.
#[derive(Clone, Copy)]
struct NextSegment {
    tick: u64,
    first_cell: usize,
    origin: Origin,
}

pub struct Performer<'p, 'v, 'r> {
    timeline: &'p Timeline,
    voices: &'p mut Voices<'v>,
    report: &'p mut Report<'r>,
    state: State,
    /// The tick at which the envelope began.
    since: u64,
    next_segment: Option<NextSegment>,
    changes: Vec<Change>,
    cues: ChannelCues,
}

impl<'p, 'v, 'r> Performer<'p, 'v, 'r> {
    pub fn new(timeline: &'p Timeline, voices: &'p mut Voices<'v>, report: &'p mut Report<'r>) -> Self {
        Performer {
            timeline,
            voices,
            report,
            state: State::default(),
            since: 0,
            next_segment: None,
            changes: Vec::new(),
            cues: ChannelCues::default(),
        }
    }

    /// `end` is the time at which the song is cut off.
    pub fn play(mut self, line: &Line<'_>, end: Option<Time>) -> Option<(Performance, ChannelCues)> {
        self.part(&line.intro, 0)?;
        let mut time = line.intro.length;
        let ending = match (&line.looped, end) {
            (Some(looped), None) => self.repeat(looped, time)?,
            (looped, end) => {
                let end = end.unwrap_or(time);
                // A note at the very end counts too, since an overlay drum may bring it forward.
                while let Some(looped) = looped.as_ref().filter(|_| time <= end) {
                    self.part(looped, time)?;
                    time += looped.length;
                }
                let tick = self.timeline.tick(end).max(1);
                self.changes.retain(|change| change.tick < tick);
                self.cues.list.retain(|(at, _)| *at < tick);
                Ending::At(tick)
            }
        };
        Some((Performance { changes: self.changes, ending }, self.cues))
    }

    /// Plays the loop until a turn starts just as an earlier one did.
    fn repeat(&mut self, looped: &Part<'_>, mut time: Time) -> Option<Ending> {
        let intro = self.changes.len();
        let mut turns = HashMap::new();
        loop {
            let tick = self.timeline.tick(time);
            let phases = [time.saturating_sub(ROW), time].map(|time| self.timeline.phase(time));
            let next_segment = self.next_segment.map(|next| (next.tick - tick, next.first_cell));
            let key = (self.state, self.age(tick), phases, next_segment, self.has_room_before(tick));
            if let Some((start, first_cue, then)) = turns.insert(key, (self.changes.len(), self.cues.list.len(), tick))
            {
                self.cues.repeat = Some((first_cue, tick - then));
                return Some(Ending::Loop { intro, start, ticks: tick - then });
            }
            self.part(looped, time)?;
            time += looped.length;
        }
    }

    fn part(&mut self, part: &Part<'_>, start: Time) -> Option<()> {
        self.report.spend(4 + part.onsets.len() + part.cues.len() + (part.length / ROW / 8) as usize)?;
        let ticks = part.extents().enumerate().map(|(index, (_, end))| self.onset(part, start, index, end));
        let ticks: Vec<u64> = ticks.collect::<Option<_>>()?;
        for cue in &part.cues {
            let tick = cue.onset.map_or_else(|| self.timeline.tick(start + cue.at), |onset| ticks[onset]);
            self.cues.list.push((tick, cue.value));
        }
        self.play_segments_before(self.timeline.tick(start + part.length))?;
        self.report.is_sound().then_some(())
    }

    /// The ticks since the envelope began, as far as they make a difference. A tick never takes less than a frame.
    fn age(&self, tick: u64) -> u64 {
        (tick - self.since).min(self.voices.longest as u64 + 1)
    }

    /// Whether the tick before this one is free for a change.
    fn has_room_before(&self, tick: u64) -> bool {
        tick > self.changes.last().map_or(0, |last| last.tick + 1)
    }

    /// Whether nothing more would be heard from `tick` on.
    fn has_died(&self, tick: u64) -> bool {
        let is_over = |envelope| {
            envelopes::end(self.voices.envelopes.get(envelope)).is_some_and(|end| end as u64 <= tick - self.since)
        };
        self.next_segment.is_none() && self.state.envelope.is_none_or(is_over)
    }

    /// Adds a change, or merges it into one on the same tick.
    fn emit(&mut self, sound: Sound, tick: u64, origin: Origin) {
        let sound = match (self.changes.pop_if(|last| last.tick == tick).map(|last| last.sound), sound) {
            (Some(Sound::Note(envelope, _)), Sound::Slur(tone)) => Sound::Note(envelope, tone),
            (Some(Sound::Rest), Sound::Slur(_)) => Sound::Rest,
            _ => sound,
        };
        let error = |voice: Voice| {
            let pitch = self.voices.intonation.tuning.pitch(voice.tone)?;
            Some((pitch - f64::from(voice.named?)).round() as i16)
        };
        let cents = self.state.voice.filter(|_| sound != Sound::Rest).and_then(error);
        self.changes.push(Change { sound, cents, ..Change::new(tick, origin.span) });
    }

    /// Plays the state's envelope from one of its cells on.
    fn play_from(&mut self, first_cell: usize, tick: u64, origin: Origin) {
        let segment = self.state.envelope.map(|whole| self.voices.segment(whole, first_cell)).unwrap_or_default();
        self.next_segment = segment.next.map(|(frames, first_cell)| NextSegment {
            tick: tick + self.timeline.ticks_for(frames),
            first_cell,
            origin,
        });
        let sound = segment.envelope.map_or(Sound::Rest, |envelope| {
            let is_fixed = self.voices.envelopes.get(envelope).is_fixed();
            Sound::Note(envelope, self.state.tone.filter(|_| !is_fixed).unwrap_or_default())
        });
        self.emit(sound, tick, origin);
    }

    fn play_segments_before(&mut self, tick: u64) -> Option<()> {
        while let Some(next) = self.next_segment.filter(|next| next.tick < tick) {
            self.report.spend(1)?;
            self.play_from(next.first_cell, next.tick, next.origin);
        }
        Some(())
    }

    fn start(&mut self, voice: Option<Voice>, envelope: Option<EnvelopeId>, tick: u64, origin: Origin) {
        let is_needless = envelope.is_none() && self.has_died(tick);
        self.state = State { voice, tone: voice.map(|voice| voice.tone).or(self.state.tone), envelope, overlay: None };
        self.since = tick;
        if !is_needless {
            self.play_from(0, tick, origin);
        }
    }

    fn sound(&mut self, voice: Voice, tick: u64, origin: Origin) {
        let envelope = self.voices.note(voice, origin, self.report);
        self.start(Some(voice), envelope, tick, origin);
    }
}
