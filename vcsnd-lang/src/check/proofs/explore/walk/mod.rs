//! Takes frames in the order in which they turn up, and follows the ways through each depth first.

mod evidence;
mod run;

use super::{Exploration, Slice};
use crate::check::effort::{Effort, Exhausted};
use crate::check::graph::{Graph, Liveness, NodeId, Var, Vars};
use crate::check::interner::Interner;
use crate::check::proofs::Choice;
use crate::check::proofs::forks::{Domains, Forks, OPEN, Outcome};
use std::collections::BTreeMap;
use std::ops::Range;
use vcsnd_core::proof::{END, Lists, Opening};

/// The effort of finding a list in an [`Interner`], besides one unit for each of its words.
const LOOK_UP: usize = 3;
const NO_EDGE: u32 = u32::MAX;

/// What is known about a state. States are stored only where a frame starts, a loop closes or the way forks.
#[derive(Clone, Copy, Debug)]
struct Visit {
    progress: Progress,
    /// The first edge after which a frame started in this state.
    arrival: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
enum Progress {
    Waiting,
    /// The state is at this place in [`Explorer::path`].
    OnPath(u32),
    /// The frame goes on from the state as this entry of [`Frames::choices`] says.
    Done(u32),
}

/// A state on the way from the start of the frame to the instruction in hand.
struct Stage {
    state: u32,
    node: NodeId,
    /// The outcomes of its node that are still to be tried, and the one in hand. A node that reads nothing open has one.
    untried: Range<u32>,
    outcome: Option<Outcome>,
    /// The run that the outcome in hand led to.
    run: u32,
    /// Where its part of [`Explorer::ways`] starts.
    first_way: usize,
}

struct FrameStart {
    state: u32,
    /// The edge that ended the frame before, or [`NO_EDGE`].
    arrival: u32,
    frame: u64,
    /// The latest entry of [`Explorer::history`] that led here.
    history: Option<u32>,
}

struct Explorer<'a> {
    graph: &'a Graph<'a>,
    slice: Slice,
    live: &'a Liveness,
    is_possible: &'a [bool],
    forks: Forks<'a>,
    effort: &'a mut Effort,
    values: [u16; Var::COUNT],
    states: Interner,
    visits: Vec<Visit>,
    starts: Vec<FrameStart>,
    /// Each state and arrival of `starts` that [`Visit::arrival`] does not hold.
    later_arrivals: Interner,
    /// The entry of `starts` in hand.
    start: usize,
    /// Values that inputs and `{EXPR}`s were given, each with the entry before it.
    history: Vec<(Choice, Option<u32>)>,
    path: Vec<Stage>,
    /// The ways on that the stages of `path` have found so far.
    ways: Vec<[u32; 2]>,
    run: Vec<u32>,
    runs: Interner,
    choices: Interner,
    openings: Interner,
    found: Exploration,
}

/// Edges that are not `is_possible` are never taken.
pub fn explore(
    graph: &Graph<'_>,
    slice: Slice,
    domains: Domains<'_>,
    is_possible: &[bool],
    effort: &mut Effort,
) -> Exploration {
    let found = Exploration {
        is_complete: false,
        bad_indexes: BTreeMap::new(),
        endless_loops: BTreeMap::new(),
        is_taken: vec![false; graph.edges.len()],
        runs: Lists::default(),
        choices: Lists::default(),
        openings: Vec::new(),
    };
    let Ok(live) = slice.liveness(graph, effort) else {
        return found;
    };
    let mut explorer = Explorer {
        graph,
        slice,
        live: &live,
        is_possible,
        forks: Forks::new(graph, &live, domains, slice != Slice::EVERYTHING),
        effort,
        values: [OPEN; Var::COUNT],
        states: Interner::default(),
        visits: Vec::new(),
        starts: Vec::new(),
        later_arrivals: Interner::default(),
        start: 0,
        history: Vec::new(),
        path: Vec::new(),
        ways: Vec::new(),
        run: Vec::new(),
        runs: Interner::default(),
        choices: Interner::default(),
        openings: Interner::default(),
        found,
    };
    Exploration {
        is_complete: explorer.all_frames().is_ok(),
        runs: explorer.runs.lists,
        choices: explorer.choices.lists,
        ..explorer.found
    }
}

