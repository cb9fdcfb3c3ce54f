//! Runs instructions from one stored state to the next.

use super::{Explorer, LOOK_UP};
use crate::check::effort::Exhausted;
use crate::check::graph::{Arg, NodeId, Pause};
use crate::check::proofs::forks::OPEN;
use vcsnd_core::proof::END;

impl Explorer<'_> {
    /// The arguments of a node, as zeros if they do not matter.
    pub(super) fn args(&self, node: NodeId) -> [u16; 2] {
        if !self.live.is_needed[node as usize] {
            return [0, 0];
        }
        let value = |arg| match arg {
            Arg::Known(value) => value.into(),
            Arg::Var(var) => self.values[usize::from(var.0)],
            Arg::Unknown(_) => OPEN,
        };
        let [left, right] = self.graph.nodes[node as usize].args;
        [value(left), value(right)]
    }

    pub(super) fn try_outcome(&mut self, outcome: u32) -> Result<Option<u32>, Exhausted> {
        let top = self.path.len() - 1;
        let outcome = self.forks.outcome(outcome);
        self.path[top].outcome = outcome;
        let node = self.path[top].node;
        if let Some(outcome) = outcome {
            self.restore(self.path[top].state);
            for (&arg, &value) in self.graph.node(node).args.iter().zip(&outcome.args) {
                if let Arg::Var(var) = arg
                    && self.slice.tracked.has(var)
                {
                    self.values[usize::from(var.0)] = value.into();
                }
            }
        }
        let args = outcome.map_or_else(|| self.args(node), |outcome| outcome.args.map(u16::from));
        self.run.clear();
        let next = self.run_from(node, args, outcome.is_some_and(|outcome| outcome.leaves_open))?;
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
        mut leaves_open: bool,
    ) -> Result<Option<NodeId>, Exhausted> {
        let (nodes, edges) = (&self.graph.nodes, &self.graph.edges);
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
                    self.values[usize::from(var.0)] = if leaves_open { OPEN } else { result.into() }
                }
                None if node.branches() => number += u32::from(result),
                _ => {}
            }
            if number >= node.edges.end || !self.is_possible[number as usize] {
                return Ok(None);
            }
            let edge = &edges[number as usize];
            self.found.is_taken[number as usize] = true;
            if edge.step.is_some() {
                self.run.push(number);
            }
            let Some(to) = edge.to else { return Ok(None) };
            if edge.pauses() {
                self.pause(number, to)?;
                return Ok(None);
            }
            (id, args, leaves_open) = (to, self.args(to), false);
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
            Pause::Countdown(counter) if (3..OPEN).contains(&self.values[usize::from(counter.0)]) => {
                std::mem::replace(&mut self.values[usize::from(counter.0)], 2) - 1
            }
            Pause::Countdown(_) | Pause::None => 1,
        };
        self.start_frame(resume, edge, self.starts[self.start].frame + u64::from(frames))
    }
}
