//! Searches for a slice that is small enough to explore and large enough to settle a doubt.
//!
//! A slice grows by one variable at a time. Two registers that move together add few states to each other, while an
//! unrelated counter multiplies them, so the variable that costs least is tried first.

use super::explore::{Exploration, Slice, explore};
use super::values::Values;
use crate::check::effort::{Effort, Exhausted};
use crate::check::graph::{Graph, NodeId, Vars};
use std::collections::VecDeque;

/// The effort of one exploration in each round of the search.
const ROUNDS: [usize; 3] = [30_000, 300_000, 3_000_000];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// Whether the index of this node stays in range.
    Index(NodeId),
    /// Whether every frame ends.
    Loops,
}

impl Doubt {
    /// The nodes at which `exploration` leaves it open.
    fn remains(self, exploration: &Exploration) -> Vec<NodeId> {
        match self {
            Doubt::Index(id) => {
                Vec::from_iter(exploration.bad_indexes.contains_key(&id).then_some(id))
            }
            Doubt::Loops => exploration.endless_loops.keys().copied().collect(),
        }
    }
}

pub struct Search<'a> {
    pub graph: &'a Graph<'a>,
    /// Each complete exploration rules out the edges that it did not take.
    pub values: Values,
}

pub struct Attempt {
    pub slice: Slice,
    pub exploration: Exploration,
    remains: Vec<NodeId>,
    cost: usize,
}

impl Attempt {
    pub fn is_proof(&self) -> bool {
        self.remains.is_empty()
    }
}

impl Search<'_> {
    /// Explores `slice`, unless that takes more than `limit` besides a few passes over the graph.
    pub fn attempt(
        &mut self,
        doubt: Doubt,
        slice: Slice,
        limit: usize,
        effort: &mut Effort,
    ) -> Option<Attempt> {
        let Values {
            args, is_possible, ..
        } = &mut self.values;
        let before = effort.left();
        let exploration = effort.within(limit + 64 * self.graph.nodes.len(), |effort| {
            explore(
                self.graph,
                slice,
                &|id, side| args[id as usize][side],
                is_possible,
                effort,
            )
        });
        exploration.is_complete.then(|| {
            is_possible.clone_from(&exploration.is_taken);
            Attempt {
                slice,
                remains: doubt.remains(&exploration),
                exploration,
                cost: before - effort.left(),
            }
        })
    }

    /// Returns a proof, or else the best attempt.
    pub fn settle(&mut self, doubt: Doubt, effort: &mut Effort) -> Option<Attempt> {
        let (tracked, memories): (Vars, &[bool]) = match doubt {
            Doubt::Index(id) => (self.graph.node(id).reads(), &[true]),
            Doubt::Loops => (Vars::NONE, &[false, true]),
        };
        let mut best = None;
        for limit in ROUNDS {
            for &remembers in memories {
                let Some((attempt, is_final)) =
                    self.grow(doubt, Slice { tracked, remembers }, limit, effort)
                else {
                    continue;
                };
                if attempt.is_proof() || is_final && remembers {
                    return Some(attempt);
                }
                best = Some(attempt);
            }
        }
        best
    }

    /// Returns the last attempt that fitted `limit`, and whether it has every variable that could matter.
    fn grow(
        &mut self,
        doubt: Doubt,
        slice: Slice,
        limit: usize,
        effort: &mut Effort,
    ) -> Option<(Attempt, bool)> {
        let mut current = self.attempt(doubt, slice, limit, effort)?;
        while !current.is_proof() {
            let Ok(candidates) = self.influences(doubt, &current, effort) else {
                break;
            };
            if candidates == Vars::NONE {
                return Some((current, true));
            }
            let mut best: Option<Attempt> = None;
            for var in candidates {
                let slice = Slice {
                    tracked: current.slice.tracked | Vars::only(var),
                    ..current.slice
                };
                let Some(attempt) = self.attempt(doubt, slice, limit, effort) else {
                    continue;
                };
                if attempt.is_proof() {
                    return Some((attempt, false));
                }
                let rank = |attempt: &Attempt| (attempt.remains.len(), attempt.cost);
                best = best.into_iter().chain([attempt]).min_by_key(rank);
            }
            let Some(best) = best else { break };
            current = best;
        }
        Some((current, false))
    }

    /// The variables outside the slice that feed those inside, or that decide which of the nodes that matter runs next.
    fn influences(
        &self,
        doubt: Doubt,
        attempt: &Attempt,
        effort: &mut Effort,
    ) -> Result<Vars, Exhausted> {
        let graph = self.graph;
        let live = attempt.slice.liveness(graph, effort)?;
        let writes_slice =
            |id: NodeId| graph.node(id).written() & live.after[id as usize] != Vars::NONE;
        let mut matters: Vec<bool> = graph.ids().map(writes_slice).collect();
        for id in &attempt.remains {
            matters[*id as usize] = true;
        }
        let outside = |id: NodeId| graph.node(id).reads() & !attempt.slice.tracked;
        let mut influences = Vars::NONE;
        graph
            .ids()
            .filter(|id| matters[*id as usize])
            .for_each(|id| influences |= outside(id));
        loop {
            effort.spend(8 * graph.nodes.len())?;
            let deciders = self.deciders(&matters, doubt == Doubt::Loops);
            deciders.iter().for_each(|id| influences |= outside(*id));
            // What decides whether a test of the slice runs matters too.
            let mut inside = deciders
                .into_iter()
                .filter(|id| outside(*id) == Vars::NONE)
                .peekable();
            if inside.peek().is_none() {
                return Ok(influences);
            }
            inside.for_each(|id| matters[id as usize] = true);
        }
    }

    /// The branches whose edges lead to different nodes that matter, or one to such a node and one to an end.
    fn deciders(&self, matters: &[bool], pauses_end: bool) -> Vec<NodeId> {
        const AN_END: Option<NodeId> = Some(NodeId::MAX);
        let graph = self.graph;
        let exits = |id: NodeId| {
            let node = graph.node(id);
            let edges = graph.edges_of(node).iter().zip(node.edges.clone());
            let possible = edges.filter(|(_, number)| self.values.is_possible[*number as usize]);
            possible.map(|(edge, _)| edge.to.filter(|_| !(pauses_end && edge.pauses())))
        };
        // The nearest node that matters, or an end, from each node.
        let start = |id: NodeId| match matters[id as usize] {
            true => Some(id),
            false if exits(id).any(|to| to.is_none()) => AN_END,
            false => None,
        };
        let mut nearest: Vec<Option<NodeId>> = graph.ids().map(start).collect();
        let mut pending: VecDeque<NodeId> = graph
            .ids()
            .filter(|id| nearest[*id as usize].is_some())
            .collect();
        while let Some(id) = pending.pop_front() {
            for &earlier in graph.predecessors.get(id) {
                if nearest[earlier as usize].is_none() && exits(earlier).any(|to| to == Some(id)) {
                    nearest[earlier as usize] = nearest[id as usize];
                    pending.push_back(earlier);
                }
            }
        }
        let decides = |id: &NodeId| {
            let mut ends = exits(*id).map(|to| to.and_then(|to| nearest[to as usize]).or(AN_END));
            ends.next()
                .is_some_and(|first| ends.any(|end| end != first))
        };
        graph
            .ids()
            .filter(|id| !matters[*id as usize])
            .filter(decides)
            .collect()
    }
}
