//! Decides which nodes become code, and in what order.

use super::graph::{Flow, Graph, NodeId, Role, Sleep};
use super::liveness::Liveness;
use super::lower::{Waiting, lower};
use super::memory::Memory;
use super::reach::Reach;
use super::runs::Runs;
use super::{constants, liveness};
use crate::asm::Ram;
use crate::engine::Context;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The optimised graph, which several layouts share.
pub(super) struct Scripts {
    pub graph: Graph,
    pub liveness: Liveness,
    pub memory: Memory,
    /// The pairs that starting a script sets to zero.
    pub cleared: BTreeSet<Ram>,
    pub landings: Vec<NodeId>,
}

impl Scripts {
    pub fn compile(context: &Context<'_>, reach: &Reach, waiting: Waiting) -> Rc<Scripts> {
        let mut graph = lower(context, reach, waiting);
        constants::fold(&mut graph, context.program.module());
        let liveness = liveness::prune(&mut graph);
        let memory = Memory::allocate(&graph, &liveness);
        let cleared = memory.clear_at_start(&mut graph);
        Rc::new(Scripts { landings: graph.landings(), graph, liveness, memory, cleared })
    }

    /// For each node, where the script woke from its last sleep, if that is always the same.
    fn wakings(&self) -> Vec<Option<Option<NodeId>>> {
        let step = |id: NodeId, woke_at: &Option<NodeId>| match &self.graph[id].flow {
            Flow::Sleep(sleep) => vec![(sleep.to, Some(self.landings[sleep.to.0]))],
            flow => flow.successors().into_iter().map(|to| (to, *woke_at)).collect(),
        };
        self.graph.propagate(None, step, |known, arriving| *known != arriving && known.take().is_some())
    }
}

/// Where control goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Node(NodeId),
    EndOfTurn,
}

impl Place {
    pub const STOP: Place = Place::Node(Graph::STOP);
}

pub(super) struct Schedule {
    pub scripts: Rc<Scripts>,
    /// Set if a run of data follows every sleep, be it an empty one.
    pub runs: Option<Runs>,
    /// Whether the turn counts a sleep's frames.
    pub has_timer: bool,
    /// The sleeps that wake where the last one did, and so have nothing to note down.
    repeats: Vec<bool>,
    /// The nodes that have code or data, but for the stop.
    pub order: Vec<NodeId>,
    /// Whether any way leads to each node.
    is_reached: Vec<bool>,
}

impl Schedule {
    pub fn new(scripts: Rc<Scripts>, runs: Option<Runs>) -> Schedule {
        let graph = &scripts.graph;
        let wakings = scripts.wakings();
        let sleep = |id: NodeId| match graph[id].flow {
            Flow::Sleep(sleep) if wakings[id.0].is_some() => Some(sleep),
            _ => None,
        };
        let has_timer = runs.is_some() || graph.ids().filter_map(sleep).any(|sleep| sleep.frames > 1);
        let repeats = |id: NodeId| {
            !has_timer && sleep(id).is_some_and(|sleep| wakings[id.0] == Some(Some(scripts.landings[sleep.to.0])))
        };
        let (repeats, is_reached) = (graph.ids().map(repeats).collect(), vec![false; graph.nodes.len()]);
        let mut schedule = Schedule { scripts, runs, has_timer, repeats, order: Vec::new(), is_reached };
        for entry in schedule.graph().entries.clone() {
            schedule.place_all_from(entry);
        }
        schedule
    }

    pub fn graph(&self) -> &Graph {
        &self.scripts.graph
    }

    pub fn place(&self, id: NodeId) -> Place {
        let landing = self.scripts.landings[id.0];
        if self.repeats(landing) && self.graph()[landing].assigns.is_empty() {
            Place::EndOfTurn
        } else {
            Place::Node(landing)
        }
    }

    pub fn repeats(&self, sleeper: NodeId) -> bool {
        self.repeats[sleeper.0]
    }

    pub fn stops(&self) -> bool {
        self.is_reached[Graph::STOP.0]
    }

    /// The sleeps of [`order`](Self::order) that have to note down where they wake. The entries come first.
    pub fn sleeps(&self) -> Vec<(NodeId, Sleep)> {
        let others = self.order.iter().filter(|id| self.graph()[**id].role != Role::Entry && !self.repeats(**id));
        self.graph()
            .entries
            .iter()
            .chain(others)
            .filter_map(|id| match self.graph()[*id].flow {
                Flow::Sleep(sleep) => Some((*id, sleep)),
                _ => None,
            })
            .collect()
    }

    /// Where the code goes on after a sleep and the data that follows it.
    pub fn after_run(&self, sleeper: NodeId, sleep: Sleep) -> NodeId {
        let last = self.runs.as_ref().and_then(|runs| runs.after(sleeper).last());
        last.map_or(sleep.to, |chunk| chunk.sleep.to)
    }

    /// The nodes that one leads to, with the one that should follow it last.
    fn followers(&self, id: NodeId) -> Vec<NodeId> {
        let graph = self.graph();
        let ways = match &graph[id].flow {
            Flow::Sleep(sleep) => vec![self.after_run(id, *sleep)],
            Flow::Call { routine, back } => vec![*routine, *back],
            Flow::Return(_) => Vec::new(),
            flow => flow.successors(),
        };
        let node = |to: NodeId| {
            if let Place::Node(node) = self.place(to) { Some(node) } else { None }
        };
        let mut followers: Vec<NodeId> = ways.into_iter().filter_map(node).collect();
        if let Flow::Branch { .. } = graph[id].flow {
            followers.sort_by_key(|to| Reverse((graph[*to].site, Reverse(*to))));
        }
        followers
    }

    /// Reverse postorder, in which most nodes follow all that lead to them and most jumps fall through.
    fn place_all_from(&mut self, entry: NodeId) {
        let first = self.order.len();
        let mut path = vec![(entry, self.followers(entry).into_iter())];
        while let Some((id, followers)) = path.last_mut() {
            let Some(next) = followers.next() else {
                self.order.push(*id);
                path.pop();
                continue;
            };
            if !std::mem::replace(&mut self.is_reached[next.0], true) && next != Graph::STOP {
                path.push((next, self.followers(next).into_iter()));
            }
        }
        self.order[first..].reverse();
    }
}
