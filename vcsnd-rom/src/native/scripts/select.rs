//! Chooses the 6502 instructions for an assignment or a test, leaving out loads of what a register holds.

use super::graph::{Assign, Expr, Relation, Test, Value, Var};
use super::held::{Held, Holder};
use super::turn::Turn;
use crate::asm::{Code, Label, Mnemonic, Operand, imm};
use vcsnd_core::ir::{AluOp, TableId};

pub(super) const fn table_label(table: TableId) -> Label {
    Label::new("table").nth(table.0)
}

pub(super) struct Selector<'a> {
    pub code: &'a mut Code,
    pub turn: Turn<'a>,
    pub unit: usize,
    pub held: Held,
}

impl Selector<'_> {
    fn operand(&self, value: Value) -> Operand {
        self.turn.operand(self.unit, value)
    }

    fn load_afresh(&mut self, register: Holder, value: Value) {
        let other = if register == Holder::A { Holder::Y } else { Holder::A };
        let mut loaded = vec![Expr::Copy(value)];
        if self.held.has(other, loaded[0]) {
            loaded = self.held.contents(other).collect();
            self.code.emit(if register == Holder::A { Mnemonic::Tya } else { Mnemonic::Tay }, Operand::None);
        } else {
            let operand = self.operand(value);
            self.code.emit(if register == Holder::A { Mnemonic::Lda } else { Mnemonic::Ldy }, operand);
        }
        self.held.computed(register, loaded);
    }

    pub fn load(&mut self, register: Holder, value: Value) {
        if !self.held.has(register, Expr::Copy(value)) {
            self.load_afresh(register, value);
        }
    }

    /// Loads `value` so that the zero flag tells of it too.
    pub fn load_and_test(&mut self, register: Holder, value: Value) {
        if !self.held.has(register, Expr::Copy(value)) || !self.held.flag_shows(register) {
            self.load_afresh(register, value);
        }
    }

    /// Gets `value` into a register, keeping A's variable if that is free.
    fn load_anywhere(&mut self, value: Value) -> Holder {
        self.held.register_with(Expr::Copy(value)).unwrap_or_else(|| {
            let keeps_a =
                matches!(value, Value::Known(_)) && !self.held.is_spare(Holder::A) && self.held.is_spare(Holder::Y);
            let register = if keeps_a { Holder::Y } else { Holder::A };
            self.load_afresh(register, value);
            register
        })
    }

    /// Stores `value` in a byte that is no variable of the scripts.
    pub fn put(&mut self, value: Value, place: Operand) {
        let register = self.load_anywhere(value);
        self.store(register, place);
    }

    fn store(&mut self, register: Holder, place: Operand) {
        self.code.emit(if register == Holder::A { Mnemonic::Sta } else { Mnemonic::Sty }, place);
    }

    pub fn assign(&mut self, Assign { target, expr }: Assign) {
        let place = self.operand(Value::Var(target));
        let holder = match self.in_place(target, expr) {
            Some((mnemonic, times)) => {
                for _ in 0..times {
                    self.code.emit(mnemonic, place);
                }
                if matches!(mnemonic, Mnemonic::Asl | Mnemonic::Lsr) {
                    self.held.carry = None;
                }
                self.held.forget(Holder::ZeroFlag);
                Holder::ZeroFlag
            }
            None => {
                let register = self.held.register_with(expr).unwrap_or_else(|| self.compute(expr));
                self.store(register, place);
                register
            }
        };
        self.held.stored(holder, target);
    }

    /// The instruction that does it all in RAM and how often it is needed, if there is one and it is the best.
    fn in_place(&self, target: Var, expr: Expr) -> Option<(Mnemonic, u8)> {
        let own = Value::Var(target);
        let is_in_a = self.held.has(Holder::A, Expr::Copy(own));
        // A second step is smaller than an addition, but no faster.
        let most_steps = if self.turn.layout.is_unrolled { 1 } else { 2 };
        match expr {
            Expr::Alu(AluOp::Add, left, Value::Known(added)) if left == own => {
                let steps = [(Mnemonic::Inc, added), (Mnemonic::Dec, added.wrapping_neg())];
                steps.iter().copied().find(|(_, times)| (1..=most_steps).contains(times))
            }
            Expr::Alu(AluOp::Add, left, right) if [left, right] == [own; 2] && !is_in_a => Some((Mnemonic::Asl, 1)),
            Expr::ShiftRight(value, 1) if value == own && !is_in_a => Some((Mnemonic::Lsr, 1)),
            _ => None,
        }
    }

    fn compute(&mut self, expr: Expr) -> Holder {
        match expr {
            Expr::Copy(value) => return self.load_anywhere(value),
            Expr::Alu(operation, left, right) if self.held.has(Holder::A, Expr::Copy(right)) => {
                self.combine(operation, right, left)
            }
            Expr::Alu(operation, left, right) => self.combine(operation, left, right),
            Expr::ShiftRight(value, bits) => {
                let done = (1..bits).find(|done| self.held.has(Holder::A, Expr::ShiftRight(value, *done)));
                if done.is_none() {
                    self.load(Holder::A, value);
                }
                for _ in done.unwrap_or(0)..bits {
                    self.code.lsr_a();
                }
                self.held.carry = None;
            }
            Expr::Lookup(table, index) => {
                self.load(Holder::Y, index);
                self.code.lda(table_label(table).y());
            }
        }
        self.held.computed(Holder::A, [expr]);
        Holder::A
    }

    fn combine(&mut self, operation: AluOp, left: Value, right: Value) {
        self.load(Holder::A, left);
        let operand = self.operand(right);
        match (operation, self.held.carry, right) {
            (AluOp::Xor, ..) => self.code.eor(operand),
            (AluOp::And, ..) => self.code.and(operand),
            (AluOp::Add, ..) if left == right => self.code.asl_a(),
            (AluOp::Add, Some(false), _) => self.code.adc(operand),
            (AluOp::Add, Some(true), Value::Known(value)) => self.code.sbc(imm(value.wrapping_neg())),
            (AluOp::Add, ..) => self.code.clc().adc(operand),
        };
        if operation == AluOp::Add {
            self.held.carry = None;
        }
    }

    /// Sets the flags for `test`. Returns the branch that is taken if it holds, and what is held if it does and if not.
    pub fn test(&mut self, Test { left, relation, right }: Test) -> (Mnemonic, [Held; 2]) {
        let is_equality = relation == Relation::Equal;
        let compares = !is_equality || right != Value::Known(0);
        if compares {
            let swaps = is_equality && self.held.has(Holder::A, Expr::Copy(right));
            let (left, right) = if swaps { (right, left) } else { (left, right) };
            let operand = self.operand(right);
            if self.held.register_with(Expr::Copy(left)) == Some(Holder::Y) && !matches!(operand, Operand::RamX(_)) {
                self.code.cpy(operand);
            } else {
                self.load(Holder::A, left);
                self.code.cmp(operand);
            }
            self.held.forget(Holder::ZeroFlag);
            self.held.carry = None;
        } else if !self.held.has(Holder::ZeroFlag, Expr::Copy(left)) {
            let keeps_a = self.held.has(Holder::A, Expr::Copy(left));
            self.load_afresh(if keeps_a { Holder::Y } else { Holder::A }, left);
        }

        let [mut yes, mut no] = [self.held.clone(), self.held.clone()];
        if compares {
            yes.carry = Some(true);
            no.carry = (!is_equality).then_some(false);
        }
        if let (true, Some(register)) = (is_equality, yes.register_with(Expr::Copy(left))) {
            yes.learn(register, Expr::Copy(right));
        }
        (if is_equality { Mnemonic::Beq } else { Mnemonic::Bcs }, [yes, no])
    }
}

