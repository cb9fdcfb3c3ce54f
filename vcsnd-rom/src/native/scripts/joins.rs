//! What the registers hold where several ways meet.
//!
//! The code at the head of a loop is written before the way back to it. So it is written on a guess, that the way back
//! keeps all that the ways in hold, and written again on a weaker guess until that is true.

use super::graph::NodeId;
use super::held::Held;
use std::collections::BTreeMap;

/// Each time settles at least one more level of nested loops.
const MOST_GUESSES: usize = 5;

pub(super) struct Joins<'a> {
    /// How many ways lead to each node. On one that is never reported, as from a sleep, nothing is held.
    ways_in: &'a [usize],
    /// How many ways to each node have been written, and what is held on all of them.
    arrivals: BTreeMap<NodeId, (usize, Held)>,
    /// The most that may be held at the nodes where a guess proved wrong.
    limits: BTreeMap<NodeId, Held>,
    guesses: usize,
}

impl<'a> Joins<'a> {
    pub fn new(ways_in: &'a [usize]) -> Joins<'a> {
        Joins { ways_in, arrivals: BTreeMap::new(), limits: BTreeMap::new(), guesses: 0 }
    }

    pub fn arrive(&mut self, id: NodeId, held: Held) {
        let (count, on_every_way) = self.arrivals.entry(id).or_insert_with(|| (0, held.clone()));
        *count += 1;
        on_every_way.meet(&held);
    }

    fn certain(&self, id: NodeId) -> Held {
        let complete = self.arrivals.get(&id).filter(|(count, _)| *count == self.ways_in[id.0]);
        complete.map(|(_, held)| held.clone()).unwrap_or_default()
    }

    /// What to write a node's code for.
    pub fn guess(&self, id: NodeId) -> Held {
        let Some((_, so_far)) = self.arrivals.get(&id).filter(|_| self.guesses < MOST_GUESSES) else {
            return self.certain(id);
        };
        let mut held = so_far.clone();
        if let Some(limit) = self.limits.get(&id) {
            held.meet(limit);
        }
        held
    }

    /// Once all the code is written, says whether every guess was right, and makes ready to write it again.
    pub fn confirm(&mut self, guessed: &BTreeMap<NodeId, Held>) -> bool {
        let mut is_right = true;
        for (id, guess) in guessed {
            let mut held = guess.clone();
            held.meet(&self.certain(*id));
            if held != *guess {
                self.limits.insert(*id, held);
                is_right = false;
            }
        }
        self.arrivals.clear();
        self.guesses += 1;
        is_right
    }
}
