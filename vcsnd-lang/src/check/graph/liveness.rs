//! Which variables matter where. States that differ only in the others are one state.

use super::{Graph, Node, NodeId, Var, Vars};
use crate::check::effort::{Effort, Exhausted};

/// The reads that matter for their own sake.
#[derive(Clone, Copy, Debug)]
pub enum Reads {
    /// Tests and indexes.
    Control,
    /// Those, and the volume at the end of a frame.
    ControlAndVolume,
    /// Tests, indexes, and whatever leaves the script.
    Effects,
    All,
}

pub struct Liveness {
    /// For each node, the variables whose values matter before it runs.
    pub before: Vec<Vars>,
    pub after: Vec<Vars>,
    /// For each node, whether its arguments matter.
    pub is_needed: Vec<bool>,
}

impl Liveness {
    /// Only `tracked` variables can matter, and those that are `forgotten` only within a frame.
    pub fn of(
        graph: &Graph<'_>,
        reads: Reads,
        tracked: Vars,
        forgotten: Vars,
        effort: &mut Effort,
    ) -> Result<Liveness, Exhausted> {
        let count = graph.nodes.len();
        effort.spend(count)?;
        let mut live =
            Liveness { before: vec![Vars::NONE; count], after: vec![Vars::NONE; count], is_needed: vec![false; count] };
        let heard = match reads {
            Reads::ControlAndVolume => Vars::only(Var::VOLUME),
            Reads::Control | Reads::Effects | Reads::All => Vars::NONE,
        };
        let matters = |node: &Node<'_>| match reads {
            Reads::All => true,
            Reads::Effects if node.writes.is_none_or(|var| var == Var::VOLUME) => true,
            _ => node.branches() || node.entries().is_some(),
        };
        let mut pending: Vec<NodeId> = graph.ids().collect();
        let mut is_pending = vec![true; count];
        while let Some(id) = pending.pop() {
            let (node, index) = (graph.node(id), id as usize);
            effort.spend(1 + node.edges.len())?;
            is_pending[index] = false;
            let mut after = Vars::NONE;
            for edge in graph.edges_of(node) {
                let there = edge.to.map_or(Vars::NONE, |to| live.before[to as usize]);
                after |= if edge.pauses() { there & !forgotten | heard } else { there };
            }
            let is_needed = matters(node) || after & node.written() != Vars::NONE;
            let read = if is_needed { node.reads() & tracked } else { Vars::NONE };
            let before = after & !node.written() | read;
            (live.after[index], live.is_needed[index]) = (after, is_needed);
            if before != live.before[index] {
                live.before[index] = before;
                for &earlier in graph.predecessors.get(id) {
                    if !std::mem::replace(&mut is_pending[earlier as usize], true) {
                        pending.push(earlier);
                    }
                }
            }
        }
        Ok(live)
    }
}
