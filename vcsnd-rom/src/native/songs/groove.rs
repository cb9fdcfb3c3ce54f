//! Finds the rows of a song.
//!
//! A lowered song has only lengths in ticks, but most music starts its notes on a coarser grid. Counted in rows of
//! that grid, a length fits in the three bits that a note's pitch leaves free, and one counter serves both channels.

use super::fold::estimate;
use super::score::{Onset, Part, Score};
use std::collections::BTreeSet;

/// What three bits can count. A longer note is tied.
pub const MOST_ROWS: usize = 8;
const LONGEST_ROW: usize = 64;
/// The limits of a groove whose rows differ.
const LONGEST_SWING: usize = 32;
const MOST_SWING_ROWS: usize = 4;
/// What a groove's drawbacks are worth in bytes of ROM: the cycles of a table, a byte of RAM beside the clock's two,
/// and the cycles of starting both channels' notes in one frame.
const SWING_PRICE: usize = 12;
const COUNTER_PRICE: usize = 24;
const UNSTAGGERED_PRICE: usize = 40;
/// A song that needs more ties than this, and more than it has notes, is better played with timers.
const MOST_TIES: usize = 400;

/// The ticks of each row. The rows take turns for ever.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Groove(Vec<usize>);

impl Groove {
    pub fn even(ticks: usize) -> Groove {
        Groove(vec![ticks])
    }

    pub fn rows(&self) -> &[usize] {
        &self.0
    }

    /// The ticks after which it repeats.
    pub fn period(&self) -> usize {
        self.0.iter().sum()
    }

    pub fn tick_of(&self, row: usize) -> usize {
        row / self.0.len() * self.period() + self.0[..row % self.0.len()].iter().sum::<usize>()
    }

    /// The first row that starts no earlier than `tick`.
    pub fn row_at(&self, tick: usize) -> usize {
        let mut row = tick / self.period() * self.0.len();
        while self.tick_of(row) < tick {
            row += 1;
        }
        row
    }

    /// Whether each row has a first tick and a different last one.
    pub fn can_stagger(&self) -> bool {
        self.0.iter().all(|ticks| *ticks > 1)
    }
}

pub fn gcd(first: usize, second: usize) -> usize {
    if second == 0 { first } else { gcd(second, first % second) }
}

/// A loop in which nothing changes sounds the same at any length.
fn loops_on_one_sound(score: &Score, part: &Part<Onset>) -> bool {
    matches!(part.refrain[..], [Onset { shape, tempo: None, .. }] if shape.is_none_or(|id| score.shapes[id].is_still()))
}

/// What a groove must agree with.
struct Rhythm {
    /// The ticks at which something starts, until each channel has looped once.
    starts: Vec<usize>,
    /// Every loop lasts a multiple of this. It is 0 if there is none that matters.
    loop_ticks: usize,
}

impl Rhythm {
    fn of(score: &Score) -> Rhythm {
        let mut rhythm = Rhythm { starts: Vec::new(), loop_ticks: 0 };
        for part in &score.tunes[0].parts {
            rhythm.starts.extend(part.iter().scan(0, |tick, onset| Some(std::mem::replace(tick, *tick + onset.ticks))));
            if !loops_on_one_sound(score, part) {
                rhythm.loop_ticks = gcd(rhythm.loop_ticks, part.refrain.iter().map(|onset| onset.ticks).sum());
            }
        }
        rhythm
    }

    fn even_groove(&self) -> Groove {
        let common = self.starts.iter().copied().fold(self.loop_ticks, gcd);
        Groove::even((1..=LONGEST_ROW).rfind(|ticks| common.is_multiple_of(*ticks)).unwrap_or(1))
    }

