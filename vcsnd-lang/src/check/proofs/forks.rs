//! The outcomes of a node that reads an open value.

use crate::check::byte_set::ByteSet;
use crate::check::effort::{Effort, Exhausted};
use crate::check::graph::{Arg, Graph, Liveness, NodeId};
use crate::check::interner::Interner;
use std::ops::Range;

/// Stands for a byte that may be any value of its domain.
pub const OPEN: u16 = 256;

/// The values that an argument (0 or 1) of a node may have while it is open.
pub type Domains<'a> = &'a dyn Fn(NodeId, usize) -> ByteSet;

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub args: [u8; 2],
    pub was_open: [bool; 2],
    /// Whether it stands for 256 others, one for each result, so that what the node writes is open in its turn.
    pub leaves_open: bool,
}

/// Works out each fork once, however many states meet it.
pub struct Forks<'a> {
    graph: &'a Graph<'a>,
    live: &'a Liveness,
    domains: Domains<'a>,
    /// False where each value must be known, to tell the case of a fault.
    may_leave_open: bool,
    forks: Interner,
    ranges: Vec<Range<u32>>,
    outcomes: Vec<Option<Outcome>>,
}

impl<'a> Forks<'a> {
    /// The one outcome of a node that reads nothing open.
    pub const NO_FORK: Range<u32> = 0..1;

    pub fn new(graph: &'a Graph<'a>, live: &'a Liveness, domains: Domains<'a>, may_leave_open: bool) -> Forks<'a> {
        Forks {
            graph,
            live,
            domains,
            may_leave_open,
            forks: Interner::default(),
            ranges: Vec::new(),
            outcomes: vec![None],
        }
    }

    pub fn outcome(&self, number: u32) -> Option<Outcome> {
        self.outcomes[number as usize]
    }

    /// The numbers of enough values for the open `args` to lead to every state that any can.
    pub fn outcomes(&mut self, id: NodeId, args: [u16; 2], effort: &mut Effort) -> Result<Range<u32>, Exhausted> {
        effort.spend(6)?;
        let (fork, is_new) = self.forks.intern(&[id, args[0].into(), args[1].into()]);
        if is_new {
            let first = self.outcomes.len() as u32;
            self.add_outcomes(id, args, effort)?;
            self.ranges.push(first..self.outcomes.len() as u32);
        }
        Ok(self.ranges[fork as usize].clone())
    }

    fn add_outcomes(&mut self, id: NodeId, args: [u16; 2], effort: &mut Effort) -> Result<(), Exhausted> {
        let node = self.graph.node(id);
        let was_open = args.map(|arg| arg == OPEN);
        let [lefts, rights] =
            [0, 1].map(|side| u8::try_from(args[side]).map_or_else(|_| (self.domains)(id, side), ByteSet::only));
        let live = self.live.after[id as usize];
        let [keeps_left, keeps_right] = [0, 1].map(|side| {
            was_open[side] && matches!(node.args[side], Arg::Var(var) if (live & !node.written()).has(var))
        });
        let result_matters = node.branches() || node.writes.is_some_and(|var| live.has(var));
        let is_one_variable = matches!(node.args[0], Arg::Var(_)) && node.args[0] == node.args[1];

        // The results that have been seen, for each value of an argument that later nodes read again.
        let mut seen = vec![ByteSet::EMPTY; if keeps_right { 256 } else { 1 }];
        let mut has_failed = false;
        let first = self.outcomes.len();
        let only_result_matters = !keeps_left && !keeps_right && node.entries().is_none();
        for left in lefts.values() {
            let rights = if is_one_variable { ByteSet::only(left) } else { rights };
            effort.spend(rights.len())?;
            if keeps_left {
                seen.fill(ByteSet::EMPTY);
            }
            for right in rights.values() {
                let seen = &mut seen[if keeps_right { usize::from(right) } else { 0 }];
                let is_new = match node.result(left, right) {
                    Some(result) => seen.insert(if result_matters { result } else { 0 }),
                    None => !std::mem::replace(&mut has_failed, true),
                };
                if is_new {
                    self.outcomes.push(Some(Outcome { args: [left, right], was_open, leaves_open: false }));
                }
            }
            if only_result_matters && seen[0] == ByteSet::ALL {
                if self.may_leave_open
                    && let Some(outcome) = &mut self.outcomes[first]
                {
                    outcome.leaves_open = true;
                    self.outcomes.truncate(first + 1);
                }
                break;
            }
        }
        Ok(())
    }
}