impl Explorer<'_> {
    fn all_frames(&mut self) -> Result<(), Exhausted> {
        assert_eq!(self.choices.intern(&[]).0, END);
        for var in self.live.before[0] & !Vars::UNKNOWNS {
            self.values[usize::from(var.0)] = 0;
        }
        self.start_frame(0, NO_EDGE, 0)?;
        while let Some(&FrameStart { state, arrival, frame, .. }) = self.starts.get(self.start) {
            let choice = self.frame(state)?;
            if self.openings.intern(&[arrival, choice]).1 {
                let edge = self.graph.edges.get(arrival as usize);
                self.found.openings.push(Opening {
                    at: self.graph.node(self.states.lists.get(state)[0]).pc,
                    cells: edge.map_or(0, |edge| edge.cells),
                    after: edge.and_then(|edge| Some(edge.step?.at)),
                    choice,
                    frame: Some(frame),
                });
            }
            self.start += 1;
        }
        Ok(())
    }

    /// The number of the state that the values make at `node`.
    fn store(&mut self, node: NodeId) -> Result<u32, Exhausted> {
        let mut key = [node; Var::COUNT + 1];
        let mut length = 1;
        for var in self.live.before[node as usize] {
            key[length] = self.values[usize::from(var.0)].into();
            length += 1;
        }
        self.effort.spend(LOOK_UP + length)?;
        let (state, is_new) = self.states.intern(&key[..length]);
        if is_new {
            self.visits.push(Visit { progress: Progress::Waiting, arrival: None });
        }
        Ok(state)
    }

    fn restore(&mut self, state: u32) -> NodeId {
        let key = self.states.lists.get(state);
        for (var, word) in self.live.before[key[0] as usize].zip(&key[1..]) {
            self.values[usize::from(var.0)] = *word as u16;
        }
        key[0]
    }

    fn start_frame(&mut self, node: NodeId, arrival: u32, frame: u64) -> Result<(), Exhausted> {
        let state = self.store(node)?;
        let is_new = match self.visits[state as usize].arrival {
            Some(first) => first != arrival && self.later_arrivals.intern(&[state, arrival]).1,
            None => self.visits[state as usize].arrival.replace(arrival).is_none(),
        };
        if is_new {
            let history = self.record_choices()?;
            self.starts.push(FrameStart { state, arrival, frame, history });
        }
        Ok(())
    }

    /// Follows every way from `state` to the end of the frame, depth first.
    fn frame(&mut self, state: u32) -> Result<u32, Exhausted> {
        let mut finished = self.enter(state)?;
        while let Some(stage) = self.path.last_mut() {
            if let Some(then) = finished {
                self.ways.push([stage.run, then]);
            }
            finished = match stage.untried.next() {
                Some(outcome) => self.try_outcome(outcome)?,
                None => Some(self.leave()?),
            };
        }
        Ok(finished.unwrap_or(END))
    }

    /// Returns how the frame goes on from `state` if that is known, and otherwise adds it to the path.
    fn enter(&mut self, state: u32) -> Result<Option<u32>, Exhausted> {
        match self.visits[state as usize].progress {
            Progress::Done(choice) => return Ok(Some(choice)),
            Progress::OnPath(place) => {
                self.note_endless_loop(place as usize)?;
                return Ok(Some(END));
            }
            Progress::Waiting => {}
        }
        self.visits[state as usize].progress = Progress::OnPath(self.path.len() as u32);
        let node = self.restore(state);
        let untried = match self.args(node) {
            args @ ([OPEN, _] | [_, OPEN]) => self.forks.outcomes(node, args, self.effort)?,
            _ => Forks::NO_FORK,
        };
        self.path.push(Stage { state, node, untried, outcome: None, run: 0, first_way: self.ways.len() });
        Ok(None)
    }

    fn leave(&mut self) -> Result<u32, Exhausted> {
        let Some(Stage { state, first_way, .. }) = self.path.pop() else {
            return Ok(END);
        };
        self.effort.spend(LOOK_UP + self.ways.len() - first_way)?;
        let (choice, _) = if self.ways.len() > first_way + 1 {
            let mut ways = self.ways[first_way..].to_vec();
            ways.sort();
            ways.dedup();
            self.choices.intern(ways.as_flattened())
        } else {
            self.choices.intern(self.ways[first_way..].as_flattened())
        };
        self.ways.truncate(first_way);
        self.visits[state as usize].progress = Progress::Done(choice);
        Ok(choice)
    }
}
