//! Which variables outside a slice have a say in what happens inside it.

use super::explore::Slice;
use crate::check::effort::{Effort, Exhausted};
use crate::check::graph::{Graph, NodeId, Var, Vars};
use std::collections::{BTreeSet, VecDeque};

pub struct Influence<'a> {
    pub graph: &'a Graph<'a>,
    /// For each edge.
    pub is_possible: &'a [bool],
    /// Whether the question is answered once the frame is over.
    pub pauses_end: bool,
}

impl Influence<'_> {
    /// The variables of each slice that may say more than `slice` about the nodes `in_doubt`, the smallest first.
    pub fn larger_slices(
        &self,
        slice: Slice,
        in_doubt: &[NodeId],
        effort: &mut Effort,
    ) -> Result<Vec<Vars>, Exhausted> {
        let mut feeders = [Vars::NONE; Var::COUNT];
        for node in &self.graph.nodes {
            if let Some(var) = node.writes {
                feeders[usize::from(var.0)] |= node.reads();
            }
        }
        // Two sums of one input keep their distance, but only in a slice that has all three.
        let with_feeders = |mut vars: Vars| loop {
            let more = vars.fold(vars, |more, var| more | feeders[usize::from(var.0)]);
            if more == vars {
                break vars;
            }
            vars = more;
        };
        let mut larger = Vec::new();
        for reads in self.outside_reads(slice, in_doubt, effort)? {
            effort.spend(Var::COUNT)?;
            let singles = reads.map(Vars::only);
            let additions = singles.chain([reads, with_feeders(reads), with_feeders(reads | slice.tracked)]);
            larger.extend(additions.map(|addition| slice.tracked | addition));
        }
        larger.sort_by_key(|vars| (vars.len(), *vars));
        larger.dedup();
        Ok(larger)
    }

    /// What the nodes read that feed the slice, or that decide which of those runs next.
    fn outside_reads(
        &self,
        slice: Slice,
        in_doubt: &[NodeId],
        effort: &mut Effort,
    ) -> Result<BTreeSet<Vars>, Exhausted> {
        let graph = self.graph;
        let live = slice.liveness(graph, effort)?;
        let writes_slice = |id: NodeId| graph.node(id).written() & live.after[id as usize] != Vars::NONE;
        let mut matters: Vec<bool> = graph.ids().map(writes_slice).collect();
        for id in in_doubt {
            matters[*id as usize] = true;
        }
        let outside = |id: NodeId| graph.node(id).reads() & !slice.tracked;
        let mut reads: BTreeSet<Vars> = graph.ids().filter(|id| matters[*id as usize]).map(outside).collect();
        loop {
            effort.spend(8 * graph.nodes.len())?;
            let (inside, others): (Vec<NodeId>, _) = self.deciders(&matters).partition(|id| outside(*id) == Vars::NONE);
            reads.extend(others.into_iter().map(outside));
            if inside.is_empty() {
                reads.remove(&Vars::NONE);
                return Ok(reads);
            }
            // What decides whether a test of the slice runs matters too.
            inside.into_iter().for_each(|id| matters[id as usize] = true);
        }
    }

    /// Where each possible edge of a node leads, with `None` for an end.
    fn exits(&self, id: NodeId) -> impl Iterator<Item = Option<NodeId>> {
        let possible = self.graph.node(id).edges.clone().filter(|edge| self.is_possible[*edge as usize]);
        let edges = possible.map(|edge| self.graph.edges[edge as usize]);
        edges.map(|edge| edge.to.filter(|_| !(self.pauses_end && edge.pauses())))
    }

    /// The branches whose edges lead to different nodes that matter, or one to such a node and one to an end.
    fn deciders(&self, matters: &[bool]) -> impl Iterator<Item = NodeId> {
        const AN_END: Option<NodeId> = Some(NodeId::MAX);
        let graph = self.graph;
        let start = |id: NodeId| match matters[id as usize] {
            true => Some(id),
            false if self.exits(id).any(|to| to.is_none()) => AN_END,
            false => None,
        };
        let mut nearest: Vec<Option<NodeId>> = graph.ids().map(start).collect();
        let mut pending: VecDeque<NodeId> = graph.ids().filter(|id| nearest[*id as usize].is_some()).collect();
        while let Some(id) = pending.pop_front() {
            for &earlier in graph.predecessors.get(id) {
                if nearest[earlier as usize].is_none() && self.exits(earlier).any(|to| to == Some(id)) {
                    nearest[earlier as usize] = nearest[id as usize];
                    pending.push_back(earlier);
                }
            }
        }
        graph.ids().filter(|id| !matters[*id as usize]).filter(move |id| {
            let mut ends = self.exits(*id).map(|to| to.and_then(|to| nearest[to as usize]).or(AN_END));
            ends.next().is_some_and(|first| ends.any(|end| end != first))
        })
    }
}
