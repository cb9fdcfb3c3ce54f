//! Value sets: what each variable may hold at each node, whatever the others hold.

use crate::check::byte_set::ByteSet;
use crate::check::effort::{Effort, Exhausted};
use crate::check::graph::{Action, Arg, Graph, Liveness, Node, NodeId, Reads, Var, Vars};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use vcsnd_core::ir::{AluOp, Cond};

/// Beyond this many pairs of operands, only their bits are considered.
const MAX_PAIRS: usize = 1024;
/// The effort that is worth spending before sets that keep growing are taken to hold everything.
const PATIENCE: usize = 8_000_000;

pub struct Values {
    /// For each node, its arguments, where they matter.
    pub args: Vec<[ByteSet; 2]>,
    /// For each edge, whether it may be taken.
    pub is_possible: Vec<bool>,
    /// The volume at the end of any frame, if that was asked for.
    pub volume: ByteSet,
}

struct Analysis<'a> {
    graph: &'a Graph<'a>,
    live: Vec<Vars>,
    /// The sets of the live variables of all nodes, and where each node's start.
    sets: Vec<ByteSet>,
    starts: Vec<usize>,
    /// For each node, how often its sets have grown.
    growths: Vec<usize>,
    max_growths: usize,
}

impl Values {
    pub fn of(graph: &Graph<'_>, reads: Reads, effort: &mut Effort) -> Result<Values, Exhausted> {
        let Liveness { before, is_needed, .. } = Liveness::of(graph, reads, Vars::ALL, graph.inputs, effort)?;
        let mut starts = vec![0];
        for live in &before {
            starts.push(starts[starts.len() - 1] + live.len());
        }
        let (count, size) = (graph.nodes.len(), starts[graph.nodes.len()]);
        effort.spend(8 * (count + size))?;
        let mut analysis = Analysis {
            graph,
            live: before,
            sets: vec![ByteSet::EMPTY; size],
            starts,
            growths: vec![0; count],
            max_growths: 4 + effort.spare(PATIENCE) / (8 * count + 2 * size),
        };
        let mut values = Values {
            args: vec![[ByteSet::EMPTY; 2]; count],
            is_possible: vec![false; graph.edges.len()],
            volume: ByteSet::EMPTY,
        };
        let mut results = vec![ByteSet::EMPTY; count];
        let ranks = ranks(graph);

        let mut state = [ByteSet::only(0); Var::COUNT];
        analysis.reset(&mut state, analysis.live[0] & Vars::UNKNOWNS);
        analysis.merge(&state, 0);
        let mut pending = BinaryHeap::from([Reverse((0, 0))]);
        let mut is_pending = vec![false; count];
        while let Some(Reverse((_, id))) = pending.pop() {
            let (node, index) = (graph.node(id), id as usize);
            is_pending[index] = false;
            if is_needed[index] {
                analysis.load(&mut state, id);
                let args = node.args.map(|arg| match arg {
                    Arg::Known(value) => ByteSet::only(value),
                    Arg::Var(var) => state[usize::from(var.0)],
                    Arg::Unknown(number) => graph.unknowns[number as usize].1,
                });
                if args != values.args[index] && !node.branches() {
                    results[index] = results_of(node, args, effort)?;
                }
                values.args[index] = args;
            }
            for (choice, edge) in graph.edges_of(node).iter().enumerate() {
                effort.spend(8 + 2 * analysis.live[index].len())?;
                analysis.load(&mut state, id);
                if is_needed[index] && !pass(node, choice, values.args[index], results[index], &mut state) {
                    continue;
                }
                values.is_possible[node.edges.start as usize + choice] = true;
                let Some(to) = edge.to else { continue };
                if edge.pauses() {
                    values.volume = values.volume | state[usize::from(Var::VOLUME.0)];
                    analysis.reset(&mut state, analysis.live[to as usize] & graph.inputs);
                }
                if analysis.merge(&state, to) && !std::mem::replace(&mut is_pending[to as usize], true) {
                    pending.push(Reverse((ranks[to as usize], to)));
                }
            }
        }
        Ok(values)
    }

    /// The greatest index that node `id` may use, if that is past the end.
    pub fn excess(&self, graph: &Graph<'_>, id: NodeId) -> Option<u8> {
        let entries = graph.node(id).entries()?;
        self.args[id as usize][0].greatest().filter(|index| usize::from(*index) >= entries)
    }
}

impl Analysis<'_> {
    fn load(&self, state: &mut [ByteSet; Var::COUNT], id: NodeId) {
        let sets = &self.sets[self.starts[id as usize]..];
        for (place, var) in self.live[id as usize].enumerate() {
            state[var.0 as usize] = sets[place];
        }
    }

    /// Gives `unknowns` their whole ranges.
    fn reset(&self, state: &mut [ByteSet; Var::COUNT], unknowns: Vars) {
        for var in unknowns {
            if let Some((_, range)) = self.graph.unknown(Arg::Var(var)) {
                state[usize::from(var.0)] = range;
            }
        }
    }

    /// Returns whether that told node `id` anything new.
    fn merge(&mut self, state: &[ByteSet; Var::COUNT], id: NodeId) -> bool {
        let index = id as usize;
        let widens = self.growths[index] > self.max_growths && self.graph.node(id).is_loop_head;
        let sets = &mut self.sets[self.starts[index]..];
        let mut has_grown = self.growths[index] == 0;
        for (place, var) in self.live[index].enumerate() {
            let merged = sets[place] | state[var.0 as usize];
            if merged != sets[place] {
                sets[place] = if widens && var.unknown().is_none() { ByteSet::ALL } else { merged };
                has_grown = true;
            }
        }
        self.growths[index] += usize::from(has_grown);
        has_grown
    }
}

