//! A bank's scripts as a flow graph over named variables, with a copy of each routine for each depth of the stack.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};
use vcsnd_core::ir::{AluOp, BlockId, ExternId, Pc, TableId, TiaReg};
use vcsnd_core::vm::Exit;
use vcsnd_core::{InputId, OutputId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NodeId(pub usize);

/// An instruction, with the number of argument cells that are on the stack when it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
    pub pc: Pc,
    pub cells: usize,
}

/// One byte of a channel's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Var {
    /// Counted from the bottom of the stack, where a script's `REG7` is.
    Cell(usize),
    /// 0 or 1.
    Flag,
    /// The flag of this routine's caller.
    SavedFlag(BlockId),
    /// Which `CALL` this routine returns to.
    Link(BlockId),
    /// What is left of a `WAIT`: frames, and rounds of 256 frames.
    Frames,
    Rounds,
    Tia(TiaReg),
    Output(OutputId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Known(u8),
    Extern(ExternId),
    Input(InputId),
    Var(Var),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expr {
    Copy(Value),
    Alu(AluOp, Value, Value),
    ShiftRight(Value, u32),
    Lookup(TableId, Value),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Assign {
    pub target: Var,
    pub expr: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    AtLeast,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    pub left: Value,
    pub relation: Relation,
    pub right: Value,
}

/// The end of a frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sleep {
    /// From 1 to 256.
    pub frames: u16,
    pub to: NodeId,
    /// The head of the next instruction to run, which `to` leads to.
    pub resumes: NodeId,
    /// Whether `AUDV` is sure to be 0, so that nobody hears `AUDC` and `AUDF`.
    pub is_silent: bool,
}

#[derive(Clone)]
pub(super) enum Flow {
    Go(NodeId),
    Branch {
        test: Test,
        yes: NodeId,
        no: NodeId,
    },
    /// The cases are in order, and `on` is one of them.
    Switch {
        on: Value,
        cases: Vec<(u8, NodeId)>,
    },
    /// A `JSR`, to a routine that never ends a frame.
    Call {
        routine: NodeId,
        back: NodeId,
    },
    Return(Vec<NodeId>),
    Sleep(Sleep),
    Stop,
}

/// One way in which an instruction ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Outcome {
    pub exit: Exit,
    /// The head of the next instruction, unless the frame ends.
    pub next: Option<NodeId>,
    pub cause: Option<Cause>,
}

/// What sends a jump through a pointer one way and not another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Case(u8),
    CalledBy(NodeId),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Where an instruction starts.
    Head(Vec<Outcome>),
    /// More of an instruction.
    Part,
    /// The sleep from which a script that has just been started wakes.
    Entry,
    /// What follows that: zeros for the registers and the flag.
    Clearing,
}

pub(super) struct Node {
    pub site: Site,
    /// Scripts of different units never meet, so their variables have nothing but names in common.
    pub unit: usize,
    pub role: Role,
    pub assigns: Vec<Assign>,
    pub flow: Flow,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// One for each script, in order.
    pub entries: Vec<NodeId>,
}

impl Value {
    pub fn var(self) -> Option<Var> {
        match self {
            Value::Var(var) => Some(var),
            _ => None,
        }
    }
}

impl Expr {
    pub const fn known(value: u8) -> Expr {
        Expr::Copy(Value::Known(value))
    }

    pub fn reads(self) -> impl Iterator<Item = Var> {
        let (first, second) = match self {
            Expr::Alu(_, left, right) => (left, right.var()),
            Expr::Copy(value) | Expr::ShiftRight(value, _) | Expr::Lookup(_, value) => (value, None),
        };
        first.var().into_iter().chain(second)
    }
}

impl Var {
    pub const fn set(self, expr: Expr) -> Assign {
        Assign { target: self, expr }
    }

    pub const fn decrement(self) -> Assign {
        self.set(Expr::Alu(AluOp::Add, Value::Var(self), Value::Known(u8::MAX)))
    }

    /// Whether the engine has to find it a byte of RAM.
    pub const fn is_private(self) -> bool {
        !matches!(self, Var::Tia(_) | Var::Output(_))
    }
}

impl Test {
    pub const fn is_zero(left: Value) -> Test {
        Test { left, relation: Relation::Equal, right: Value::Known(0) }
    }
}

impl Flow {
    /// The nodes that may run next, in this frame or a later one.
    pub fn successors(&self) -> Vec<NodeId> {
        match self {
            Flow::Go(to) | Flow::Call { routine: to, .. } | Flow::Sleep(Sleep { to, .. }) => {
                vec![*to]
            }
            Flow::Branch { yes, no, .. } => vec![*yes, *no],
            Flow::Switch { cases, .. } => cases.iter().map(|(_, to)| *to).collect(),
            Flow::Return(backs) => backs.clone(),
            Flow::Stop => Vec::new(),
        }
    }
}

impl Graph {
    /// Silences the channel and leaves it idle. Every `STOP` goes here.
    pub const STOP: NodeId = NodeId(0);

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    /// A forward analysis. `step` gives what holds on each way out of a node, and `merge` weakens what is known of
    /// a node by what arrives there and says if that changed it. A node that is never reached gets `None`.
    pub fn propagate<T: Clone>(
        &self,
        at_entry: T,
        step: impl Fn(NodeId, &T) -> Vec<(NodeId, T)>,
        merge: impl Fn(&mut T, T) -> bool,
    ) -> Vec<Option<T>> {
        let mut facts = vec![None; self.nodes.len()];
        let mut arrivals: VecDeque<_> = self.entries.iter().map(|entry| (*entry, at_entry.clone())).collect();
        while let Some((id, arriving)) = arrivals.pop_front() {
            let fact = match &mut facts[id.0] {
                Some(fact) => {
                    if !merge(fact, arriving) {
                        continue;
                    }
                    fact
                }
                unreached => unreached.insert(arriving),
            };
            arrivals.extend(step(id, fact));
        }
        facts
    }

    /// The edges that lead to each node from nodes that can be reached.
    pub fn predecessors(&self) -> Vec<Vec<NodeId>> {
        let mut predecessors = vec![Vec::new(); self.nodes.len()];
        let mut pending = self.entries.clone();
        while let Some(id) = pending.pop() {
            let mut successors = self[id].flow.successors();
            if let Flow::Call { back, .. } = self[id].flow {
                successors.push(back);
            }
            for to in successors {
                if predecessors[to.0].is_empty() {
                    pending.push(to);
                }
                predecessors[to.0].push(id);
            }
        }
        predecessors
    }

    /// For each node, the first on the way from it that has something to do.
    pub fn landings(&self) -> Vec<NodeId> {
        let mut landings: Vec<Option<NodeId>> = vec![None; self.nodes.len()];
        for mut id in self.ids() {
            let mut passed = Vec::new();
            while landings[id.0].is_none() {
                // Also ends the walk in a ring of jumps, which only a path that cannot be taken has.
                landings[id.0] = Some(id);
                if let (Flow::Go(to), []) = (&self[id].flow, &self[id].assigns[..]) {
                    passed.push(id);
                    id = *to;
                }
            }
            for node in passed {
                landings[node.0] = landings[id.0];
            }
        }
        landings.into_iter().flatten().collect()
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0]
    }
}
