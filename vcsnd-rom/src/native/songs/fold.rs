//! Makes one onset out of two that often follow each other, such as a note and its release, where that saves bytes.

use super::envelopes::Envelopes;
use super::score::{Onset, Score, ShapeId, Shapes, Tune};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// A longer note, spelled out in cells, never pays.
const MOST_SPELLED_FRAMES: usize = 16;
/// Each trial reads every onset.
const MOST_TRIALS_TIMES_ONSETS: usize = 60_000;
const MOST_TRIALS: usize = 24;

/// A shape that lasts some ticks, and the one that follows.
type Pair = (ShapeId, usize, ShapeId);

fn pair(first: &Onset, second: &Onset) -> Option<Pair> {
    let next = second.shape?;
    let can_join = second.tempo.is_none() && second.ticks > 0 && (second.tone == first.tone || next == Shapes::SILENCE);
    can_join.then_some((first.shape?, first.ticks, next))
}

/// Roughly the bytes of a score's tables. A cell takes two, a distinct onset a little over one, and phrases and order
/// lists grow with the distinct runs of three onsets.
pub fn estimate(score: &Score) -> usize {
    let mut numbers = BTreeMap::new();
    let mut number = |onset: &Onset| {
        let next = numbers.len() as u64;
        *numbers.entry(*onset).or_insert(next)
    };
    let text: Vec<u64> = score.onsets().map(&mut number).collect();
    let runs: BTreeSet<u64> =
        text.array_windows().map(|[first, second, third]| first << 42 | second << 21 | third).collect();
    Envelopes::new(score)
        .map_or(usize::MAX, |envelopes| 2 * envelopes.cell_count() + 5 * numbers.len() / 4 + runs.len())
}

/// The pairs that one shape could play, the commonest first. Under a clock that is only so if nothing changes.
fn candidates(score: &Score) -> Vec<Pair> {
    let mut counts: BTreeMap<Pair, usize> = BTreeMap::new();
    for section in score.sections() {
        for [first, second] in section.array_windows() {
            if let Some(found) = pair(first, second) {
                *counts.entry(found).or_default() += 1;
            }
        }
    }
    let mut pairs: Vec<Pair> = counts
        .keys()
        .copied()
        .filter(|pair| is_seamless(score, *pair) || pair.1 <= MOST_SPELLED_FRAMES && pair.0 != pair.2)
        .collect();
    pairs.sort_by_key(|pair| Reverse(counts[pair]));
    pairs
}

fn is_seamless(score: &Score, (shape, ticks, next): Pair) -> bool {
    score.shapes[next].is_still() && score.shapes[shape].after(ticks) == score.shapes[next]
}

fn join(score: &Score, wanted: Pair) -> Score {
    let (shape, ticks, next) = wanted;
    let is_seamless = is_seamless(score, wanted);
    let mut joined = score.clone();
    let both = if is_seamless {
        shape
    } else {
        joined.shapes.derive(shape, score.shapes[shape].then(ticks, &score.shapes[next]))
    };
    let tunes = joined.tunes.iter_mut().filter(|tune| is_seamless || tune.ticks_are_frames());
    for section in tunes.flat_map(Tune::sections_mut) {
        section.dedup_by(|second, first| {
            let is_wanted = pair(first, second) == Some(wanted);
            if is_wanted {
                (first.shape, first.ticks) = (Some(both), first.ticks + second.ticks);
            }
            is_wanted
        });
    }
    joined
}

pub fn fold(mut score: Score) -> Score {
    let trials = (MOST_TRIALS_TIMES_ONSETS / score.onsets().count()).min(MOST_TRIALS);
    let mut bytes = estimate(&score);
    for &pair in candidates(&score).iter().take(trials) {
        let joined = join(&score, pair);
        let joined_bytes = estimate(&joined);
        if joined_bytes < bytes {
            (score, bytes) = (joined, joined_bytes);
        }
    }
    score
}
