//! Visits every state that the variables of a slice can reach.
//!
//! A variable outside the slice, or an input that this frame has not yet read, is open: reading it tries every value
//! of its domain. With every variable in the slice, all that is found really happens. With fewer, all that really
//! happens is found.

use super::forks::{Domains, Forks, OPEN, Outcome};
use super::{Case, Choice, Fault, Finding};
use crate::check::effort::{Effort, Exhausted};
use crate::check::frames::{END, Frames, Opening};
use crate::check::graph::{Arg, Edge, Graph, Liveness, NodeId, Pause, Reads, Var, Vars};
use crate::check::lists::{Interner, Lists};
use crate::vm::{Exit, Step};
use std::collections::BTreeMap;
use std::ops::Range;

/// The effort of finding a list in an [`Interner`], besides one unit for each of its words.
const LOOK_UP: usize = 3;
const NO_EDGE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    pub tracked: Vars,
    /// Those that keep their values from frame to frame. The others become open.
    pub remembered: Vars,
}

impl Slice {
    pub const EVERYTHING: Slice = Slice {
        tracked: Vars::ALL,
        remembered: Vars::ALL,
    };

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
        Liveness::of(
            graph,
            Reads::Control,
            self.tracked,
            self.forgotten(graph),
            effort,
        )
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

impl Exploration {
    /// The frames that were seen. Their numbers are kept if `are_real`.
    pub fn into_frames(mut self, graph: &Graph<'_>, are_real: bool) -> Frames {
        let taken = graph
            .edges
            .iter()
            .zip(&self.is_taken)
            .filter(|(_, is_taken)| **is_taken);
        let nested = |edge: &Edge| Some((edge.step?, edge.cells));
        let mut nested_steps: Vec<(Step, u8)> =
            taken.filter_map(|(edge, _)| nested(edge)).collect();
        nested_steps.sort_unstable();
        nested_steps.dedup();
        let mut steps: Vec<Step> = nested_steps.iter().map(|(step, _)| *step).collect();
        steps.dedup();
        let places: Vec<Option<usize>> = graph
            .edges
            .iter()
            .map(|edge| nested_steps.binary_search(&nested(edge)?).ok())
            .collect();
        let place = |edge: &u32| places[*edge as usize];
        let mut runs = Lists::default();
        for run in self.runs.iter() {
            runs.push(
                &run.iter()
                    .filter_map(place)
                    .map(|place| place as u32)
                    .collect::<Vec<_>>(),
            );
        }
        for opening in &mut self.openings {
            opening.frame = opening.frame.filter(|_| are_real);
        }
        Frames {
            steps,
            nested_steps,
            runs,
            choices: self.choices,
            openings: self.openings,
        }
    }
}

/// What is known about a state. States are stored only where a frame starts, a loop closes or the way forks.
#[derive(Clone, Copy)]
struct Visit {
    progress: Progress,
    /// The first edge after which a frame started in this state.
    arrival: Option<u32>,
}

#[derive(Clone, Copy)]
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
        forks: Forks::new(graph, &live, domains),
        effort,
        values: [OPEN; Var::COUNT],
        states: Interner::new(),
        visits: Vec::new(),
        starts: Vec::new(),
        later_arrivals: Interner::new(),
        start: 0,
        history: Vec::new(),
        path: Vec::new(),
        ways: Vec::new(),
        run: Vec::new(),
        runs: Interner::new(),
        choices: Interner::new(),
        openings: Interner::new(),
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
        while let Some(&FrameStart {
            state,
            arrival,
            frame,
            ..
        }) = self.starts.get(self.start)
        {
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
            key[length] = self.values[var.0 as usize] as u32;
            length += 1;
        }
        self.effort.spend(LOOK_UP + length)?;
        let (state, is_new) = self.states.intern(&key[..length]);
        if is_new {
            self.visits.push(Visit {
                progress: Progress::Waiting,
                arrival: None,
            });
        }
        Ok(state)
    }

    fn restore(&mut self, state: u32) -> NodeId {
        let key = self.states.lists.get(state);
        let mut place = 0;
        for var in self.live.before[key[0] as usize] {
            place += 1;
            self.values[var.0 as usize] = key[place] as u16;
        }
        key[0]
    }

    fn start_frame(&mut self, node: NodeId, arrival: u32, frame: u64) -> Result<(), Exhausted> {
        let state = self.store(node)?;
        let is_new = match self.visits[state as usize].arrival {
            Some(first) => first != arrival && self.later_arrivals.intern(&[state, arrival]).1,
            None => self.visits[state as usize]
                .arrival
                .replace(arrival)
                .is_none(),
        };
        if is_new {
            let history = self.record_choices()?;
            self.starts.push(FrameStart {
                state,
                arrival,
                frame,
                history,
            });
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
        self.path.push(Stage {
            state,
            node,
            untried,
            outcome: None,
            run: 0,
            first_way: self.ways.len(),
        });
        Ok(None)
    }

    fn leave(&mut self) -> Result<u32, Exhausted> {
        let Some(Stage {
            state, first_way, ..
        }) = self.path.pop()
        else {
            return Ok(END);
        };
        self.effort.spend(LOOK_UP + self.ways.len() - first_way)?;
        let (choice, _) = if self.ways.len() > first_way + 1 {
            let mut ways = self.ways[first_way..].to_vec();
            ways.sort_unstable();
            ways.dedup();
            self.choices.intern(ways.as_flattened())
        } else {
            self.choices.intern(self.ways[first_way..].as_flattened())
        };
        self.ways.truncate(first_way);
        self.visits[state as usize].progress = Progress::Done(choice);
        Ok(choice)
    }

    /// The arguments of a node, as zeros if they do not matter.
    fn args(&self, node: NodeId) -> [u16; 2] {
        if !self.live.is_needed.as_slice()[node as usize] {
            return [0, 0];
        }
        let value = |arg| match arg {
            Arg::Known(value) => value as u16,
            Arg::Var(var) => self.values[var.0 as usize],
            Arg::Unknown(_) => OPEN,
        };
        let [left, right] = self.graph.nodes.as_slice()[node as usize].args;
        [value(left), value(right)]
    }

    fn try_outcome(&mut self, outcome: u32) -> Result<Option<u32>, Exhausted> {
        let top = self.path.len() - 1;
        let outcome = self.forks.outcome(outcome);
        self.path[top].outcome = outcome;
        let node = self.path[top].node;
        if let Some(outcome) = outcome {
            self.restore(self.path[top].state);
            for (arg, value) in self.graph.node(node).args.into_iter().zip(outcome.args) {
                if let Arg::Var(var) = arg
                    && self.slice.tracked.has(var)
                {
                    self.values[usize::from(var.0)] = value.into();
                }
            }
        }
        let args = outcome.map_or_else(|| self.args(node), |outcome| outcome.args.map(u16::from));
        self.run.clear();
        let next = self.run_from(node, args)?;
        self.effort.spend(LOOK_UP)?;
        self.path[top].run = self.runs.intern(&self.run).0;
        match next {
            Some(node) => {
                let state = self.store(node)?;
                self.enter(state)
            }
            None => Ok(Some(END)),
        }
    }

    /// Runs until the frame is over, or up to a node at which states are stored.
    fn run_from(
        &mut self,
        mut id: NodeId,
        mut args: [u16; 2],
    ) -> Result<Option<NodeId>, Exhausted> {
        let (nodes, edges) = (self.graph.nodes.as_slice(), self.graph.edges.as_slice());
        loop {
            self.effort.spend(1)?;
            let node = &nodes[id as usize];
            let Some(result) = node.result(args[0] as u8, args[1] as u8) else {
                self.note_bad_index(id, args[0] as u8)?;
                return Ok(None);
            };
            let mut number = node.edges.start;
            match node.writes {
                Some(var) if self.slice.tracked.has(var) => {
                    self.values[var.0 as usize] = result as u16
                }
                None if node.branches() => number += result as u32,
                _ => {}
            }
            if number >= node.edges.end || !self.is_possible[number as usize] {
                return Ok(None);
            }
            let edge = &edges[number as usize];
            self.found.is_taken.as_mut_slice()[number as usize] = true;
            if edge.step.is_some() {
                self.run.push(number);
            }
            let Some(to) = edge.to else { return Ok(None) };
            if edge.pauses() {
                self.pause(number, to)?;
                return Ok(None);
            }
            (id, args) = (to, self.args(to));
            if nodes[id as usize].is_loop_head || args[0] == OPEN || args[1] == OPEN {
                return Ok(Some(id));
            }
        }
    }

    fn pause(&mut self, edge: u32, resume: NodeId) -> Result<(), Exhausted> {
        for var in self.live.before[resume as usize] & self.slice.forgotten(self.graph) {
            self.values[usize::from(var.0)] = OPEN;
        }
        let frames = match self.graph.edges[edge as usize].pause {
            Pause::Frames(frames) => frames,
            // The frames of a countdown are all alike but the last, so one of the others stands for them all.
            Pause::Countdown(counter)
                if (3..OPEN).contains(&self.values[usize::from(counter.0)]) =>
            {
                std::mem::replace(&mut self.values[usize::from(counter.0)], 2) - 1
            }
            Pause::Countdown(_) | Pause::None => 1,
        };
        self.start_frame(
            resume,
            edge,
            self.starts[self.start].frame + u64::from(frames),
        )
    }

    /// Adds what the path has chosen for inputs and `{EXPR}`s to the history, and returns the latest entry.
    fn record_choices(&mut self) -> Result<Option<u32>, Exhausted> {
        let Some(&FrameStart {
            frame, mut history, ..
        }) = self.starts.get(self.start)
        else {
            return Ok(None);
        };
        if self.graph.unknowns.is_empty() || self.slice != Slice::EVERYTHING {
            return Ok(None);
        }
        self.effort.spend(self.path.len())?;
        for stage in &self.path {
            let Some(outcome) = stage.outcome else {
                continue;
            };
            for side in [0, 1] {
                if let Some((unknown, _)) =
                    self.graph.unknown(self.graph.node(stage.node).args[side])
                    && outcome.was_open[side]
                {
                    self.effort.spend(8)?;
                    self.history.push((
                        Choice {
                            unknown,
                            value: outcome.args[side],
                            frame,
                        },
                        history,
                    ));
                    history = Some(self.history.len() as u32 - 1);
                }
            }
        }
        Ok(history)
    }

    fn finding(&mut self, fault: Fault) -> Result<Finding, Exhausted> {
        let latest = self.record_choices()?;
        let entries = std::iter::successors(latest, |entry| self.history[*entry as usize].1);
        let choices: Vec<Choice> = entries
            .map(|entry| self.history[entry as usize].0)
            .collect();
        self.effort.spend(8 * choices.len())?;
        let case = Case {
            frame: self.starts[self.start].frame,
            choices,
        };
        Ok(Finding {
            fault,
            case: (self.slice == Slice::EVERYTHING).then_some(case),
        })
    }

    fn note_bad_index(&mut self, id: NodeId, index: u8) -> Result<(), Exhausted> {
        if !self.found.bad_indexes.contains_key(&id) {
            let finding = self.finding(Fault::Index {
                at: self.graph.node(id).pc,
                index,
            })?;
            self.found.bad_indexes.insert(id, finding);
        }
        Ok(())
    }

    /// The path has come back to the stage at `place`.
    fn note_endless_loop(&mut self, place: usize) -> Result<(), Exhausted> {
        let id = self.path[place].node;
        if !self.found.endless_loops.contains_key(&id) {
            let edges = self.path[place..]
                .iter()
                .flat_map(|stage| self.runs.lists.get(stage.run));
            let steps: Vec<Step> = edges
                .filter_map(|edge| self.graph.edges[*edge as usize].step)
                .collect();
            self.effort.spend(steps.len())?;
            let jumps = steps.iter().filter_map(|step| match step.exit {
                Exit::To(to) if to <= step.at => Some((step.at, to)),
                _ => None,
            });
            let mut jumps: Vec<_> = jumps.collect();
            jumps.sort_unstable();
            jumps.dedup();
            let finding = self.finding(Fault::EndlessLoop { jumps })?;
            self.found.endless_loops.insert(id, finding);
        }
        Ok(())
    }
}
