//! Puts musical time on the ticks of the clock that both channels share.
//!
//! The clock keeps one rate for the whole song, since a change of rate would gain or lose part of a tick. At a steady
//! tempo the rate is chosen so that every note starts on a tick, and equal notes then have equal lengths, which the
//! players pack best. Where no rate does that, the clock ticks in every frame and each start is rounded to a frame.

mod tempo;

pub use tempo::Tempos;

use super::report::Report;
use super::score::{ROW, Score, Time};
use crate::music::cycle::{gcd, lcm};
use crate::resolve::music::piece::{Action, Piece, Tempo};
use std::ops::Range;
use tempo::{Groove, TempoMap, row_frames};
use vcsnd_core::Tv;
use vcsnd_core::ir::Rate;

/// The clock's 16 bits then keep any tempo to within a quarter of a frame in a minute.
const MAX_FRAMES_PER_TICK: f64 = 8.0;
/// The frames that a loop may gain or lose in a minute by lasting a whole number of them.
const MAX_DRIFT: f64 = 0.2;
/// Rounding within bars moves each start by up to a frame, so notes of this many frames stay in order.
const SHORTEST_WITHIN_BARS: f64 = 2.5;
/// Keeps the last bits of a float from deciding which way an exact half or whole is rounded.
const EPSILON: f64 = 1e-6;

/// What a song asks of its clock, beyond the starts of its notes.
#[derive(Clone, Copy)]
pub struct Needs {
    /// As many ticks as can be, since something happens within notes.
    pub fine_ticks: bool,
    /// A tick in every frame.
    pub every_frame: bool,
}

#[derive(Clone, Copy)]
enum Rounding {
    Nearest,
    /// To the first tick that is not early, which leaves the one before it for a note that is shorter than a frame.
    Up,
    /// The bar's start to the nearest tick, and the time since then likewise. Equal bars then get equal lengths.
    WithinBars {
        bar: Time,
        pickup: Time,
    },
}

/// The ticks of `times` come again for ever.
struct Repeat {
    times: Range<Time>,
    ticks: u64,
    /// What stretches their exact duration to that whole number.
    scale: f64,
}

pub struct Timeline {
    pub rate: Rate,
    /// In ticks.
    map: TempoMap,
    rounding: Rounding,
    /// There is one if the song loops.
    repeat: Option<Repeat>,
}

fn rate_of(ticks_per_frame: f64) -> Rate {
    Rate(((ticks_per_frame * 65_536.0).round() - 1.0) as u16)
}

/// The whole ticks and the rate at which spans take these `frames` in turn.
///
/// A span has at least one tick, so `None` if those that are shorter than a frame would put others out of time.
fn fit(frames: &[f64], needs: Needs) -> Option<(Vec<f64>, Rate)> {
    let total = Some(frames.iter().sum::<f64>()).filter(|total| *total >= frames.len() as f64)?;
    let ticks = if needs.fine_ticks || frames.len() > 1 { total.floor() } else { (total / MAX_FRAMES_PER_TICK).ceil() };
    let has_short_spans = frames.iter().any(|length| *length < 1.0);
    let (mut elapsed, mut start) = (0.0, 0.0);
    let shares = frames.iter().enumerate().map(|(index, length)| {
        elapsed += length;
        let latest = ticks - (frames.len() - 1 - index) as f64;
        let end = (ticks * elapsed / total).round().max(start + 1.0).min(latest);
        let is_in_time = (-EPSILON..=1.0).contains(&(end * total / ticks - elapsed));
        (is_in_time || !has_short_spans).then(|| end - std::mem::replace(&mut start, end))
    });
    Some((shares.collect::<Option<_>>()?, rate_of(ticks / total)))
}

/// The longest time that divides every time at which something starts or ends.
fn grid(piece: &Piece, score: &Score<'_>) -> Time {
    let starts = score.onsets().map(|onset| match onset.action {
        Action::Slide(_) | Action::Sweep(_) => gcd(onset.at, onset.length),
        _ => onset.at,
    });
    let ends = score.parts().map(|part| part.length).chain(piece.end.map(|rows| Time::from(rows) * ROW));
    starts.chain(ends).fold(0, gcd)
}

