//! Finds where a sound ends or starts to repeat.

use vcsnd_core::ir::{Event, Rate, Song, Track};
use vcsnd_core::vm::SongState;
use vcsnd_core::{Channel, Model};

/// How far an end or a loop is looked for: an hour, at 60 frames a second.
const SEARCHED_FRAMES: u32 = 216_000;

/// The natural length of a [`Performance`](crate::Performance), in frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Length {
    /// The last of these frames is the silent one in which the last sound stops.
    Ends(u32),
    /// By then each sound has ended, or has played its loop once.
    Loops(u32),
    /// Some sound neither ends nor repeats within 216,000 frames, which is about an hour.
    Endless,
}

impl Length {
    /// `None` if it is endless.
    pub fn frames(self) -> Option<u32> {
        match self {
            Length::Ends(frames) | Length::Loops(frames) => Some(frames),
            Length::Endless => None,
        }
    }

    pub(crate) fn after(self, start: u32) -> Length {
        match self {
            Length::Ends(frames) => Length::Ends(frames.saturating_add(start)),
            Length::Loops(frames) => Length::Loops(frames.saturating_add(start)),
            Length::Endless => Length::Endless,
        }
    }

    /// The length of two sounds that play together.
    pub(crate) fn with(self, other: Length) -> Length {
        match (self, other, self.frames().zip(other.frames())) {
            (_, _, None) => Length::Endless,
            (Length::Ends(_), Length::Ends(_), Some((one, another))) => Length::Ends(one.max(another)),
            (_, _, Some((one, another))) => Length::Loops(one.max(another)),
        }
    }
}

/// The ticks of one pass. A track whose loop only waits counts up to its last note, however long it waits.
fn busy_ticks(track: &Track) -> u32 {
    let waits = |event: &Event| matches!(event, Event::Hold { .. } | Event::Rest { .. });
    let busy = match track.loop_start {
        Some(start) if track.events[start..].iter().all(waits) => {
            let last = track.events.iter().rposition(|event| !waits(event));
            &track.events[..last.unwrap_or(0)]
        }
        _ => &track.events[..],
    };
    Event::total_ticks(busy)
}

/// A song's clock may take many loops to repeat, so this stops where the longer track goes back.
pub fn of_song(song: &Song) -> Length {
    let mut once = song.clone();
    if let Some(longer) = once.tracks.iter_mut().max_by_key(|track| busy_ticks(track)) {
        longer.loop_start = None;
    }
    let mut state = SongState::new(&once);
    match (0..SEARCHED_FRAMES).find(|_| state.step(&once).is_none()) {
        Some(frames) if song.loops() => Length::Loops(frames),
        Some(frames) => Length::Ends(frames + 1),
        None => Length::Endless,
    }
}

/// What is left of a song whose rows follow an input, after the frame that `model` has just played.
pub fn rest_of_paced_song(model: &Model<'_>, song: &Song) -> Length {
    let in_ticks = of_song(&Song { rate: Rate::EVERY_FRAME, ..song.clone() });
    let mut model = model.clone();
    model.resume();
    model.resume_song();
    for channel in Channel::BOTH {
        model.stop(channel);
    }
    // The frames until the song is over, or has begun this many ticks.
    let mut frames_until = |ticks: u32| {
        (0..SEARCHED_FRAMES).find(|_| {
            let has_arrived = model.song_ticks().is_none_or(|begun| begun >= ticks.into());
            model.update();
            has_arrived
        })
    };
    let length = match in_ticks {
        Length::Ends(ticks) => frames_until(ticks).map(Length::Ends),
        Length::Loops(ticks) => frames_until(ticks + 1).map(|frames| Length::Loops(frames.saturating_sub(1))),
        Length::Endless => None,
    };
    length.unwrap_or(Length::Endless)
}

/// The length of the script on `channel`, counted from the frame that `model` has just played.
pub fn of_script(model: &Model<'_>, channel: Channel) -> Length {
    let Some(period) = period(model, channel) else {
        return Length::Endless;
    };
    let (mut behind, mut ahead) = (model.clone(), model.clone());
    for _ in 0..period {
        ahead.update();
    }
    let mut frames = period;
    while behind.script(channel) != ahead.script(channel) {
        behind.update();
        ahead.update();
        frames += 1;
    }
    match ahead.script(channel) {
        _ if frames > SEARCHED_FRAMES => Length::Endless,
        Some(_) => Length::Loops(frames),
        None => Length::Ends(frames),
    }
}

/// Brent's search for a cycle, which needs no memory of past states. An idle channel has a period of 1.
fn period(model: &Model<'_>, channel: Channel) -> Option<u32> {
    let mut runner = model.clone();
    (0..=SEARCHED_FRAMES.ilog2() + 1).find_map(|round| {
        let mark = runner.clone();
        (1..=1 << round).find(|_| {
            runner.update();
            runner.script(channel) == mark.script(channel)
        })
    })
}
