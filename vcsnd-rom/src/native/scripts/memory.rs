//! Gives the variables their bytes. Two that are never live together share one.

use super::graph::{Flow, Graph, NodeId, Role, Var};
use super::liveness::{Liveness, undo};
use crate::asm::{Ram, Variable};
use crate::engine::MAX_TEMP;
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::ir::{Module, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Home {
    /// A byte for each channel.
    Pair(usize),
    /// A scratch byte, which will do for a value that no frame leaves to the next.
    Scratch(usize),
}

/// A variable of one unit.
type Key = (usize, Var);

#[derive(Default)]
pub(super) struct Memory {
    homes: BTreeMap<Key, Home>,
    pairs: usize,
    pub scratch: usize,
}

pub(super) const fn pair(number: usize) -> Ram {
    Ram::new("cell").nth(number)
}

impl Memory {
    pub fn allocate(graph: &Graph, liveness: &Liveness) -> Memory {
        let mut conflicts: BTreeMap<Key, BTreeSet<Var>> = BTreeMap::new();
        let mut lasting = BTreeSet::new();
        let predecessors = graph.predecessors();
        let runs = |id: &NodeId| !predecessors[id.0].is_empty() && graph[*id].role != Role::Entry;
        for node in graph.ids().filter(runs).map(|id| &graph[id]) {
            let mut live = liveness.after_assigns(node);
            if let Flow::Sleep(_) = node.flow {
                lasting.extend(live.iter().map(|var| (node.unit, *var)));
            }
            let read = node.assigns.iter().flat_map(|assign| assign.expr.reads());
            for var in read.chain(live.iter().copied()).filter(|var| var.is_private()) {
                conflicts.entry((node.unit, var)).or_default();
            }
            for assign in node.assigns.iter().rev() {
                for var in live.iter().filter(|var| var.is_private() && assign.target.is_private()) {
                    conflicts.entry((node.unit, *var)).or_default().insert(assign.target);
                    conflicts.entry((node.unit, assign.target)).or_default().insert(*var);
                }
                undo(&mut live, *assign);
            }
        }

        let mut keys: Vec<Key> = conflicts.keys().copied().collect();
        keys.sort_by_key(|key| (!lasting.contains(key), std::cmp::Reverse(conflicts[key].len())));
        let mut memory = Memory::default();
        for key in keys {
            let taken = conflicts[&key].iter().filter_map(|other| memory.homes.get(&(key.0, *other)).copied());
            let home = memory.free_home(&taken.collect(), lasting.contains(&key));
            memory.homes.insert(key, home);
        }
        memory
    }

    fn free_home(&mut self, taken: &BTreeSet<Home>, is_lasting: bool) -> Home {
        let scratch = (0..if is_lasting { 0 } else { MAX_TEMP }).map(Home::Scratch);
        let mut homes = (0..self.pairs).map(Home::Pair).chain(scratch);
        let home = homes.find(|home| !taken.contains(home)).unwrap_or(Home::Pair(self.pairs));
        match home {
            Home::Pair(number) => self.pairs = self.pairs.max(number + 1),
            Home::Scratch(number) => self.scratch = self.scratch.max(number + 1),
        }
        home
    }

    pub fn home(&self, unit: usize, var: Var) -> Option<Home> {
        self.homes.get(&(unit, var)).copied()
    }

    /// Takes the zeroing of pairs out of each script's first frame, which tends to be its worst, and returns them.
    /// The audio registers stay there, since a write to them would be heard at once.
    pub fn clear_at_start(&self, graph: &mut Graph) -> BTreeSet<Ram> {
        let mut cleared = BTreeSet::new();
        for node in graph.nodes.iter_mut().filter(|node| node.role == Role::Clearing) {
            node.assigns.retain(|assign| {
                let Some(Home::Pair(number)) = self.home(node.unit, assign.target) else {
                    return true;
                };
                cleared.insert(pair(number));
                false
            });
        }
        cleared
    }

    pub fn variables(&self, module: &Module, channels: usize) -> Vec<Variable> {
        let variable = |number| {
            let sharers = self.homes.iter().filter(|(_, home)| **home == Home::Pair(number));
            let names: BTreeSet<String> = sharers.map(|((_, var), _)| describe(*var, module)).collect();
            pair(number).holds(channels, Vec::from_iter(names).join(", or "))
        };
        (0..self.pairs).map(variable).collect()
    }
}

fn describe(var: Var, module: &Module) -> String {
    match var {
        Var::Cell(cell) => match usize::from(Reg::COUNT - 1).checked_sub(cell) {
            Some(register) => format!("REG{register}"),
            None => "an argument".into(),
        },
        Var::Flag | Var::SavedFlag(_) => "a flag".into(),
        Var::Link(routine) => format!("the caller of {}", module[routine].name),
        Var::Frames | Var::Rounds => "the count of a WAIT".into(),
        Var::Tia(register) => register.name().into(),
        Var::Output(output) => module[output].name.clone(),
    }
}
