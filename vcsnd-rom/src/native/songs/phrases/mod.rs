//! Cuts notes into phrases so that the order list and the phrases together are small.
//!
//! A phrase that is the tail of another is free, and that makes the best cuts hard to find directly. So a first guess
//! is improved by simulated annealing, which is seeded and counts its moves: the result is the same everywhere.

mod cuts;
mod index;

pub use cuts::Size;

use super::notes::NoteId;
use cuts::Cuts;
use index::Index;

pub type Phrase<'a> = &'a [NoteId];

const LONGEST_PHRASE: usize = 96;
const MOVES_PER_NOTE: usize = 40;
/// Each move may touch every note, so a very long text gets fewer.
const MOST_MOVES_TIMES_NOTES: usize = 100_000_000;

/// What the search aims at.
pub struct Goal<'a> {
    /// In bytes.
    pub cost: &'a dyn Fn(Size) -> usize,
    /// Tells the notes that [`Size::brief_endings`] counts.
    pub is_brief: &'a dyn Fn(NoteId) -> bool,
    pub most_moves: usize,
}

/// Returns the phrases of each section, or `None` if there is far too much music.
pub fn cut<'a>(sections: &[&'a [NoteId]], goal: &Goal<'_>) -> Option<Vec<Vec<Phrase<'a>>>> {
    let index = Index::new(sections, LONGEST_PHRASE)?;
    let moves = (MOVES_PER_NOTE * index.notes()).min(goal.most_moves).min(MOST_MOVES_TIMES_NOTES / index.notes());
    let is_brief: Vec<_> = sections.iter().copied().flatten().map(|note| (goal.is_brief)(*note)).collect();
    let cuts = Cuts::new(&index, is_brief, &first_guess(&index));
    let lengths = Search { index: &index, cuts, random: 0 }.anneal(goal.cost, moves);

    let mut lengths = lengths.into_iter().filter(|length| *length > 0).map(usize::from);
    let phrases = |mut rest: &'a [NoteId]| {
        std::iter::from_fn(|| rest.first().and_then(|_| rest.split_off(..lengths.next()?))).collect()
    };
    Some(sections.iter().copied().map(phrases).collect())
}

/// The cheapest cuts if each run of notes were used wherever it occurs, and its notes paid for in equal shares.
fn first_guess(index: &Index) -> Vec<u8> {
    const BYTE: u64 = 1 << 16;
    let mut cheapest = vec![(0, 0)];
    for end in 1..=index.notes() {
        let mut best = (u64::MAX, 0);
        for length in 1..=index.reach(end) {
            let cost =
                cheapest[end - length].0 + BYTE + BYTE * length as u64 / u64::from(index.run(end, length).occurrences);
            if cost <= best.0 {
                best = (cost, length);
            }
        }
        cheapest.push(best);
    }
    let mut lengths = vec![0; cheapest.len()];
    let mut end = index.notes();
    while end > 0 {
        lengths[end] = cheapest[end].1 as u8;
        end -= cheapest[end].1;
    }
    lengths
}

struct Search<'a> {
    index: &'a Index,
    cuts: Cuts<'a>,
    random: u64,
}

