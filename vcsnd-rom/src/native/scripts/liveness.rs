//! Finds the values that will be read or heard, and drops the work that makes any other.

use super::graph::{Assign, Flow, Graph, Node, NodeId, Var};
use std::collections::BTreeSet;
use vcsnd_core::ir::TiaReg;

pub(super) type Live = BTreeSet<Var>;

/// The variables that matter on the way into each node.
pub(super) struct Liveness(Vec<Live>);

/// Steps backwards over an assignment, and says whether it matters.
pub(super) fn undo(live: &mut Live, assign: Assign) -> bool {
    let matters = live.remove(&assign.target) || matches!(assign.target, Var::Output(_));
    if matters {
        live.extend(assign.expr.reads());
    }
    matters
}

impl Liveness {
    fn of(graph: &Graph) -> Liveness {
        let predecessors = graph.predecessors();
        let mut liveness = Liveness(vec![Live::new(); graph.nodes.len()]);
        let mut pending: BTreeSet<NodeId> = graph.ids().collect();
        while let Some(id) = pending.pop_last() {
            let mut live = liveness.after_assigns(&graph[id]);
            for assign in graph[id].assigns.iter().rev() {
                undo(&mut live, *assign);
            }
            if live != liveness.0[id.0] {
                liveness.0[id.0] = live;
                pending.extend(&predecessors[id.0]);
            }
        }
        liveness
    }

    pub fn before(&self, id: NodeId) -> &Live {
        &self.0[id.0]
    }

    pub fn after_assigns(&self, node: &Node) -> Live {
        let mut live: Live = node.flow.successors().into_iter().flat_map(|to| self.before(to)).copied().collect();
        match &node.flow {
            Flow::Branch { test, .. } => {
                live.extend(test.left.var());
                live.extend(test.right.var());
            }
            Flow::Switch { on, .. } => live.extend(on.var()),
            Flow::Sleep(sleep) if sleep.is_silent => live.extend([Var::Tia(TiaReg::Audv)]),
            Flow::Sleep(_) => live.extend(TiaReg::ALL.map(Var::Tia)),
            Flow::Go(_) | Flow::Call { .. } | Flow::Return(_) | Flow::Stop => {}
        }
        live
    }
}

/// Drops assignments that do not matter and choices that lead the same way, and returns what is then live.
pub(super) fn prune(graph: &mut Graph) -> Liveness {
    // A choice that is dropped may leave more to drop. Real scripts are done in two or three rounds.
    const MOST_ROUNDS: usize = 8;
    let mut liveness = drop_dead_assigns(graph);
    for _ in 0..MOST_ROUNDS {
        if !drop_idle_choices(graph) {
            break;
        }
        liveness = drop_dead_assigns(graph);
    }
    liveness
}

fn drop_dead_assigns(graph: &mut Graph) -> Liveness {
    let liveness = Liveness::of(graph);
    for node in &mut graph.nodes {
        let mut live = liveness.after_assigns(node);
        node.assigns.reverse();
        node.assigns.retain(|assign| undo(&mut live, *assign));
        node.assigns.reverse();
    }
    liveness
}

fn drop_idle_choices(graph: &mut Graph) -> bool {
    let landings = graph.landings();
    let mut has_dropped = false;
    for node in &mut graph.nodes {
        let ways = node.flow.successors();
        let is_choice = matches!(node.flow, Flow::Branch { .. } | Flow::Switch { .. });
        if is_choice && ways.iter().all(|way| landings[way.0] == landings[ways[0].0]) {
            node.flow = Flow::Go(ways[0]);
            has_dropped = true;
        }
    }
    has_dropped
}
