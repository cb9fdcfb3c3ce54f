//! Proves one script safe, or finds what may go wrong.
//!
//! Most scripts have few enough states to visit them all, which gives exact answers. For the others, value sets
//! settle most questions, and each that is left gets an exploration of only the variables that bear on it.

mod explore;
mod forks;
mod slices;
mod values;

pub use values::Values;

use super::byte_set::ByteSet;
use super::effort::{Effort, Exhausted};
use super::frames::Frames;
use super::graph::{Graph, NodeId, Reads, Unknown, Vars};
use crate::ir::Pc;
use explore::{Exploration, Slice, explore};
use slices::{Attempt, Doubt, Search};
use std::collections::BTreeSet;

/// The most effort for visiting all the states of one script.
pub const EXACT_EFFORT: usize = 4_000_000;
/// The most effort for settling one doubt that value sets leave.
const DOUBT_EFFORT: usize = 8_000_000;
/// The most effort for an exploration that could only improve a bound or a message.
const POLISH_EFFORT: usize = 300_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Index {
        at: Pc,
        index: u8,
    },
    /// With each step of the loop that leads backwards: from where, and to where.
    EndlessLoop {
        jumps: Vec<(Pc, Pc)>,
    },
}

/// A value of an input in one frame, or of an `{EXPR}`.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub unknown: Unknown,
    pub value: u8,
    pub frame: u64,
}

/// One way to make a fault happen.
#[derive(Clone, Debug)]
pub struct Case {
    pub frame: u64,
    /// The latest first.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub fault: Fault,
    /// `None` if the fault could be neither shown nor ruled out.
    pub case: Option<Case>,
}

pub enum Verdict {
    Safe(Frames),
    Refused(Vec<Finding>),
}

/// `exact_effort` is [`EXACT_EFFORT`], except in tests of the other analyses.
pub fn prove(
    graph: &Graph<'_>,
    exact_effort: usize,
    effort: &mut Effort,
) -> Result<Verdict, Exhausted> {
    let least = exact_effort.min(2000 + 64 * graph.nodes.len());
    let exact = effort.within(least + effort.spare(exact_effort), |effort| {
        explore_exactly(graph, &|range| range, effort)
    });
    let findings = findings_of(&exact);
    if !findings.is_empty() {
        return Ok(Verdict::Refused(findings));
    }
    if exact.is_complete {
        return Ok(Verdict::Safe(exact.into_frames(graph, true)));
    }

    let values = Values::of(graph, Reads::Control, effort)?;
    let mut search = Search { graph, values };
    let mut doubts = settle_indexes(&mut search, effort);
    let loops = settle_loops(&mut search, effort).ok_or(Exhausted)?;
    doubts.extend(
        loops
            .exploration
            .endless_loops
            .values()
            .map(|finding| finding.fault.clone()),
    );
    if doubts.is_empty() {
        return Ok(Verdict::Safe(
            without_dead_ends(&mut search, loops, effort)?.into_frames(graph, false),
        ));
    }
    effort.spend(1)?;
    let undecided = || {
        doubts
            .into_iter()
            .map(|fault| Finding { fault, case: None })
            .collect()
    };
    Ok(Verdict::Refused(
        probe(graph, exact_effort, effort).unwrap_or_else(undecided),
    ))
}

/// Explores every variable, with each unknown in the part of its range that `narrow` picks.
fn explore_exactly(
    graph: &Graph<'_>,
    narrow: &dyn Fn(ByteSet) -> ByteSet,
    effort: &mut Effort,
) -> Exploration {
    let domains = |id, side: usize| {
        let unknown = graph.unknown(graph.node(id).args[side]);
        narrow(unknown.map_or(ByteSet::ALL, |(_, range)| range))
    };
    explore(
        graph,
        Slice::EVERYTHING,
        &domains,
        &vec![true; graph.edges.len()],
        effort,
    )
}

fn findings_of(exploration: &Exploration) -> Vec<Finding> {
    let findings = exploration
        .bad_indexes
        .values()
        .chain(exploration.endless_loops.values());
    findings.cloned().collect()
}