    /// Of the grooves with rows of different lengths, the one whose rows are the longest on average.
    fn swung_groove(&self) -> Option<Groove> {
        let with_period = |period: usize| {
            let mut starts = BTreeSet::from([period]);
            for start in &self.starts {
                starts.insert(start % period);
                if starts.len() > MOST_SWING_ROWS + 1 {
                    return None;
                }
            }
            let rows: Vec<usize> = starts.iter().zip(starts.iter().skip(1)).map(|(start, end)| end - start).collect();
            rows.iter().any(|row| *row != rows[0]).then_some(Groove(rows))
        };
        let grooves =
            (3..=LONGEST_SWING).filter(|period| self.loop_ticks.is_multiple_of(*period)).filter_map(with_period);
        grooves.min_by(|first, second| (first.0.len() * second.period()).cmp(&(second.0.len() * first.period())))
    }
}

/// Drops each onset that only repeats the steady sound before it, since it need not lie on a row.
fn drop_unheard_onsets(score: &mut Score) {
    for section in score.tunes[0].sections_mut() {
        section.dedup_by(|next, onset| {
            let is_steady = onset.shape.is_some_and(|shape| score.shapes[shape].is_still());
            let is_unheard = is_steady && next.ticks > 0 && *next == Onset { ticks: next.ticks, tempo: None, ..*onset };
            onset.ticks += if is_unheard { next.ticks } else { 0 };
            is_unheard
        });
    }
}

/// Returns `None` if that takes too many ties.
fn with_groove(score: &Score, rhythm: &Rhythm, groove: Groove) -> Option<Score> {
    let mut rows = score.clone();
    let tune = &mut rows.tunes[0];
    for part in tune.parts.iter_mut().filter(|part| loops_on_one_sound(score, part)) {
        let lengths = (1..=MOST_ROWS / groove.rows().len()).map(|turns| turns * groove.period());
        part.refrain[0].ticks = lengths.filter(|ticks| rhythm.loop_ticks.is_multiple_of(*ticks)).max()?;
    }
    tune.groove = groove;
    let ties_of = |part| tune.lengths(part).iter().map(|rows| rows.saturating_sub(1) / MOST_ROWS).sum::<usize>();
    if tune.parts.iter().map(ties_of).sum::<usize>() > MOST_TIES.max(rhythm.starts.len()) {
        return None;
    }
    rows.limit_lengths(MOST_ROWS);
    Some(rows)
}

/// A score of one song in the rows that suit it best, with no length over [`MOST_ROWS`].
pub fn in_rows(score: &Score) -> Option<Score> {
    let mut score = score.clone();
    drop_unheard_onsets(&mut score);
    let rhythm = Rhythm::of(&score);
    let has_clock = !score.tunes[0].ticks_are_frames();
    let mut grooves = BTreeSet::from([rhythm.even_groove()]);
    grooves.extend(rhythm.swung_groove());
    grooves.extend(has_clock.then(|| Groove::even(1)));

    let price = |rows: &Score| {
        let groove = &rows.tunes[0].groove;
        let of_swing = if groove.rows().len() > 1 { SWING_PRICE + groove.period() } else { 0 };
        let of_counting = match has_clock {
            true if groove.period() > 1 => COUNTER_PRICE,
            false if !groove.can_stagger() => UNSTAGGERED_PRICE,
            _ => 0,
        };
        estimate(rows).saturating_add(of_swing + of_counting)
    };
    grooves.into_iter().filter_map(|groove| with_groove(&score, &rhythm, groove)).min_by_key(price)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_and_ticks_convert_both_ways() {
        let groove = Groove(vec![4, 3]);
        assert_eq!([0, 1, 2, 3, 4].map(|row| groove.tick_of(row)), [0, 4, 7, 11, 14]);
        assert_eq!([0, 4, 7, 11, 14].map(|tick| groove.row_at(tick)), [0, 1, 2, 3, 4]);
    }

    #[test]
    fn swing_is_found_where_no_even_row_fits() {
        let rhythm = Rhythm { starts: vec![0, 4, 7, 14, 18, 25, 28, 39], loop_ticks: 42 };
        assert_eq!((rhythm.even_groove(), rhythm.swung_groove()), (Groove::even(1), Some(Groove(vec![4, 3]))));
    }
}
