//! Musical time: quantises a file's ticks to simple parts of a beat, and counts them in bars.

use super::file::{File, Part};
use crate::remark::{Place, Remark};
use std::collections::BTreeMap;

/// A time or a length. Every one of [`DIVISIONS`] divides a quarter note into whole units.
pub(super) type Time = u64;
pub(super) const QUARTER: Time = 3360;
pub(super) const WHOLE: Time = 4 * QUARTER;

/// Four hours at 120 beats a minute.
const MAX_QUARTERS: u64 = 30_000;
/// No note's start is moved further, in milliseconds.
const TOLERANCE: f64 = 50.0;
/// A step is at least a frame long, on PAL too.
const SHORTEST_STEP: f64 = 20.0;
/// The parts into which a beat may be divided. Each has its cost, which is weighed against the squares of the errors.
const DIVISIONS: [(u64, f64); 14] = [
    (1, 0.0),
    (2, 100.0),
    (4, 400.0),
    (3, 1200.0),
    (6, 2400.0),
    (8, 2800.0),
    (5, 4000.0),
    (12, 6000.0),
    (7, 7000.0),
    (10, 7000.0),
    (16, 7000.0),
    (24, 9000.0),
    (32, 10_000.0),
    (48, 12_000.0),
];
/// The cost of making a chord of two notes that are heard one after the other.
const MERGE_COST: f64 = 3000.0;
const HEARD_APART: f64 = 35.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bar {
    pub start: Time,
    pub end: Time,
    /// Beats in it, and in a whole note.
    pub meter: (u64, u64),
}

pub(super) struct Clock {
    ticks_per_quarter: u64,
    /// The division of each quarter note in which a note starts.
    divisions: BTreeMap<u64, u64>,
    /// Whether the notes lie between the steps, as when they are played by hand.
    pub is_played: bool,
    /// The furthest that a note's start is moved, in milliseconds.
    pub worst_shift: f64,
}

impl Clock {
    pub fn new(file: &File, parts: &[&Part]) -> Result<Clock, Remark> {
        let ticks = file.ticks_per_quarter;
        let notes = parts.iter().flat_map(|part| &part.notes);
        if notes.clone().any(|note| note.end / ticks >= MAX_QUARTERS) {
            return Err(
                Place::File.remark(format!("the piece is longer than the limit of {MAX_QUARTERS} quarter notes"))
            );
        }
        let mut starts: Vec<u64> = notes.map(|note| note.start).collect();
        starts.sort_unstable();
        starts.dedup();
        // A sequencer rounds a tuplet's notes to whole ticks.
        let is_on = |tick: u64, parts: u64| (tick * parts % ticks).min(ticks - tick * parts % ticks) < parts;
        let on_grid = starts.iter().filter(|tick| [8, 12, 5, 7].iter().any(|parts| is_on(**tick, *parts))).count();
        let is_played = 5 * on_grid < 4 * starts.len();

        let mut clock = Clock { ticks_per_quarter: ticks, divisions: BTreeMap::new(), is_played, worst_shift: 0.0 };
        for beat in starts.chunk_by(|one, other| one / ticks == other / ticks) {
            let first_tick = beat[0] - beat[0] % ticks;
            let microseconds = file.tempos.range(..=beat[0]).next_back().map_or(500_000, |(_, tempo)| *tempo);
            let length = f64::from(microseconds) / 1000.0;
            // A note on the next beat counts too, since a grace note before it must be kept apart from it.
            let next = starts.binary_search(&(first_tick + ticks)).ok().map(|at| &starts[at]);
            let times = beat.iter().chain(next).map(|tick| (tick - first_tick) as f64 / ticks as f64 * length);
            let times: Vec<f64> = times.collect();
            let usable = DIVISIONS.iter().filter(|(parts, _)| *parts == 1 || length / *parts as f64 >= SHORTEST_STEP);
            let fits = usable.map(|&(parts, cost)| {
                let (worst, error) = fit(&times, length / parts as f64);
                let is_exact = !is_played && beat.iter().all(|tick| is_on(*tick, parts));
                (parts, worst, (!is_exact, worst.max(TOLERANCE), cost + if is_exact { 0.0 } else { error }))
            });
            if let Some((parts, worst, _)) = fits.reduce(|best, other| if other.2 < best.2 { other } else { best }) {
                clock.divisions.insert(beat[0] / ticks, parts);
                clock.worst_shift = clock.worst_shift.max(worst);
            }
        }
        Ok(clock)
    }

    fn rounded(&self, tick: u64, parts: u64) -> Time {
        (2 * tick * parts + self.ticks_per_quarter) / (2 * self.ticks_per_quarter) * (QUARTER / parts)
    }

    /// Where a note that starts at `tick` is put.
    pub fn start(&self, tick: u64) -> Time {
        self.rounded(tick, self.divisions.get(&(tick / self.ticks_per_quarter)).copied().unwrap_or(1))
    }

    /// Where a note's end or a change of tempo is put: on a step of its beat, which is made a sixteenth or finer.
    pub fn other(&self, tick: u64) -> Time {
        let parts = self.divisions.get(&(tick / self.ticks_per_quarter)).copied().unwrap_or(1);
        self.rounded(tick, if parts < 3 { 4 } else { parts })
    }

    /// The bars up to the one that holds the time before `end`.
    pub fn bars(&self, file: &File, end: Time) -> Vec<Bar> {
        let changes = file.meters.iter().take_while(|(tick, _)| **tick / self.ticks_per_quarter < MAX_QUARTERS);
        let meters: BTreeMap<Time, (u8, u8)> = changes.map(|(tick, meter)| (self.rounded(*tick, 8), *meter)).collect();
        let (mut bars, mut start) = (Vec::new(), 0);
        while start < end {
            let (beats, unit) = meters.range(..=start).next_back().map_or((4, 4), |(_, meter)| *meter);
            let (beats, unit) = (u64::from(beats), u64::from(unit));
            let whole = Bar { start, end: start + beats * WHOLE / unit, meter: (beats, unit) };
            // A change of meter cuts a bar short.
            let cut = meters.range(start + 1..whole.end).next().map(|(&end, _)| Bar {
                end,
                meter: fraction(end - start),
                ..whole
            });
            bars.push(cut.unwrap_or(whole));
            start = cut.unwrap_or(whole).end;
        }
        bars
    }
}

/// The largest error of moving `times` to multiples of `step`, and the cost of all the errors.
fn fit(times: &[f64], step: f64) -> (f64, f64) {
    let nearest = |time: f64| (time / step).round() * step;
    let errors = times.iter().map(|time| (time - nearest(*time)).abs());
    let merges =
        times.array_windows().filter(|[one, other]| other - one > HEARD_APART && nearest(*one) == nearest(*other));
    (
        errors.clone().fold(0.0, f64::max),
        errors.map(|error| error * error).sum::<f64>() + MERGE_COST * merges.count() as f64,
    )
}

/// A length as a fraction of a whole note, in its lowest terms.
pub(super) fn fraction(length: Time) -> (u64, u64) {
    let (mut divisor, mut rest) = (WHOLE, length);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (length / divisor, WHOLE / divisor)
}
