//! Reduces any number of parts to two lines: the melody, and the bass with drums between its notes.

use super::drums::Drum;
use super::file::Part;
use super::time::{Clock, QUARTER, Time};
use std::cmp::Reverse;

/// The volumes of the marks from `pp` to `ff`. A hand's small differences would cost an envelope each.
const MARKS: [u8; 6] = [3, 5, 8, 10, 13, 15];
/// In a single part, a leap down by more than an octave to below this key (G3) is to the left hand.
const LEFT_HAND: u8 = 55;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sound {
    Key(u8),
    Drum(Drum),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    pub start: Time,
    pub end: Time,
    pub sound: Sound,
    /// From 1 to 15.
    pub volume: u8,
    /// Its part's place among those that were chosen.
    pub part: usize,
}

impl Event {
    pub fn key(&self) -> Option<u8> {
        if let Sound::Key(key) = self.sound { Some(key) } else { None }
    }
}

/// Every note of the parts, quantised, in order of time.
pub(super) fn events(parts: &[&Part], clock: &Clock) -> Vec<Event> {
    let loudest = parts.iter().flat_map(|part| &part.notes).map(|note| note.loudness).max().unwrap_or(1);
    let mut events = Vec::new();
    for (number, part) in parts.iter().enumerate() {
        events.extend(part.notes.iter().enumerate().map(|(at, note)| {
            let volume = ((30 * note.loudness + loudest) / (2 * loudest)).max(1) as u8;
            let mark = MARKS.into_iter().min_by_key(|mark| mark.abs_diff(volume)).filter(|_| clock.is_played);
            let (start, end) = (clock.start(note.start), clock.other(note.end));
            let sound = if part.is_drums() { Sound::Drum(Drum::of(note.key)) } else { Sound::Key(note.key) };
            // A grace note that falls on its main note gives way to it.
            let mut later = part.notes[at + 1..].iter().take(8);
            let is_swallowed =
                later.any(|next| next.start >= note.end.max(note.start + 1) && clock.start(next.start) == start);
            let end = match end > start {
                _ if part.is_drums() => start + QUARTER / 4,
                _ if is_swallowed => start,
                true => end,
                false => start + QUARTER / 4,
            };
            Event { start, end, sound, volume: mark.unwrap_or(volume), part: number }
        }));
    }
    events.sort_by_key(|event| event.start);
    events
}

/// What each channel plays. No two of a channel's events overlap.
pub(super) fn channels(events: &[Event]) -> [Vec<Event>; 2] {
    let (notes, drums): (Vec<Event>, Vec<Event>) =
        events.iter().filter(|event| event.end > event.start).partition(|event| event.key().is_some());
    let lowest_part = lowest_part(&notes);
    let overlaps = notes.array_windows().filter(|[one, other]| one.start == other.start).count();
    let has_two_hands = lowest_part.is_none() && 10 * overlaps > notes.len();
    let may_be_melody = |note: &Event, last: Option<&Event>| {
        let is_leap = |key: u8| key < LEFT_HAND && last.and_then(Event::key).is_some_and(|last| last > key + 12);
        Some(note.part) != lowest_part && !(has_two_hands && note.key().is_some_and(is_leap))
    };
    let (melody, others) = outer_line(&notes, |note| note.key(), may_be_melody);
    let (bass, _) = outer_line(&others, |note| Reverse(note.key()), |_, _| true);
    [melody, with_drums(&bass, &drums)]
}

/// Of several parts, the one whose notes are lowest on average.
fn lowest_part(notes: &[Event]) -> Option<usize> {
    let mut sums = std::collections::BTreeMap::new();
    for note in notes {
        let (sum, count) = sums.entry(note.part).or_insert((0, 0));
        (*sum, *count) = (*sum + usize::from(note.key().unwrap_or(0)), *count + 1);
    }
    let lowest = sums.iter().rev().min_by_key(|(_, (sum, count))| 16 * sum / count);
    lowest.map(|(part, _)| *part).filter(|_| sums.len() > 1)
}

/// The line of the notes that `rank` highest, and the notes that are left.
fn outer_line<R: Ord>(
    notes: &[Event],
    rank: impl Fn(&Event) -> R,
    may_join: impl Fn(&Event, Option<&Event>) -> bool,
) -> (Vec<Event>, Vec<Event>) {
    let (mut line, mut others): (Vec<Event>, Vec<Event>) = (Vec::new(), Vec::new());
    for chord in notes.chunk_by(|one, other| one.start == other.start) {
        // A note that is held hides the inner ones, unless it only lingers a little, as in legato playing.
        let is_hidden = |note: &Event, held: &Event| {
            let overlap = held.end.saturating_sub(note.start);
            rank(note) < rank(held) && 2 * overlap > (note.end - note.start).min(held.end - held.start).min(QUARTER)
        };
        let last = line.last();
        let open = chord
            .iter()
            .enumerate()
            .filter(|(_, note)| may_join(note, last) && !last.is_some_and(|held| is_hidden(note, held)));
        let best = open.max_by_key(|(_, note)| (rank(note), note.end)).map(|(at, _)| at);
        others.extend(chord.iter().enumerate().filter(|(at, _)| Some(*at) != best).map(|(_, note)| note));
        best.into_iter().for_each(|at| follow(&mut line, chord[at]));
    }
    (line, others)
}

/// Adds an event to a line, and cuts off the one before it.
fn follow(line: &mut Vec<Event>, event: Event) {
    if let Some(last) = line.last_mut() {
        last.end = last.end.min(event.start);
    }
    line.push(event);
}

/// Every bass note starts on time. A drum may cut one off once it has been heard.
fn with_drums(bass: &[Event], drums: &[Event]) -> Vec<Event> {
    let mut events = [bass, drums].concat();
    events.sort_by_key(|event| (event.start, if let Sound::Drum(drum) = event.sound { Some(drum) } else { None }));
    events.dedup_by_key(|event| event.start);
    let mut line: Vec<Event> = Vec::new();
    for event in events {
        let held = line.last().filter(|last| last.key().is_some() && last.end > event.start);
        let is_early = |held: &Event| match event.sound {
            Sound::Drum(drum) => event.start - held.start < if drum < Drum::Hat { QUARTER / 4 } else { QUARTER / 2 },
            Sound::Key(_) => false,
        };
        if !held.is_some_and(is_early) {
            follow(&mut line, event);
        }
    }
    line
}
