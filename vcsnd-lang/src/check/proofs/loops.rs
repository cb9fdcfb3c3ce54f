//! Finds a view of a script's frames in which each of them ends, for a script with too many states to visit.

use super::explore::{Exploration, Slice};
use super::slices::{Attempt, Doubt, Search};
use super::{DOUBT_EFFORT, POLISH_EFFORT};
use crate::check::byte_set::ByteSet;
use crate::check::effort::{Effort, Exhausted};
use crate::check::graph::{Arg, Graph, NodeId, Var, Vars};

/// The most values of a variable that is remembered only to get a closer bound.
const FEW_VALUES: usize = 16;

impl Search<'_> {
    /// The exploration has endless loops only where they could not be ruled out.
    pub fn frames(&mut self, effort: &mut Effort) -> Result<Exploration, Exhausted> {
        let attempt = match self.close_view(effort) {
            Some(attempt) => attempt,
            None => self.least_view(effort)?,
        };
        if attempt.exploration.endless_loops.is_empty() {
            self.without_dead_ends(attempt, effort)
        } else {
            Ok(attempt.exploration)
        }
    }

    /// Keeps tests in step that depend on each other, so that the worst frame is not one that mixes their branches.
    fn close_view(&mut self, effort: &mut Effort) -> Option<Attempt> {
        let mut sets = [ByteSet::EMPTY; Var::COUNT];
        for (node, values) in self.graph.nodes.iter().zip(&self.values.args) {
            for (arg, values) in node.args.iter().zip(values) {
                if let Arg::Var(var) = arg {
                    sets[usize::from(var.0)] = sets[usize::from(var.0)] | *values;
                }
            }
        }
        let is_small = |var: &Var| sets[usize::from(var.0)].len() <= FEW_VALUES;
        let small = Vars::ALL.filter(is_small).fold(Vars::NONE, |small, var| small | Vars::only(var));
        let slices = [(Vars::ALL, small), (Vars::ALL, Vars::NONE), (small, small)];
        slices.into_iter().find_map(|(tracked, remembered)| {
            let attempt = self.attempt(Slice { tracked, remembered }, effort.spare(POLISH_EFFORT), effort);
            attempt.filter(|attempt| attempt.exploration.endless_loops.is_empty())
        })
    }

    /// Tracks just what each loop needs to end.
    fn least_view(&mut self, effort: &mut Effort) -> Result<Attempt, Exhausted> {
        let nothing = Slice { tracked: Vars::NONE, remembered: Vars::NONE };
        let mut view = self.attempt(nothing, effort.left(), effort).ok_or(Exhausted)?;
        while let Some(&id) = view.exploration.endless_loops.keys().next() {
            effort.spend(8 * self.graph.nodes.len())?;
            let doubt = Doubt::Loop(&circuit(self.graph, id));
            let limit = DOUBT_EFFORT + doubt.last_round() + 256 * self.graph.nodes.len();
            let proof = effort.within(limit, |effort| self.settle(doubt, effort));
            let proof = proof.filter(|attempt| doubt.is_settled_by(attempt));
            match proof.and_then(|proof| self.attempt(view.slice.with(proof.slice), limit, effort)) {
                Some(larger) => view = larger,
                None => {
                    view.exploration.endless_loops.retain(|other, _| *other == id);
                    break;
                }
            }
        }
        Ok(view)
    }

    /// Rules out edges that lead only to what other slices have shown to be impossible, so that a back end never meets
    /// a step to an instruction that has no step.
    fn without_dead_ends(&mut self, mut attempt: Attempt, effort: &mut Effort) -> Result<Exploration, Exhausted> {
        let graph = self.graph;
        loop {
            let is_possible = &mut self.values.is_possible;
            let mut pending: Vec<NodeId> = graph.ids().collect();
            while let Some(id) = pending.pop() {
                if graph.node(id).edges.clone().any(|edge| is_possible[edge as usize]) {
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
            attempt = self.attempt(attempt.slice, effort.left(), effort).ok_or(Exhausted)?;
        }
    }
}

/// Marks the nodes that lie on a way from node `id` back to itself within a frame.
fn circuit(graph: &Graph<'_>, id: NodeId) -> Vec<bool> {
    let followers = |id: NodeId| {
        let edges = graph.edges_of(graph.node(id)).iter();
        edges.filter_map(|edge| if edge.pauses() { None } else { edge.to })
    };
    let mut is_after = vec![false; graph.nodes.len()];
    let mut pending = vec![id];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_after[id as usize], true) {
            pending.extend(followers(id));
        }
    }
    let mut is_inside = vec![false; graph.nodes.len()];
    pending.push(id);
    while let Some(id) = pending.pop() {
        if is_after[id as usize] && !std::mem::replace(&mut is_inside[id as usize], true) {
            let predecessors = graph.predecessors.get(id).iter();
            pending.extend(predecessors.copied().filter(|earlier| followers(*earlier).any(|to| to == id)));
        }
    }
    is_inside
}
