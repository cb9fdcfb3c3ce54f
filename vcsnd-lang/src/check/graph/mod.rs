//! One script as a flat graph of simple operations on numbered variables.
//!
//! Each call has its own copy of the routine, so a register is a fixed cell of the stack, each call depth has its own
//! flag, and no analysis needs to know about calls.

mod liveness;
mod lower;
mod variables;

pub use liveness::{Liveness, Reads};
pub use lower::{MAX_INSTRUCTIONS, TooLarge, lower};
pub use variables::{Var, Vars};

use super::byte_set::ByteSet;
use std::cmp::Reverse;
use std::ops::Range;
use vcsnd_core::InputId;
use vcsnd_core::ir::{AluOp, Cond, ExternId, Pc, Value};
use vcsnd_core::proof::Lists;
use vcsnd_core::vm::{Exit, Step};

pub type NodeId = u32;

/// A byte that the script does not decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unknown {
    Input(InputId),
    Extern(ExternId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arg {
    Known(u8),
    Var(Var),
    /// One of [`Graph::unknowns`] for which no variable was left, so that each read may give another value.
    Unknown(u32),
}

#[derive(Clone, Copy, Debug)]
pub enum Action<'a> {
    Copy,
    Alu(AluOp),
    ShiftRight,
    /// All the entries are known.
    Lookup(&'a [Value]),
    /// Takes the second edge if the condition holds.
    Test(Cond),
    /// Takes the edge that its first argument numbers.
    Switch,
}

pub struct Node<'a> {
    pub action: Action<'a>,
    pub args: [Arg; 2],
    pub writes: Option<Var>,
    /// Part of [`Graph::edges`]. There are none where a fault that was already reported ends the analysis.
    pub edges: Range<u32>,
    /// The instruction that it is part of.
    pub pc: Pc,
    /// Whether a `GO` leads back to it. Every cycle within a frame has such a node.
    pub is_loop_head: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Pause {
    None,
    Frames(u16),
    /// A `DURD` ends frames until this variable runs out.
    Countdown(Var),
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// `None` stops the script.
    pub to: Option<NodeId>,
    pub pause: Pause,
    /// The step that this edge completes.
    pub step: Option<Step>,
    /// The arguments on the stack before that step.
    pub cells: u8,
    /// If the step is a `GO` that leads back, the number of calls that it is inside.
    pub loop_depth: Option<u8>,
}

/// A `GO` that leads back, as its call depth, its target and its place. The least of a loop's closes the outermost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BackJump(u8, Pc, Reverse<Pc>);

/// A script starts at node 0.
pub struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge>,
    pub predecessors: Lists,
    /// Each with its range.
    pub unknowns: Vec<(Unknown, ByteSet)>,
    /// The places in `unknowns` of those that have a variable: see [`Var::of_unknown`].
    pub unknown_variables: Vec<u32>,
    /// The variables that take any value in their range at the start of each frame.
    pub inputs: Vars,
}

impl Node<'_> {
    pub fn branches(&self) -> bool {
        matches!(self.action, Action::Test(_) | Action::Switch)
    }

    /// How many values of the first argument are in range, if that is an index.
    pub fn entries(&self) -> Option<usize> {
        match self.action {
            Action::Lookup(entries) => Some(entries.len()),
            Action::Switch => Some(self.edges.len()),
            _ => None,
        }
    }

    pub fn reads(&self) -> Vars {
        let of = |arg| {
            if let Arg::Var(var) = arg { Vars::only(var) } else { Vars::NONE }
        };
        of(self.args[0]) | of(self.args[1])
    }

    pub fn written(&self) -> Vars {
        self.writes.map_or(Vars::NONE, Vars::only)
    }

    /// The value that it writes or the edge that it takes, or `None` for an index past the end.
    pub fn result(&self, left: u8, right: u8) -> Option<u8> {
        match self.action {
            Action::Copy => Some(left),
            Action::Alu(operation) => Some(operation.apply(left, right)),
            Action::ShiftRight => Some(left >> right),
            Action::Lookup(entries) => match entries.get(left as usize) {
                Some(Value::Known(entry)) => Some(*entry),
                _ => None,
            },
            Action::Test(condition) => Some(condition.holds(left, right) as u8),
            Action::Switch if (left as u32) < self.edges.end - self.edges.start => Some(left),
            Action::Switch => None,
        }
    }
}

impl Edge {
    pub fn pauses(&self) -> bool {
        !matches!(self.pause, Pause::None)
    }

    pub fn back_jump(&self) -> BackJump {
        match (self.loop_depth, self.step) {
            (Some(depth), Some(Step { at, exit: Exit::To(to) })) => BackJump(depth, to, Reverse(at)),
            _ => BackJump::NONE,
        }
    }
}

impl BackJump {
    /// Greater than any other.
    pub const NONE: BackJump = BackJump(u8::MAX, Pc(0), Reverse(Pc(0)));

    pub fn at(self) -> Pc {
        self.2.0
    }
}

impl<'a> Graph<'a> {
    pub fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    pub fn node(&self, id: NodeId) -> &Node<'a> {
        &self.nodes[id as usize]
    }

    pub fn edges_of(&self, node: &Node<'_>) -> &[Edge] {
        &self.edges[node.edges.start as usize..node.edges.end as usize]
    }

    /// The input or `{EXPR}` that `arg` reads, with its range.
    pub fn unknown(&self, arg: Arg) -> Option<(Unknown, ByteSet)> {
        let number = match arg {
            Arg::Known(_) => return None,
            Arg::Var(var) => self.unknown_variables[var.unknown()?],
            Arg::Unknown(number) => number,
        };
        Some(self.unknowns[number as usize])
    }
}
