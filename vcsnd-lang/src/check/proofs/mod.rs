//! Proves one script safe, or finds what may go wrong.
//!
//! Most scripts have few enough states to visit them all, which gives exact answers. For the others, value sets
//! settle most questions, and each that is left gets an exploration of only the variables that bear on it.
//! What is still in doubt then is played, to find the case of a fault that happens very late or for rare inputs.

mod cases;
mod explore;
mod forks;
mod influence;
mod loops;
mod replay;
mod slices;
mod values;

pub use values::Values;

use super::effort::{Effort, Exhausted};
use super::graph::{Graph, NodeId, Reads, Unknown};
use explore::explore_exactly;
use replay::{Ending, replay};
use slices::{Doubt, Search};
use vcsnd_core::ir::Pc;
use vcsnd_core::proof::Frames;

/// The most effort for visiting all the states of one script.
pub const EXACT_EFFORT: usize = 4_000_000;
/// The most effort for settling one doubt that value sets leave.
const DOUBT_EFFORT: usize = 8_000_000;
/// The most effort for an exploration that could only improve a bound or a message.
const POLISH_EFFORT: usize = 300_000;
/// The most indexes of one script that are reported as undecided.
const MAX_UNDECIDED: usize = 8;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Index {
        at: Pc,
        index: u8,
    },
    /// `at` is the `GO` that closes the loop.
    EndlessLoop {
        at: Pc,
    },
}

impl Fault {
    pub fn at(self) -> Pc {
        let (Fault::Index { at, .. } | Fault::EndlessLoop { at }) = self;
        at
    }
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

impl Verdict {
    /// Whether the script is refused for a fault that was neither shown nor ruled out.
    pub fn is_undecided(&self) -> bool {
        matches!(self, Verdict::Refused(findings) if findings.iter().all(|finding| finding.case.is_none()))
    }
}

/// The exact verdict, or `None` if `limit` is too little effort to reach one.
pub fn visit_every_state(graph: &Graph<'_>, limit: usize, effort: &mut Effort) -> Option<Verdict> {
    let exact = effort.within(limit, |effort| explore_exactly(graph, &|_, range| range, effort));
    let findings = exact.findings();
    if !findings.is_empty() {
        return Some(Verdict::Refused(findings));
    }
    exact.is_complete.then(|| Verdict::Safe(exact.into_frames(graph, true)))
}

/// The verdict on a script with too many states to visit. A worst frame from it is an upper bound.
pub fn approximate(graph: &Graph<'_>, effort: &mut Effort) -> Result<Verdict, Exhausted> {
    let values = Values::of(graph, Reads::Control, effort)?;
    let mut search = Search { graph, values };
    let mut doubts = settle_indexes(&mut search, effort);
    let frames = search.frames(effort)?;
    doubts.extend(frames.endless_loops.values().map(|finding| finding.fault));
    if doubts.is_empty() {
        return Ok(Verdict::Safe(frames.into_frames(graph, false)));
    }
    // A doubt that was left for lack of effort is not the script's fault.
    effort.spend(1)?;
    let mut findings = if graph.unknowns.is_empty() {
        match replay(graph, &|_| 0, effort) {
            Ending::Faulty(finding) => vec![finding],
            // Nothing else can happen. A loop in doubt would still leave the worst frame unknown.
            Ending::Safe if frames.endless_loops.is_empty() => {
                return Ok(Verdict::Safe(frames.into_frames(graph, false)));
            }
            Ending::Safe | Ending::Undecided => Vec::new(),
        }
    } else {
        cases::with_unknowns(graph, effort)
    };
    if findings.is_empty() {
        findings.extend(doubts.into_iter().map(|fault| Finding { fault, case: None }));
    }
    Ok(Verdict::Refused(findings))
}

/// Returns the indexes that remain in doubt.
fn settle_indexes(search: &mut Search<'_>, effort: &mut Effort) -> Vec<Fault> {
    let graph = search.graph;
    let excess = |id| Some((id, search.values.excess(graph, id)?));
    let mut pending: Vec<(NodeId, u8)> = graph.ids().rev().filter_map(excess).collect();
    let mut undecided = Vec::new();
    while undecided.len() < MAX_UNDECIDED
        && let Some((id, mut index)) = pending.pop()
    {
        let at = graph.node(id).pc;
        // A script that is refused anyway is not worth a long search.
        let limit = if undecided.is_empty() { DOUBT_EFFORT } else { POLISH_EFFORT };
        if let Some(attempt) = effort.within(limit, |effort| search.settle(Doubt::Index(id), effort)) {
            let bad_indexes = &attempt.exploration.bad_indexes;
            pending.retain(|(other, _)| bad_indexes.contains_key(other));
            match bad_indexes.get(&id).map(|finding| &finding.fault) {
                Some(Fault::Index { index: seen, .. }) => index = *seen,
                _ => continue,
            }
        }
        pending.retain(|(other, _)| graph.node(*other).pc != at);
        undecided.push(Fault::Index { at, index });
    }
    undecided
}