impl Search<'_> {
    /// Knuth's generator. A crate's might change its numbers, and with them every user's ROM.
    fn below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) as usize % bound
    }

    fn anneal(mut self, cost_of: &dyn Fn(Size) -> usize, moves: usize) -> Vec<u8> {
        let mut cost = cost_of(self.cuts.size());
        let mut best = (cost, self.cuts.lengths.clone());
        for left in (0..moves).rev() {
            self.change();
            let new_cost = cost_of(self.cuts.size());
            // A change that costs n bytes is kept with a chance of p to the power n, where p falls from 1/3 to 0.
            if (cost..new_cost).all(|_| self.below(3 * moves) < left) {
                self.cuts.commit();
                cost = new_cost;
            } else {
                self.cuts.undo();
            }
            if cost < best.0 {
                best = (cost, self.cuts.lengths.clone());
            }
        }
        best.1
    }

    /// Where some phrase ends. One that is played often is no likelier than another.
    fn pick_phrase(&mut self) -> usize {
        loop {
            let position = self.below(self.index.notes());
            let end = self.cuts.end_after(position);
            if self.below(self.cuts.entries(end)) == 0 {
                return end;
            }
        }
    }

    fn change(&mut self) {
        let end = self.pick_phrase();
        let length = self.cuts.length(end);
        let pair = length + self.cuts.length(end - length);
        let has_pair = pair > length && pair <= self.index.reach(end);
        match self.below(10) {
            0 => {
                let tail = 1 + self.below(length);
                self.recut(end, length, tail);
            }
            1 if has_pair => self.recut(end, pair, pair),
            2 | 3 if has_pair => {
                let tail = 1 + self.below(pair - 1);
                self.recut(end, pair, tail);
            }
            4 => self.spread(end, length),
            _ => {
                let end = end - self.below(2) * self.below(length);
                if let Some(length) = self.pick_repeat(end) {
                    self.spread(end, length);
                }
            }
        }
    }

    /// Cuts the one or two phrases in the `span` notes before `end` anew, so that the last has `tail` notes.
    /// Mostly it does the same wherever else they are played.
    fn recut(&mut self, end: usize, span: usize, tail: usize) {
        let (index, last, everywhere) = (self.index, self.cuts.length(end), self.below(5) > 0);
        for other in index.ends_like(end, span).filter(|other| everywhere || *other == end) {
            if self.cuts.length(other) == last && (last == span || self.cuts.length(other - last) == span - last) {
                self.cuts.impose(other - tail, other);
                if tail < span {
                    self.cuts.impose(other - span, other - tail);
                }
            }
        }
    }

    /// The length of some run that ends at `end`, occurs again, and has a reason to start where it does.
    fn pick_repeat(&mut self, end: usize) -> Option<usize> {
        let reach = self.index.reach(end);
        let (mut chosen, mut seen) = (None, 0);
        for length in 2..=reach {
            let occurrences = self.index.run(end, length).occurrences;
            if occurrences == 1 {
                break;
            }
            if length == reach
                || self.index.run(end, length + 1).occurrences < occurrences
                || self.cuts.length(end - length) > 0
            {
                seen += 1;
                if self.below(seen) == 0 {
                    chosen = Some(length);
                }
            }
        }
        chosen
    }

    /// Makes the `length` notes before `end` a phrase wherever they occur. Half the time it spares phrases
    /// that hold them whole and are repeated.
    fn spread(&mut self, end: usize, length: usize) {
        let (index, spares) = (self.index, self.below(2) == 0);
        let mut free_from = 0;
        for other in index.ends_like(end, length) {
            let start = other - length;
            if start < free_from {
                continue;
            }
            let holder = self.cuts.end_after(start);
            if !(spares && other != end && holder >= other && self.cuts.entries(holder) > 1) {
                self.cuts.impose(start, other);
                free_from = other;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOAL: Goal<'_> = Goal { cost: &|size| size.entries + size.notes, is_brief: &|_| false, most_moves: 2000 };

    #[test]
    fn a_repeated_bar_and_its_tail_are_stored_once() {
        let bar = [1, 2, 3, 4, 5, 6, 7, 8];
        let text = [&bar[..], &bar, &bar[3..], &bar].concat();
        assert_eq!(cut(&[&text], &GOAL).unwrap(), [[&bar[..], &bar, &bar[3..], &bar]]);
    }

    #[test]
    fn phrases_spell_their_sections() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let texts = [1, 0, random.usize(1..300), random.usize(1..9)]
                .map(|length| (0..length).map(|_| random.u32(..3)).collect::<Vec<_>>());
            let phrases = cut(&texts.each_ref().map(Vec::as_slice), &GOAL).unwrap();
            assert_eq!(phrases.iter().map(|section| section.concat()).collect::<Vec<_>>(), texts);
        }
    }
}
