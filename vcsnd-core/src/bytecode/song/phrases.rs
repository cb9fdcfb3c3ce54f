//! Finds the repetition in sequences of symbols: each becomes a list of ranges of one shared pool.

use std::collections::BTreeMap;
use std::ops::Range;

pub(super) struct Phrases {
    pub pool: Vec<usize>,
    /// For each sequence, the ranges of `pool` that spell it.
    pub lists: Vec<Vec<Range<usize>>>,
}

/// A repeat of fewer than `shortest` symbols is put into the pool again, which makes for longer phrases later.
pub(super) fn find(sequences: &[Vec<usize>], shortest: usize) -> Phrases {
    let mut pool = Pool::new();
    for sequence in sequences {
        let mut rest = &sequence[..];
        while let [first, ..] = rest {
            let mut taken = pool.longest_prefix(rest).len();
            if taken < shortest.min(rest.len()) {
                pool.push(*first);
                taken = 1;
            }
            rest = &rest[taken..];
        }
    }
    // Spelling them afresh lets an early phrase use what came into the pool later.
    let lists = sequences.iter().map(|sequence| pool.spell(sequence)).collect();
    without_unused(pool.symbols, lists)
}

fn without_unused(symbols: Vec<usize>, mut lists: Vec<Vec<Range<usize>>>) -> Phrases {
    let mut is_used = vec![false; symbols.len()];
    for phrase in lists.iter().flatten() {
        is_used[phrase.clone()].fill(true);
    }
    let mut pool = Vec::new();
    let mut moved_to = Vec::new();
    for (symbol, &is_used) in symbols.into_iter().zip(&is_used) {
        moved_to.push(pool.len());
        pool.extend(is_used.then_some(symbol));
    }
    for phrase in lists.iter_mut().flatten() {
        let start = moved_to[phrase.start];
        *phrase = start..start + phrase.len();
    }
    Phrases { pool, lists }
}

/// The runs of the pool that end in just the same places.
#[derive(Clone, Default)]
struct State {
    longest: usize,
    first_end: usize,
    /// The state of the longest suffix that ends in more places.
    suffix: Option<usize>,
    next: BTreeMap<usize, usize>,
}

/// Symbols with their suffix automaton, which finds a run in time that depends only on the run's length.
struct Pool {
    symbols: Vec<usize>,
    states: Vec<State>,
    /// The state of all of `symbols`.
    whole: usize,
}

impl Pool {
    const EMPTY_RUN: usize = 0;

    fn new() -> Pool {
        Pool { symbols: Vec::new(), states: vec![State::default()], whole: Pool::EMPTY_RUN }
    }

    fn push(&mut self, symbol: usize) {
        self.symbols.push(symbol);
        let new = self.states.len();
        self.states.push(State {
            longest: self.symbols.len(),
            first_end: self.symbols.len(),
            suffix: Some(Pool::EMPTY_RUN),
            next: BTreeMap::new(),
        });
        let mut suffix = Some(std::mem::replace(&mut self.whole, new));
        while let Some(state) = suffix {
            let target = *self.states[state].next.entry(symbol).or_insert(new);
            if target != new {
                self.states[new].suffix = Some(self.split(state, symbol, target));
                return;
            }
            suffix = self.states[state].suffix;
        }
    }

    /// A state whose longest run is that of `from` and `symbol`, parted from `target` if that has longer ones.
    fn split(&mut self, from: usize, symbol: usize, target: usize) -> usize {
        let longest = self.states[from].longest + 1;
        if self.states[target].longest == longest {
            return target;
        }
        let shorter = self.states.len();
        self.states.push(State { longest, ..self.states[target].clone() });
        self.states[target].suffix = Some(shorter);
        let mut suffix = Some(from);
        while let Some(state) = suffix.map(|state| &mut self.states[state])
            && let Some(next) = state.next.get_mut(&symbol).filter(|next| **next == target)
        {
            *next = shorter;
            suffix = state.suffix;
        }
        shorter
    }

    /// Where the pool first holds as much of the start of `wanted` as it holds anywhere.
    fn longest_prefix(&self, wanted: &[usize]) -> Range<usize> {
        let mut state = &self.states[Pool::EMPTY_RUN];
        let mut length = 0;
        while let Some(next) = wanted.get(length).and_then(|symbol| state.next.get(symbol)) {
            state = &self.states[*next];
            length += 1;
        }
        state.first_end - length..state.first_end
    }

    /// The fewest ranges that spell `sequence`, all of whose symbols are in the pool.
    fn spell(&self, mut sequence: &[usize]) -> Vec<Range<usize>> {
        let mut phrases = Vec::new();
        while !sequence.is_empty() {
            let phrase = self.longest_prefix(sequence);
            sequence = &sequence[phrase.len()..];
            phrases.push(phrase);
        }
        phrases
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_automaton_finds_what_a_plain_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut pool = Pool::new();
        for _ in 0..400 {
            pool.push(random.usize(..3));
            let wanted: Vec<usize> = (0..12).map(|_| random.usize(..3)).collect();
            let expected = (1..=wanted.len()).rev().find_map(|length| {
                let mut runs = pool.symbols.windows(length);
                let start = runs.position(|run| *run == wanted[..length])?;
                Some(start..start + length)
            });
            assert_eq!(pool.longest_prefix(&wanted), expected.unwrap_or(0..0));
        }
    }

    #[test]
    fn a_phrase_is_stored_once_for_all_sequences() {
        let found = find(&[vec![1, 2, 3, 4, 1, 2, 3, 4], vec![9, 2, 3, 4]], 3);
        assert_eq!(found.pool, [1, 2, 3, 4, 9]);
        assert_eq!(found.lists, [[0..4, 0..4], [4..5, 1..4]]);
    }
}