/// A song's tempos on one TV standard.
struct Timing<'t, 'p> {
    piece: &'p Piece,
    score: &'t Score<'p>,
    tempos: Tempos<'p>,
    tv: Tv,
    /// The target's frames in one of those that the song is written for.
    stretch: f64,
}

impl Timing<'_, '_> {
    /// With durations in frames, in which a tempo in frames is multiplied by `stretch`.
    fn map(&self, stretch: f64) -> TempoMap {
        let groove = |tempo| Groove::of_rows(&row_frames(tempo, self.piece.beat, self.tv, stretch));
        let grooves = self.tempos.changes.iter().map(|&(start, tempo)| (start, groove(tempo)));
        TempoMap::new(grooves, self.tempos.turn.clone(), self.score.pickup)
    }

    fn frames(&self, tempo: &Tempo) -> Vec<f64> {
        row_frames(tempo, self.piece.beat, self.tv, self.stretch)
    }

    /// A map in ticks on which every note starts exactly, and the rate of those ticks, if the song has one.
    fn on_ticks(&self, needs: Needs) -> Option<(TempoMap, Rate)> {
        let Tempos { changes, turn } = &self.tempos;
        let frames = self.frames(changes[0].1);
        let rows = Groove::of_rows(&frames);
        let (grid, phase) = (grid(self.piece, self.score), rows.phase_for(self.score.pickup));
        let is_on_rows = grid.is_multiple_of(ROW) && phase.is_multiple_of(ROW);

        let counts_frames = changes.iter().all(|(_, tempo)| matches!(tempo, Tempo::Frames(_)));
        if counts_frames && self.stretch >= 1.0 && is_on_rows && changes.iter().all(|(at, _)| at.is_multiple_of(ROW)) {
            return Some((self.map(1.0), rate_of(1.0 / self.stretch)));
        }
        // A `tempo` that only restates the first is no change, unless it breaks a pair of swung rows.
        let keeps_turns = |time: Time| frames.len() == 1 || time.is_multiple_of(rows.period());
        let is_steady = changes[1..].iter().all(|&(at, tempo)| self.frames(tempo) == frames && keeps_turns(phase + at))
            && turn.as_ref().is_none_or(|turn| keeps_turns(turn.end - turn.start));
        // Rounding to frames serves a tempo in frames as well, and needs no clock.
        if !is_steady || counts_frames && self.stretch == 1.0 {
            return None;
        }
        let mut spans = [is_on_rows.then_some(ROW), (frames.len() == 1).then_some(grid)].into_iter().flatten();
        spans.find_map(|span| {
            let frames: Vec<f64> = frames.iter().map(|row| row * (span as f64 / ROW as f64)).collect();
            let (ticks, rate) = fit(&frames, needs)?;
            Some((TempoMap::new([(0, Groove::new(span, &ticks))], None, self.score.pickup), rate))
        })
    }

    /// Whole turns of the song's loop that last so nearly a whole number of frames that they can repeat as that.
    fn whole_frames(&self, map: &TempoMap, report: &mut Report<'_>) -> Option<Repeat> {
        let cycle = map.cycle();
        let loops = self.score.lines.iter().flat_map(|line| &line.looped);
        let (start, turn) = match self.tempos.turn {
            Some(_) => (cycle.start, cycle.end - cycle.start),
            None => {
                let longest = loops.map(|looped| looped.length).max()?;
                let is_even = cycle.end - cycle.start == ROW;
                let start = cycle.start.max(self.score.lines[self.score.leader].intro.length);
                (start, if is_even { longest } else { lcm(longest, cycle.end - cycle.start) })
            }
        };
        let mut end = start;
        loop {
            report.spend(1 + (turn / ROW / 8) as usize)?;
            end += turn;
            let frames = map.elapsed(end) - map.elapsed(start);
            let ticks = frames.round();
            if (ticks - frames).abs() <= MAX_DRIFT * frames / (60.0 * self.tv.frame_rate()) {
                return Some(Repeat { times: start..end, ticks: ticks as u64, scale: ticks / frames });
            }
        }
    }

