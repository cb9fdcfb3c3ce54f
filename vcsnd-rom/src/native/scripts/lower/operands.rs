//! What an instruction's operands stand for at one depth of the stack.

use crate::native::scripts::graph::{Relation, Site, Test, Value, Var};
use vcsnd_core::ir::{self, Cond, Operand, Reg, Source, Target};

pub(in crate::native::scripts) fn constant(value: ir::Value) -> Value {
    match value {
        ir::Value::Known(value) => Value::Known(value),
        ir::Value::Extern(value) => Value::Extern(value),
    }
}

impl Site {
    pub(super) fn cell(self, register: Reg) -> Var {
        Var::Cell(self.cells + usize::from(Reg::COUNT - 1 - register.0))
    }

    pub(super) fn source(self, source: Source) -> Value {
        match source {
            Source::Reg(register) => Value::Var(self.cell(register)),
            Source::Input(input) => Value::Input(input),
        }
    }

    pub(super) fn operand(self, operand: Operand) -> Value {
        match operand {
            Operand::Source(source) => self.source(source),
            Operand::Value(value) => constant(value),
        }
    }

    pub(super) fn target(self, target: Target) -> Var {
        match target {
            Target::Reg(register) => self.cell(register),
            Target::Tia(register) => Var::Tia(register),
            Target::Output(output) => Var::Output(output),
        }
    }
}

/// The test that stands for a comparison, and its result when the comparison holds.
pub(super) fn comparison(left: Value, condition: Cond, right: Value) -> (Test, bool) {
    let (left, relation, right) = match (condition, right) {
        (Cond::Eq | Cond::Ne, _) => (left, Relation::Equal, right),
        (Cond::Lt | Cond::Ge, _) => (left, Relation::AtLeast, right),
        (_, Value::Known(limit)) if limit < u8::MAX => {
            let test = Test { left, relation: Relation::AtLeast, right: Value::Known(limit + 1) };
            return (test, condition == Cond::Gt);
        }
        (Cond::Le | Cond::Gt, _) => (right, Relation::AtLeast, left),
    };
    (Test { left, relation, right }, matches!(condition, Cond::Eq | Cond::Ge | Cond::Le))
}
