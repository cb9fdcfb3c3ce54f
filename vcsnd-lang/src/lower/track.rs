//! Turns a channel's changes into the events of a track.

use super::report::Report;
use crate::music::cycle::shorten;
use vcsnd_core::ir::{EnvelopeId, Event, Ticks, Tone, Track};
use vcsnd_core::{Channel, Diagnostic, Span};

#[derive(Clone, Copy, PartialEq)]
pub enum Sound {
    Note(EnvelopeId, Tone),
    Slur(Tone),
    Rest,
    Unchanged,
}

#[derive(Clone, Copy)]
pub struct Change {
    pub tick: u64,
    pub sound: Sound,
    pub span: Span,
    pub cents: Option<i16>,
}

impl Change {
    pub fn new(tick: u64, span: Span) -> Change {
        Change { tick, sound: Sound::Unchanged, span, cents: None }
    }
}

pub enum Ending {
    At(u64),
    /// The changes from `start` on come again every `ticks`. The first `intro` were written before the loop.
    Loop {
        intro: usize,
        start: usize,
        ticks: u64,
    },
}

pub struct Performance {
    /// In order, and no two on one tick.
    pub changes: Vec<Change>,
    pub ending: Ending,
}

const LONGEST: u64 = u8::MAX as u64;

/// Each change with the ticks for which it lasts, and the start of the loop.
fn lengths(performance: Performance, song: Span) -> (Vec<(Change, u64)>, Option<usize>) {
    let Performance { mut changes, ending } = performance;
    let starts_late = changes.first().is_none_or(|first| first.tick > 0);
    if starts_late {
        changes.insert(0, Change { sound: Sound::Rest, ..Change::new(0, song) });
    }
    let last = changes[changes.len() - 1];
    let (end, mut looped) = match ending {
        Ending::At(tick) => (tick, None),
        Ending::Loop { intro, start, ticks } => {
            let [intro, start] = [intro, start].map(|index| index + usize::from(starts_late));
            match changes.get(start) {
                Some(first) => (first.tick + ticks, Some((intro, start))),
                // Nothing changes any more.
                None => {
                    if last.sound != Sound::Rest {
                        changes.push(Change::new(last.tick + LONGEST, last.span));
                    }
                    let start = changes.len() - 1;
                    (changes[start].tick + LONGEST, Some((start, start)))
                }
            }
        }
    };
    let mut timed: Vec<_> = changes
        .iter()
        .enumerate()
        .map(|(number, change)| (*change, changes.get(number + 1).map_or(end, |next| next.tick) - change.tick))
        .collect();
    if let Some((intro, start)) = &mut looped {
        *start =
            shorten(&mut timed, *start, *intro, |(a, a_ticks), (b, b_ticks)| (a.sound, a_ticks) == (b.sound, b_ticks));
    }
    (timed, looped.map(|(_, start)| start))
}

pub fn track(performance: Performance, channel: Channel, report: &mut Report<'_>) -> Option<Track> {
    let (timed, loop_start) = lengths(performance, report.song());
    let mut track = Track { events: Vec::new(), loop_start: None, spans: Vec::new(), cents: Vec::new() };
    for (index, &(change, mut left)) in timed.iter().enumerate() {
        if loop_start == Some(index) {
            track.loop_start = Some(track.events.len());
        }
        let mut sound = change.sound;
        while let Some(ticks) = Ticks::new(left.min(LONGEST) as u8) {
            if track.events.len() >= Track::MAX_EVENTS {
                let message = format!(
                    "channel {} has more than the limit of {} notes and rests",
                    channel.index(),
                    Track::MAX_EVENTS
                );
                let help = "use `loop { }` for music that repeats, or split the song";
                return report.stop(Diagnostic::error(report.song(), message).help(help));
            }
            track.events.push(match std::mem::replace(&mut sound, Sound::Unchanged) {
                Sound::Note(envelope, tone) => Event::Note { envelope, tone, ticks },
                Sound::Slur(tone) => Event::Slur { tone, ticks },
                Sound::Rest => Event::Rest { ticks },
                Sound::Unchanged => Event::Hold { ticks },
            });
            left -= u64::from(ticks.get());
        }
        track.spans.resize(track.events.len(), change.span);
        track.cents.resize(track.events.len(), change.cents);
    }
    report.spend(track.events.len())?;
    Some(track)
}

/// Makes the loop of a channel that has nothing more to do divide the other's. It would otherwise drift, and bring a worst
/// frame that every game must budget for, though it comes only after hundreds of turns.
pub fn keep_idle_in_step(tracks: &mut [Track; 2]) {
    for idle in 0..2 {
        let other = &tracks[1 - idle];
        let (Some(start), Some(other_start)) = (tracks[idle].loop_start, other.loop_start) else { return };
        let turn = Event::total_ticks(&other.events[other_start..]);
        if let [Event::Rest { ticks } | Event::Hold { ticks }] = &mut tracks[idle].events[start..] {
            *ticks = Ticks::MAX;
            while !turn.is_multiple_of(ticks.get().into())
                && let Some(fewer) = Ticks::new(ticks.get() - 1)
            {
                *ticks = fewer;
            }
        }
    }
}
