//! Finds the variables whose values are known at compile time, and works out whatever follows from them.

use super::graph::{Assign, Expr, Flow, Graph, Node, NodeId, Relation, Sleep, Test, Value, Var};
use super::lower::constant;
use std::collections::BTreeMap;
use vcsnd_core::ir::{AluOp, Module, TiaReg};

/// The values that variables are sure to have at one place.
#[derive(Clone, Default)]
pub(super) struct Constants(BTreeMap<Var, u8>);

impl Constants {
    /// What is known on the way into each node that can run.
    pub fn before_each(graph: &Graph, module: &Module) -> Vec<Option<Constants>> {
        let step = |id: NodeId, before: &Constants| {
            let after = before.after(&graph[id], module);
            let successors = after.flow(&graph[id].flow).successors();
            successors.into_iter().map(|to| (to, after.clone())).collect()
        };
        graph.propagate(Constants::default(), step, |known, arriving| {
            let count = known.0.len();
            known.0.retain(|var, value| arriving.0.get(var) == Some(value));
            known.0.len() < count
        })
    }

    pub fn after(&self, node: &Node, module: &Module) -> Constants {
        let mut known = self.clone();
        for assign in &node.assigns {
            known.run(*assign, module);
        }
        known
    }

    pub fn get(&self, var: Var) -> Option<u8> {
        self.0.get(&var).copied()
    }

    /// Notes an assignment, and returns its simplest form unless it changes nothing.
    fn run(&mut self, Assign { target, expr }: Assign, module: &Module) -> Option<Assign> {
        match self.expr(expr, module) {
            Expr::Copy(Value::Known(value)) => {
                let value = if let Var::Tia(register) = target { value & register.max_value() } else { value };
                // To rely on a cell's old value would keep its RAM busy for longer.
                let is_repeated = self.0.insert(target, value) == Some(value) && !target.is_private();
                (!is_repeated).then_some(target.set(Expr::known(value)))
            }
            Expr::Copy(Value::Var(source)) if source == target => None,
            expr => {
                self.0.remove(&target);
                Some(target.set(expr))
            }
        }
    }

    fn value(&self, value: Value) -> Value {
        value.var().and_then(|var| self.get(var)).map_or(value, Value::Known)
    }

    fn expr(&self, expr: Expr, module: &Module) -> Expr {
        match expr {
            Expr::Copy(value) => Expr::Copy(self.value(value)),
            Expr::Alu(operation, left, right) => alu(operation, self.value(left), self.value(right)),
            Expr::ShiftRight(value, bits) => match self.value(value) {
                Value::Known(value) => Expr::known(value >> bits),
                _ => expr,
            },
            // An index is past the end only on a path that cannot be taken.
            Expr::Lookup(table, index) => match self.value(index) {
                Value::Known(index) => {
                    let entry = module[table].entries.get(usize::from(index));
                    entry.map_or(Expr::known(0), |entry| Expr::Copy(constant(*entry)))
                }
                _ => expr,
            },
        }
    }

    fn flow(&self, flow: &Flow) -> Flow {
        match *flow {
            Flow::Branch { test, yes, no } => {
                let go = |holds| Flow::Go(if holds { yes } else { no });
                let (left, right) = match (self.value(test.left), test.relation, self.value(test.right)) {
                    (Value::Known(left), Relation::Equal, Value::Known(right)) => {
                        return go(left == right);
                    }
                    (Value::Known(left), Relation::AtLeast, Value::Known(right)) => {
                        return go(left >= right);
                    }
                    (left, _, right) if left == right => return go(true),
                    (left @ Value::Known(_), Relation::Equal, right) => (right, left),
                    (left, _, right) => (left, right),
                };
                Flow::Branch { test: Test { left, right, ..test }, yes, no }
            }
            Flow::Switch { on, ref cases } => {
                let taken = cases.iter().find(|(case, _)| Value::Known(*case) == self.value(on));
                taken.map_or_else(|| flow.clone(), |(_, to)| Flow::Go(*to))
            }
            Flow::Sleep(sleep) => {
                Flow::Sleep(Sleep { is_silent: self.get(Var::Tia(TiaReg::Audv)) == Some(0), ..sleep })
            }
            _ => flow.clone(),
        }
    }
}

/// Puts a constant on the right, since every operation commutes.
fn alu(operation: AluOp, left: Value, right: Value) -> Expr {
    match (operation, left, right) {
        (_, Value::Known(left), Value::Known(right)) => Expr::known(operation.apply(left, right)),
        (_, Value::Known(_), _) => alu(operation, right, left),
        (AluOp::Add | AluOp::Xor, _, Value::Known(0)) | (AluOp::And, _, Value::Known(u8::MAX)) => Expr::Copy(left),
        (AluOp::And, _, Value::Known(0)) => Expr::known(0),
        (AluOp::And, ..) if left == right => Expr::Copy(left),
        (AluOp::Xor, ..) if left == right => Expr::known(0),
        _ => Expr::Alu(operation, left, right),
    }
}

/// Puts known values in place of variables, decides the branches that they decide, and drops each write that
/// gives an audio register the value that it has.
pub(super) fn fold(graph: &mut Graph, module: &Module) {
    let facts = Constants::before_each(graph, module);
    for (node, known) in graph.nodes.iter_mut().zip(facts) {
        if let Some(mut known) = known {
            node.assigns = node.assigns.iter().filter_map(|assign| known.run(*assign, module)).collect();
            node.flow = known.flow(&node.flow);
        }
    }
}