/// Returns the indexes that remain in doubt.
fn settle_indexes(search: &mut Search<'_>, effort: &mut Effort) -> Vec<Fault> {
    let graph = search.graph;
    let excess = |id| Some((id, search.values.excess(graph, id)?));
    let mut pending: Vec<(NodeId, u8)> = graph.ids().rev().filter_map(excess).collect();
    let mut undecided = Vec::new();
    let mut undecided_at = BTreeSet::new();
    while let Some((id, mut index)) = pending.pop() {
        let at = graph.node(id).pc;
        if undecided_at.contains(&at) {
            continue;
        }
        // A script that is refused anyway is not worth a long search.
        let limit = if undecided.is_empty() {
            DOUBT_EFFORT
        } else {
            POLISH_EFFORT
        };
        if let Some(attempt) =
            effort.within(limit, |effort| search.settle(Doubt::Index(id), effort))
        {
            let bad_indexes = &attempt.exploration.bad_indexes;
            pending.retain(|(other, _)| bad_indexes.contains_key(other));
            match bad_indexes.get(&id).map(|finding| &finding.fault) {
                Some(Fault::Index { index: seen, .. }) => index = *seen,
                _ => continue,
            }
        }
        undecided_at.insert(at);
        undecided.push(Fault::Index { at, index });
    }
    undecided
}

/// The best view of the script's frames. Tests that depend on each other within a frame are kept in step if possible.
fn settle_loops(search: &mut Search<'_>, effort: &mut Effort) -> Option<Attempt> {
    let each_frame_alone = Slice {
        tracked: Vars::ALL,
        remembers: false,
    };
    let attempt = search.attempt(
        Doubt::Loops,
        each_frame_alone,
        effort.spare(POLISH_EFFORT),
        effort,
    );
    attempt.filter(Attempt::is_proof).or_else(|| {
        let limit = DOUBT_EFFORT + 256 * search.graph.nodes.len();
        effort.within(limit, |effort| search.settle(Doubt::Loops, effort))
    })
}

/// Rules out edges that lead only to what other slices have shown to be impossible, so that a back end never meets
/// a step to an instruction that has no step.
fn without_dead_ends(
    search: &mut Search<'_>,
    mut attempt: Attempt,
    effort: &mut Effort,
) -> Result<Exploration, Exhausted> {
    let graph = search.graph;
    loop {
        let is_possible = &mut search.values.is_possible;
        let mut pending: Vec<NodeId> = graph.ids().collect();
        while let Some(id) = pending.pop() {
            if graph
                .node(id)
                .edges
                .clone()
                .any(|edge| is_possible[edge as usize])
            {
                continue;
            }
            for &earlier in graph.predecessors.get(id) {
                effort.spend(graph.node(earlier).edges.len())?;
                for edge in graph.node(earlier).edges.clone().map(|edge| edge as usize) {
                    if graph.edges[edge].to == Some(id) && std::mem::take(&mut is_possible[edge]) {
                        pending.push(earlier);
                    }
                }
            }
        }
        if *is_possible == attempt.exploration.is_taken {
            return Ok(attempt.exploration);
        }
        attempt = search
            .attempt(Doubt::Loops, attempt.slice, effort.left(), effort)
            .ok_or(Exhausted)?;
    }
}

/// Looks for a concrete case with the unknowns held at the ends of their ranges, which reaches much later frames.
fn probe(graph: &Graph<'_>, exact_effort: usize, effort: &mut Effort) -> Option<Vec<Finding>> {
    if graph.unknowns.is_empty() {
        return None;
    }
    [ByteSet::greatest, ByteSet::least]
        .into_iter()
        .find_map(|end| {
            let narrow = |range| end(range).into_iter().collect();
            let limit = effort.spare(exact_effort / 4);
            let findings = findings_of(
                &effort.within(limit, |effort| explore_exactly(graph, &narrow, effort)),
            );
            (!findings.is_empty()).then_some(findings)
        })
}
