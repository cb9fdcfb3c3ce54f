//! Searches for a slice that is small enough to explore and large enough to settle a doubt.
//!
//! A slice grows by what one node reads. Two registers that move together add few states to each other, while an
//! unrelated counter multiplies them, so of the additions that prove nothing yet, the cheapest is kept.

use super::explore::{Exploration, Slice, explore};
use super::influence::Influence;
use super::values::Values;
use crate::check::effort::Effort;
use crate::check::graph::{Graph, NodeId, Vars};

/// The effort of one exploration in each round of the search.
const ROUNDS: [usize; 3] = [30_000, 300_000, 3_000_000];

#[derive(Clone, Copy)]
pub enum Doubt<'a> {
    /// Whether the index of this node stays in range.
    Index(NodeId),
    /// Whether a frame can stay for ever among the nodes that are marked.
    Loop(&'a [bool]),
}

impl Doubt<'_> {
    /// The nodes at which `attempt` leaves it open.
    pub fn remains(self, attempt: &Attempt) -> Vec<NodeId> {
        let Exploration { bad_indexes, endless_loops, .. } = &attempt.exploration;
        match self {
            Doubt::Index(id) => bad_indexes.contains_key(&id).then_some(id).as_slice().to_vec(),
            Doubt::Loop(nodes) => endless_loops.keys().copied().filter(|id| nodes[*id as usize]).collect(),
        }
    }

    pub fn is_settled_by(self, attempt: &Attempt) -> bool {
        self.remains(attempt).is_empty()
    }
}

pub struct Search<'a> {
    pub graph: &'a Graph<'a>,
    /// Each complete exploration rules out the edges that it did not take.
    pub values: Values,
}

/// A complete exploration.
pub struct Attempt {
    pub slice: Slice,
    pub exploration: Exploration,
    cost: usize,
}

impl Search<'_> {
    /// Explores `slice`, unless that takes more than `limit` besides a few passes over the graph.
    pub fn attempt(&mut self, slice: Slice, limit: usize, effort: &mut Effort) -> Option<Attempt> {
        let Values { args, is_possible, .. } = &mut self.values;
        let before = effort.left();
        let exploration = effort.within(limit + 64 * self.graph.nodes.len(), |effort| {
            explore(self.graph, slice, &|id, side| args[id as usize][side], is_possible, effort)
        });
        exploration.is_complete.then(|| {
            is_possible.clone_from(&exploration.is_taken);
            Attempt { slice, exploration, cost: before - effort.left() }
        })
    }

    /// Returns an attempt that settles `doubt`, or else the best one.
    pub fn settle(&mut self, doubt: Doubt<'_>, effort: &mut Effort) -> Option<Attempt> {
        // Most loops end whatever earlier frames left behind, and an index seldom stays in range that way.
        let (tracked, memories): (Vars, &[Vars]) = match doubt {
            Doubt::Index(id) => (self.graph.node(id).reads(), &[Vars::ALL]),
            Doubt::Loop(_) => (Vars::NONE, &[Vars::NONE, Vars::ALL]),
        };
        let mut best = None;
        for &limit in &ROUNDS {
            for &remembered in memories {
                let Some((attempt, is_whole)) = self.grow(doubt, Slice { tracked, remembered }, limit, effort) else {
                    continue;
                };
                if doubt.is_settled_by(&attempt) || is_whole && remembered == Vars::ALL {
                    return Some(attempt);
                }
                best = Some(attempt);
            }
        }
        best
    }

    /// Returns the last attempt that fitted `limit`, and whether it has every variable that could matter.
    fn grow(&mut self, doubt: Doubt<'_>, slice: Slice, limit: usize, effort: &mut Effort) -> Option<(Attempt, bool)> {
        let mut current = self.attempt(slice, limit, effort)?;
        let mut too_large: Vec<Vars> = Vec::new();
        while !doubt.is_settled_by(&current) {
            let influence = Influence {
                graph: self.graph,
                is_possible: &self.values.is_possible,
                pauses_end: matches!(doubt, Doubt::Loop(_)),
            };
            let Ok(larger) = influence.larger_slices(current.slice, &doubt.remains(&current), effort) else {
                break;
            };
            if larger.is_empty() {
                return Some((current, true));
            }
            let mut best: Option<Attempt> = None;
            for tracked in larger {
                if too_large.contains(&tracked) {
                    continue;
                }
                match self.attempt(Slice { tracked, ..slice }, limit, effort) {
                    Some(attempt) if doubt.is_settled_by(&attempt) => {
                        return Some((attempt, false));
                    }
                    Some(attempt) => best = best.filter(|best: &Attempt| best.cost <= attempt.cost).or(Some(attempt)),
                    None => too_large.push(tracked),
                }
            }
            let Some(best) = best else { break };
            current = best;
        }
        Some((current, false))
    }
}
