//! Which statement may follow which, and how far each is from a goal.

use super::code::{Address, Code, Statement};
use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

/// The cost of a way that does not exist.
pub(super) const NEVER: u64 = u64::MAX;
/// What a subroutine costs is worked out through this many levels of `gosub`.
const NESTING: usize = 3;

/// The work that may still be spent on a program. It counts statements, so every machine gives the same verdict.
pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub const STEPS: usize = 200_000_000;

    pub fn new() -> Budget {
        Budget(Cell::new(Budget::STEPS))
    }

    pub fn left(&self) -> usize {
        self.0.get()
    }

    /// Returns whether any is left.
    pub fn spend(&self, steps: usize) -> bool {
        self.0.update(|left| left.saturating_sub(steps));
        self.0.get() > 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edge {
    /// Within a routine. From a `gosub`, it stands for the whole call.
    Local,
    Call,
    Return,
}

pub(super) struct Graph {
    pub successors: Vec<Vec<(Address, Edge)>>,
    pub predecessors: Vec<Vec<(Address, Edge)>>,
}

impl Graph {
    pub fn new(code: &Code, budget: &Budget) -> Graph {
        let statements = &code.statements;
        let mut callers: BTreeMap<Address, Vec<Address>> = BTreeMap::new();
        let successors = statements.iter().enumerate().map(|(at, statement)| match statement {
            Statement::If(_, otherwise) => vec![(at + 1, Edge::Local), (*otherwise, Edge::Local)],
            Statement::Select(_, targets) => targets.iter().map(|target| (*target, Edge::Local)).collect(),
            Statement::Goto(target) => vec![(*target, Edge::Local)],
            Statement::Gosub(entry) => {
                callers.entry(*entry).or_default().push(at);
                vec![(at + 1, Edge::Local), (*entry, Edge::Call)]
            }
            Statement::Return => Vec::new(),
            _ => vec![(at + 1, Edge::Local)],
        });
        let mut successors: Vec<Vec<_>> = successors.collect();

        for (entry, callers) in callers {
            let (mut reached, mut waiting) = (HashSet::from([entry]), vec![entry]);
            while let Some(at) = waiting.pop().filter(|_| budget.spend(4)) {
                let local = successors[at].iter().filter(|(_, edge)| *edge == Edge::Local);
                waiting.extend(local.map(|(next, _)| *next).filter(|next| reached.insert(*next)));
                if matches!(statements[at], Statement::Return) && budget.spend(8 * callers.len()) {
                    successors[at].extend(callers.iter().map(|caller| (caller + 1, Edge::Return)));
                }
            }
        }

        let mut is_reached = vec![false; statements.len()];
        successors.iter().flatten().for_each(|(next, _)| is_reached[*next] = true);
        for (at, statement) in statements.iter().enumerate() {
            if matches!(statement, Statement::Return) && successors[at].is_empty() {
                successors[at].push((code.idle(), Edge::Local));
            }
        }
        let roots = (0..code.idle()).filter(|at| *at == 0 || !is_reached[*at]);
        successors[code.idle() + 1] = roots.map(|root| (root, Edge::Local)).collect();

        let mut predecessors = vec![Vec::new(); statements.len()];
        for (at, edges) in successors.iter().enumerate() {
            edges.iter().for_each(|(next, edge)| predecessors[*next].push((at, *edge)));
        }
        Graph { successors, predecessors }
    }

    /// Dijkstra's algorithm, backwards from `goals`, over local edges and those of the kind `also`.
    fn least_costs(&self, costs: &[u64], also: Edge, goals: impl Iterator<Item = (Address, u64)>) -> Vec<u64> {
        let mut least = vec![NEVER; costs.len()];
        let mut waiting: BinaryHeap<_> = goals.map(|(at, cost)| Reverse((cost, at))).collect();
        while let Some(Reverse((cost, at))) = waiting.pop() {
            if cost < least[at] {
                least[at] = cost;
                for &(before, edge) in &self.predecessors[at] {
                    let total = cost.saturating_add(if edge == Edge::Call { 1 } else { costs[before] });
                    if (edge == Edge::Local || edge == also) && total < least[before] {
                        waiting.push(Reverse((total, before)));
                    }
                }
            }
        }
        least
    }
}

/// What each statement costs, with a `gosub` costing the cheapest way through its subroutine.
pub(super) struct Costs {
    each: Vec<u64>,
    to_return: Vec<u64>,
}

impl Costs {
    pub fn new(code: &Code, graph: &Graph, mut each: Vec<u64>) -> Costs {
        let mut to_return = Vec::new();
        for _ in 0..NESTING {
            let returns = code.statements.iter().enumerate().filter(|(_, it)| matches!(it, Statement::Return));
            to_return = graph.least_costs(&each, Edge::Local, returns.map(|(at, _)| (at, 1)));
            for (cost, statement) in each.iter_mut().zip(&code.statements) {
                if let Statement::Gosub(entry) = statement {
                    *cost = to_return[*entry];
                }
            }
        }
        Costs { each, to_return }
    }

    /// `goals` are statements, each with a cost that is added on arrival.
    pub fn towards(&self, graph: &Graph, goals: impl Iterator<Item = (Address, u64)>) -> Distances {
        let without_return = graph.least_costs(&self.each, Edge::Call, goals);
        let with_any_return = graph.least_costs(&self.each, Edge::Return, without_return.iter().copied().enumerate());
        Distances { without_return, with_any_return, to_return: self.to_return.clone() }
    }
}

/// The least cost from each statement to a goal.
pub(super) struct Distances {
    without_return: Vec<u64>,
    with_any_return: Vec<u64>,
    to_return: Vec<u64>,
}

impl Distances {
    /// `stack` has the addresses to return to. Once it is empty, a `return` may lead to any caller.
    pub fn from(&self, at: Address, stack: &[Address]) -> u64 {
        match stack {
            [] => self.with_any_return[at],
            [rest @ .., top] => self.without_return[at].min(self.to_return[at].saturating_add(self.from(*top, rest))),
        }
    }
}