/// Jumps by Y, of which the zero flag tells, to one of `cases`. They are in order, and Y is one of them.
pub(super) fn emit_switch(code: &mut Code, tables: &mut Code, cases: &[(u8, Label)], table: Label) {
    // A longer chain of tests is slower than a table, and hardly smaller.
    const LONGEST_CHAIN: usize = 5;
    let Some(&(highest, otherwise)) = cases.last() else {
        return;
    };
    let tested: Vec<(u8, Label)> = cases.iter().copied().filter(|(_, to)| *to != otherwise).collect();
    if tested.len() <= LONGEST_CHAIN {
        let mut subtracted = 0;
        for (case, to) in tested {
            match case - subtracted {
                0 => {}
                1 => {
                    code.dey();
                    subtracted += 1;
                }
                left => _ = code.cpy(imm(left)),
            }
            code.beq(to);
        }
        code.jmp(otherwise);
        return;
    }

    // A table's base has to lie inside the driver, so only one unused entry is left out.
    let lowest = cases[0].0.min(1);
    let target = |case| cases.iter().find(|(other, _)| *other == case).map_or(otherwise, |(_, to)| *to) - 1;
    let targets: Vec<Label> = (lowest..=highest).map(target).collect();
    let base = table - usize::from(lowest);
    code.lda((base + targets.len()).y()).pha().lda(base.y()).pha().rts().note("jump through the table");
    tables.comment("Where to jump, less 1: the low bytes, then the high ones.").label(table);
    tables.low_bytes(&targets).high_bytes(&targets);
}
