//! Visits every state that the variables of a slice can reach.
//!
//! A variable outside the slice is open: reading it tries every value of its domain. So is an input that this frame has
//! not yet read, and a result that may be any byte. With every variable in the slice, all that is found really happens.
//! With fewer, all that really happens is found.

mod walk;

pub use walk::explore;

use super::Finding;
use crate::check::byte_set::ByteSet;
use crate::check::effort::{Effort, Exhausted};
use crate::check::graph::{Edge, Graph, Liveness, NodeId, Reads, Unknown, Vars};
use std::collections::BTreeMap;
use vcsnd_core::proof::{Frames, Lists, Opening};
use vcsnd_core::vm::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    pub tracked: Vars,
    /// Those that keep their values from frame to frame. The others become open.
    pub remembered: Vars,
}

impl Slice {
    pub const EVERYTHING: Slice = Slice { tracked: Vars::ALL, remembered: Vars::ALL };

    pub fn with(self, other: Slice) -> Slice {
        Slice {
            tracked: self.tracked | other.tracked,
            remembered: self.tracked & self.remembered | other.tracked & other.remembered,
        }
    }

    fn forgotten(self, graph: &Graph<'_>) -> Vars {
        graph.inputs | !self.remembered
    }

    pub fn liveness(self, graph: &Graph<'_>, effort: &mut Effort) -> Result<Liveness, Exhausted> {
        Liveness::of(graph, Reads::Control, self.tracked, self.forgotten(graph), effort)
    }
}

pub struct Exploration {
    /// Whether every state was visited. If not, only the findings mean anything.
    pub is_complete: bool,
    /// The first index past the end at each node.
    pub bad_indexes: BTreeMap<NodeId, Finding>,
    /// The first endless loop through each loop head.
    pub endless_loops: BTreeMap<NodeId, Finding>,
    /// For each edge.
    pub is_taken: Vec<bool>,
    /// Edges that complete a step.
    runs: Lists,
    choices: Lists,
    openings: Vec<Opening>,
}

/// Explores every variable, with each unknown in the part of its range that `narrow` picks.
pub fn explore_exactly(
    graph: &Graph<'_>,
    narrow: &dyn Fn(Unknown, ByteSet) -> ByteSet,
    effort: &mut Effort,
) -> Exploration {
    let domains = |id, side: usize| {
        let unknown = graph.unknown(graph.node(id).args[side]);
        unknown.map_or(ByteSet::ALL, |(unknown, range)| narrow(unknown, range))
    };
    let every_edge = vec![true; graph.edges.len()];
    explore(graph, Slice::EVERYTHING, &domains, &every_edge, effort)
}

impl Exploration {
    pub fn findings(&self) -> Vec<Finding> {
        let findings = self.bad_indexes.values().chain(self.endless_loops.values());
        findings.cloned().collect()
    }

    /// The frames that were seen. Their numbers are kept if `are_real`.
    pub fn into_frames(mut self, graph: &Graph<'_>, are_real: bool) -> Frames {
        let taken = graph.edges.iter().zip(&self.is_taken).filter(|(_, is_taken)| **is_taken);
        let nested = |edge: &Edge| Some((edge.step?, edge.cells));
        let mut nested_steps: Vec<(Step, u8)> = taken.filter_map(|(edge, _)| nested(edge)).collect();
        nested_steps.sort();
        nested_steps.dedup();
        let mut steps: Vec<Step> = nested_steps.iter().map(|(step, _)| *step).collect();
        steps.dedup();
        let places: Vec<Option<usize>> =
            graph.edges.iter().map(|edge| nested_steps.binary_search(&nested(edge)?).ok()).collect();
        let place = |edge: &u32| places[*edge as usize];
        let mut runs = Lists::default();
        for run in self.runs.iter() {
            runs.push(&run.iter().filter_map(place).map(|place| place as u32).collect::<Vec<_>>());
        }
        for opening in &mut self.openings {
            opening.frame = opening.frame.filter(|_| are_real);
        }
        Frames { steps, nested_steps, runs, choices: self.choices, openings: self.openings }
    }
}
