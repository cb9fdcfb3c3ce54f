//! What the 6502's registers and flags hold at one place in the generated code.

use super::graph::{Expr, Value, Var};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    A,
    Y,
    /// Set exactly if the value is zero.
    ZeroFlag,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Held {
    facts: Vec<(Holder, Expr)>,
    pub carry: Option<bool>,
}

impl Held {
    pub fn has(&self, holder: Holder, expr: Expr) -> bool {
        self.facts.contains(&(holder, expr))
    }

    pub fn register_with(&self, expr: Expr) -> Option<Holder> {
        [Holder::A, Holder::Y].iter().find(|register| self.has(**register, expr)).copied()
    }

    pub fn contents(&self, holder: Holder) -> impl Iterator<Item = Expr> {
        self.facts.iter().filter(move |(other, _)| *other == holder).map(|(_, expr)| *expr)
    }

    /// Whether a register holds nothing that is dearer to load again than a constant.
    pub fn is_spare(&self, register: Holder) -> bool {
        self.contents(register).all(|expr| matches!(expr, Expr::Copy(Value::Known(_))))
    }

    /// Whether the zero flag tells of what is in `register`.
    pub fn flag_shows(&self, register: Holder) -> bool {
        self.contents(register).any(|expr| self.has(Holder::ZeroFlag, expr))
    }

    pub fn learn(&mut self, holder: Holder, expr: Expr) {
        if !self.has(holder, expr) {
            self.facts.push((holder, expr));
        }
    }

    pub fn forget(&mut self, holder: Holder) {
        self.facts.retain(|(other, _)| *other != holder);
    }

    /// After an instruction that leaves its result in `holder`, and sets the flags by it.
    pub fn computed(&mut self, holder: Holder, results: impl IntoIterator<Item = Expr>) {
        self.forget(holder);
        self.forget(Holder::ZeroFlag);
        for result in results {
            self.learn(holder, result);
            self.learn(Holder::ZeroFlag, result);
        }
    }

    /// After `var` got the value that `holder` has or shows.
    pub fn stored(&mut self, holder: Holder, var: Var) {
        let is_shown = self.flag_shows(holder);
        self.facts.retain(|(_, expr)| expr.reads().all(|read| read != var));
        if var.is_private() {
            self.learn(holder, Expr::Copy(Value::Var(var)));
            if is_shown {
                self.learn(Holder::ZeroFlag, Expr::Copy(Value::Var(var)));
            }
        }
    }

    /// Keeps what also holds on another way to the same place.
    pub fn meet(&mut self, other: &Held) {
        self.facts.retain(|fact| other.facts.contains(fact));
        self.carry = self.carry.filter(|_| self.carry == other.carry);
    }
}