/// Each node's place in an order that has a loop's body before what follows the loop.
fn ranks(graph: &Graph<'_>) -> Vec<u32> {
    let mut ranks = vec![u32::MAX; graph.nodes.len()];
    let mut next_rank = graph.nodes.len() as u32;
    let mut path = vec![(0, graph.node(0).edges.clone())];
    ranks[0] = 0;
    while let Some((id, edges)) = path.last_mut() {
        match edges.next_back().map(|edge| graph.edges[edge as usize].to) {
            Some(Some(to)) if ranks[to as usize] == u32::MAX => {
                ranks[to as usize] = 0;
                path.push((to, graph.node(to).edges.clone()));
            }
            Some(_) => {}
            None => {
                next_rank -= 1;
                ranks[*id as usize] = next_rank;
                path.pop();
            }
        }
    }
    ranks
}

/// Changes `state` as `node` does on the way to its edge `choice`. Returns false if it cannot take that edge.
fn pass(
    node: &Node<'_>,
    choice: usize,
    args: [ByteSet; 2],
    results: ByteSet,
    state: &mut [ByteSet; Var::COUNT],
) -> bool {
    let [left, right] = args;
    let narrowed = match node.action {
        Action::Test(condition) => {
            let condition = if choice == 1 { condition } else { opposite(condition) };
            [left & satisfying(condition, right), right & satisfying(mirrored(condition), left)]
        }
        Action::Switch => [left & u8::try_from(choice).map_or(ByteSet::EMPTY, ByteSet::only), right],
        Action::Lookup(entries) => [left & ByteSet::below(entries.len()), right],
        Action::Copy | Action::Alu(_) | Action::ShiftRight => args,
    };
    for (side, arg) in node.args.iter().enumerate() {
        if let Arg::Var(var) = arg {
            state[usize::from(var.0)] = narrowed[side];
        }
    }
    if let Some(var) = node.writes {
        state[usize::from(var.0)] = results;
    }
    !narrowed[0].is_empty() && !narrowed[1].is_empty()
}

fn opposite(condition: Cond) -> Cond {
    match condition {
        Cond::Eq => Cond::Ne,
        Cond::Ne => Cond::Eq,
        Cond::Lt => Cond::Ge,
        Cond::Le => Cond::Gt,
        Cond::Gt => Cond::Le,
        Cond::Ge => Cond::Lt,
    }
}

/// The same condition with its operands swapped.
fn mirrored(condition: Cond) -> Cond {
    match condition {
        Cond::Eq | Cond::Ne => condition,
        Cond::Lt => Cond::Gt,
        Cond::Le => Cond::Ge,
        Cond::Gt => Cond::Lt,
        Cond::Ge => Cond::Le,
    }
}

/// The left operands for which `condition` holds with some value of `right`.
fn satisfying(condition: Cond, right: ByteSet) -> ByteSet {
    let (Some(least), Some(greatest)) = (right.least(), right.greatest()) else {
        return ByteSet::EMPTY;
    };
    let (least, greatest) = (usize::from(least), usize::from(greatest));
    match condition {
        Cond::Eq => right,
        Cond::Ne if least == greatest => !right,
        Cond::Ne => ByteSet::ALL,
        Cond::Lt => ByteSet::below(greatest),
        Cond::Le => ByteSet::below(greatest + 1),
        Cond::Gt => !ByteSet::below(least + 1),
        Cond::Ge => !ByteSet::below(least),
    }
}

fn results_of(node: &Node<'_>, [left, right]: [ByteSet; 2], effort: &mut Effort) -> Result<ByteSet, Exhausted> {
    if let Action::Copy = node.action {
        return Ok(left);
    }
    if node.args[0] == node.args[1] {
        effort.spend(left.len())?;
        return Ok(left.values().filter_map(|value| node.result(value, value)).collect());
    }
    let pairs = left.len() * right.len();
    match node.action {
        Action::Alu(AluOp::Add) => {
            effort.spend(right.len())?;
            Ok(right.values().fold(ByteSet::EMPTY, |sums, addend| sums | left.plus(addend)))
        }
        Action::Alu(operation) if pairs > MAX_PAIRS => {
            effort.spend(left.len() + right.len() + 256)?;
            let [left_bits, right_bits] = [left, right].map(|set| set.values().fold(0, |bits, value| bits | value));
            let (bits, greatest) = match operation {
                AluOp::And => (left_bits & right_bits, left.greatest().min(right.greatest())),
                _ => (left_bits | right_bits, None),
            };
            Ok((0..=greatest.unwrap_or(u8::MAX)).filter(|value| value & !bits == 0).collect())
        }
        _ => {
            effort.spend(pairs)?;
            let mut results = ByteSet::EMPTY;
            for right in right.values() {
                for left in left.values() {
                    if let Some(result) = node.result(left, right) {
                        results.insert(result);
                    }
                }
            }
            Ok(results)
        }
    }
}