    fn rounding_to_frames(&self) -> Rounding {
        let rows = self.tempos.changes.iter().flat_map(|(_, tempo)| self.frames(tempo));
        let extents = self.score.parts().flat_map(|part| part.extents().map(|(onset, end)| end - onset.at));
        let ties = self.score.parts().filter_map(|part| Some(part.onsets.first()?.at).filter(|at| *at > 0));
        let shortest =
            extents.chain(ties).min().unwrap_or(ROW) as f64 / ROW as f64 * rows.fold(f64::INFINITY, f64::min);
        match shortest >= SHORTEST_WITHIN_BARS {
            true => Rounding::WithinBars { bar: self.score.bar, pickup: self.score.pickup },
            false => Rounding::Up,
        }
    }
}

impl Timeline {
    /// For a song whose ticks are rows, and last as long as an input says. It starts at `frames`.
    pub fn paced(frames: u8) -> Timeline {
        let map = TempoMap::new([(0, Groove::of_rows(&[1.0]))], None, 0);
        let repeat = Some(Repeat { times: 0..ROW, ticks: 1, scale: 1.0 });
        Timeline { rate: Rate::of_pace(frames), map, rounding: Rounding::Nearest, repeat }
    }

    /// `None` if an error was reported.
    pub fn new(piece: &Piece, score: &Score<'_>, tv: Tv, needs: Needs, report: &mut Report<'_>) -> Option<Timeline> {
        let stretch = tv.frame_rate() / piece.written_for.unwrap_or(tv).frame_rate();
        let timing = Timing { piece, score, tempos: Tempos::of(piece, score), tv, stretch };
        report.spend(timing.tempos.changes.iter().map(|(_, tempo)| timing.frames(tempo).len()).sum())?;
        if let Some((map, rate)) = timing.on_ticks(needs).filter(|it| !needs.every_frame || it.1 == Rate::EVERY_FRAME) {
            let times = map.cycle();
            let ticks = (map.elapsed(times.end) - map.elapsed(times.start)).round() as u64;
            return Some(Timeline {
                rate,
                map,
                rounding: Rounding::Nearest,
                repeat: Some(Repeat { times, ticks, scale: 1.0 }),
            });
        }
        let map = timing.map(stretch);
        let repeat = if piece.loops() { Some(timing.whole_frames(&map, report)?) } else { None };
        Some(Timeline { rate: Rate::EVERY_FRAME, map, rounding: timing.rounding_to_frames(), repeat })
    }

    /// The ticks of the repeats that are over before `time`, and the first time that has the same future.
    fn place(&self, time: Time) -> (u64, Time) {
        let Some(Repeat { times, ticks, .. }) = self.repeat.as_ref().filter(|repeat| time >= repeat.times.end) else {
            return (0, time);
        };
        let (past, period) = (time - times.start, times.end - times.start);
        (past / period * ticks, times.start + past % period)
    }

    /// Two times with one phase are followed by the same lengths in ticks.
    pub fn phase(&self, time: Time) -> Time {
        self.place(time).1
    }

    fn due(&self, time: Time) -> f64 {
        let elapsed = self.map.elapsed(time);
        match self.repeat.as_ref().filter(|repeat| time > repeat.times.start) {
            Some(Repeat { times, scale, .. }) => elapsed + (scale - 1.0) * (elapsed - self.map.elapsed(times.start)),
            None => elapsed,
        }
    }

    pub fn tick(&self, time: Time) -> u64 {
        let (repeats, time) = self.place(time);
        let nearest = |ticks: f64| (ticks + EPSILON).round() as u64;
        repeats
            + match self.rounding {
                Rounding::Nearest => nearest(self.due(time)),
                Rounding::Up => (self.due(time) - EPSILON).ceil() as u64,
                Rounding::WithinBars { bar, pickup } => {
                    let bar_start = time.saturating_sub((time + bar - pickup % bar) % bar);
                    nearest(self.due(bar_start)) + nearest(self.map.elapsed(time) - self.map.elapsed(bar_start))
                }
            }
    }

    /// The whole frames in so many ticks.
    pub fn frames_in(&self, ticks: u64) -> usize {
        (ticks * 65_536 / (u64::from(self.rate.0) + 1)) as usize
    }

    /// The fewest ticks that last so many frames.
    pub fn ticks_for(&self, frames: usize) -> u64 {
        (frames as u64 * (u64::from(self.rate.0) + 1)).div_ceil(65_536)
    }
}
