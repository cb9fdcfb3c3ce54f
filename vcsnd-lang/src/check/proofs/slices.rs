//! Searches for a slice that is small enough to explore and large enough to settle a doubt.
//!
//! A slice grows by what one node reads. Two registers that move together add few states to each other, while an
//! unrelated counter multiplies them, so of the additions that prove nothing yet, the cheapest is kept.

use super::explore::{Exploration, Slice, explore};
use super::influence::Influence;
use super::values::Values;
use crate::check::effort::Effort;
use crate::check::graph::{Edge, Graph, Node, NodeId, Vars};

/// The effort of one exploration in each round of the search but the last.
const FIRST_ROUNDS: [usize; 2] = [30_000, 300_000];

#[derive(Clone, Copy, Debug)]
pub enum Doubt<'a> {
    /// Whether the index of this node stays in range.
    Index(NodeId),
    /// Whether a frame can stay for ever among the nodes that are marked.
    Loop(&'a [bool]),
}

impl Doubt<'_> {
    /// The effort of one exploration in the last round.
    ///
    /// A loop often compares one byte with another, so it gets enough to go round once for each pair of values.
    pub fn last_round(self) -> usize {
        const PAIRS: usize = 256 * 256;
        const LONGEST_BODY: usize = 32;
        match self {
            Doubt::Index(_) => 3_000_000,
            Doubt::Loop(nodes) => {
                let body = nodes.iter().filter(|is_inside| **is_inside).count();
                PAIRS * (64 + 8 * body.min(LONGEST_BODY))
            }
        }
    }

    /// What each test reads that can leave the loop.
    fn exit_reads(self, graph: &Graph<'_>) -> Vec<Vars> {
        let Doubt::Loop(is_inside) = self else { return Vec::new() };
        let leaves = |edge: &Edge| edge.pauses() || edge.to.is_none_or(|to| !is_inside[to as usize]);
        let inside = graph.ids().filter(|id| is_inside[*id as usize]).map(|id| graph.node(id));
        inside.filter(|node| graph.edges_of(node).iter().any(leaves)).map(Node::reads).collect()
    }

    /// The nodes at which `attempt` leaves it open.
    pub fn remains(self, attempt: &Attempt) -> Vec<NodeId> {
        let Exploration { bad_indexes, endless_loops, .. } = &attempt.exploration;
        match self {
            Doubt::Index(id) => bad_indexes.contains_key(&id).then_some(id).into_iter().collect(),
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
        for limit in FIRST_ROUNDS.into_iter().chain([doubt.last_round()]) {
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
        let exits = doubt.exit_reads(self.graph);
        while !doubt.is_settled_by(&current) {
            let influence = Influence {
                graph: self.graph,
                is_possible: &self.values.is_possible,
                pauses_end: matches!(doubt, Doubt::Loop(_)),
            };
            let Ok(mut larger) = influence.larger_slices(current.slice, &doubt.remains(&current), effort) else {
                break;
            };
            if larger.is_empty() {
                return Some((current, true));
            }
            // A loop ends by one of its tests, so effort goes first to the slices that can follow such a test.
            larger.sort_by_key(|tracked| !exits.iter().any(|reads| *reads & !*tracked == Vars::NONE));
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
