//! Chooses the 6502 instructions for an assignment or a test, leaving out loads of what a register holds.

use super::graph::{Assign, Expr, Relation, Test, Value, Var};
use super::turn::Turn;
use crate::asm::{Code, Content, Holder, Known, Label, Mnemonic, Operand, Tracker, imm};
use vcsnd_core::ir::{AluOp, TableId};

pub(super) const fn table_label(table: TableId) -> Label {
    Label::new("table").nth(table.0)
}

/// X is the channel, so values go in A and in Y.
pub(super) struct Selector<'a> {
    pub code: &'a mut Code,
    pub tracker: &'a mut Tracker,
    pub turn: Turn<'a>,
    pub unit: usize,
}

impl Selector<'_> {
    pub fn known(&mut self) -> &mut Known {
        self.tracker.known(self.code)
    }

    fn operand(&self, value: Value) -> Operand {
        self.turn.operand(self.unit, value)
    }

    fn holds(&mut self, holder: Holder, value: Value) -> bool {
        let content = Content::Of(self.operand(value));
        self.known().holds(holder, content)
    }

    fn register_with(&mut self, content: Content) -> Option<Holder> {
        [Holder::A, Holder::Y].into_iter().find(|register| self.known().holds(*register, content))
    }

    /// Whether a register holds nothing that is dearer to load again than a constant.
    fn is_spare(&mut self, register: Holder) -> bool {
        let is_cheap = |content| matches!(content, Content::Of(Operand::Immediate(_)) | Content::In(_));
        self.known().contents(register).all(is_cheap)
    }

    fn load_afresh(&mut self, register: Holder, value: Value) {
        let (other, transfer, load) = match register {
            Holder::A => (Holder::Y, Mnemonic::Tya, Mnemonic::Lda),
            _ => (Holder::A, Mnemonic::Tay, Mnemonic::Ldy),
        };
        let (mnemonic, operand) =
            if self.holds(other, value) { (transfer, Operand::None) } else { (load, self.operand(value)) };
        self.code.emit(mnemonic, operand);
    }

    pub fn load(&mut self, register: Holder, value: Value) {
        if !self.holds(register, value) {
            self.load_afresh(register, value);
        }
    }

    /// Loads `value` so that the zero flag tells of it too.
    pub fn load_and_test(&mut self, register: Holder, value: Value) {
        if !self.holds(register, value) || !self.holds(Holder::Flags, value) {
            self.load_afresh(register, value);
        }
    }

    /// Gets `value` into a register, keeping A's variable if that is free.
    fn load_anywhere(&mut self, value: Value) -> Holder {
        self.register_with(Content::Of(self.operand(value))).unwrap_or_else(|| {
            let keeps_a = matches!(value, Value::Known(_)) && !self.is_spare(Holder::A) && self.is_spare(Holder::Y);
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
        if let Some((mnemonic, times)) = self.in_place(target, expr) {
            for _ in 0..times {
                self.code.emit(mnemonic, place);
            }
        } else {
            let register = self.compute(expr);
            self.store(register, place);
        }
        // No script reads it back, so it is no reason to keep a register.
        if !target.is_private() {
            self.known().forget(place);
        }
    }

    /// The instruction that does it all in RAM and how often it is needed, if there is one and it is the best.
    fn in_place(&mut self, target: Var, expr: Expr) -> Option<(Mnemonic, u8)> {
        let own = Value::Var(target);
        let is_in_a = self.holds(Holder::A, own);
        // A second step is smaller than an addition, but no faster.
        let most_steps = if self.turn.layout.is_unrolled { 1 } else { 2 };
        match expr {
            Expr::Alu(AluOp::Add, left, Value::Known(added)) if left == own => {
                let steps = [(Mnemonic::Inc, added), (Mnemonic::Dec, added.wrapping_neg())];
                steps.into_iter().find(|(_, times)| (1..=most_steps).contains(times))
            }
            Expr::Alu(AluOp::Add, left, right) if [left, right] == [own; 2] && !is_in_a => Some((Mnemonic::Asl, 1)),
            Expr::ShiftRight(value, 1) if value == own && !is_in_a => Some((Mnemonic::Lsr, 1)),
            _ => None,
        }
    }

    /// Returns the register that has the result.
    fn compute(&mut self, expr: Expr) -> Holder {
        match expr {
            Expr::Copy(value) => return self.load_anywhere(value),
            Expr::Alu(operation, left, right) if self.holds(Holder::A, right) => self.combine(operation, right, left),
            Expr::Alu(operation, left, right) => self.combine(operation, left, right),
            Expr::ShiftRight(value, bits) => {
                let source = self.operand(value);
                if let Some(register) = self.register_with(Content::Shifted(source, bits)) {
                    return register;
                }
                let done = (1..bits).find(|done| self.known().holds(Holder::A, Content::Shifted(source, *done)));
                if done.is_none() {
                    self.load(Holder::A, value);
                }
                for _ in done.unwrap_or(0)..bits {
                    self.code.lsr_a();
                }
            }
            Expr::Lookup(table, index) => {
                let entry = table_label(table).y();
                self.load(Holder::Y, index);
                if !self.known().holds(Holder::A, Content::Of(entry)) {
                    self.code.lda(entry);
                }
            }
        }
        Holder::A
    }

    fn combine(&mut self, operation: AluOp, left: Value, right: Value) {
        self.load(Holder::A, left);
        let operand = self.operand(right);
        match (operation, self.known().carry, right) {
            (AluOp::Xor, ..) => self.code.eor(operand),
            (AluOp::And, ..) => self.code.and(operand),
            (AluOp::Add, ..) if left == right => self.code.asl_a(),
            (AluOp::Add, Some(false), _) => self.code.adc(operand),
            (AluOp::Add, Some(true), Value::Known(value)) => self.code.sbc(imm(value.wrapping_neg())),
            (AluOp::Add, ..) => self.code.clc().adc(operand),
        };
    }

    /// Sets the flags for `test`, and returns the branch that is taken if it holds.
    pub fn test(&mut self, Test { left, relation, right }: Test) -> Mnemonic {
        let is_equality = relation == Relation::Equal;
        if !is_equality || right != Value::Known(0) {
            let swaps = is_equality && self.holds(Holder::A, right);
            let (left, right) = if swaps { (right, left) } else { (left, right) };
            let operand = self.operand(right);
            let is_only_in_y = self.holds(Holder::Y, left) && !self.holds(Holder::A, left);
            if is_only_in_y && !matches!(operand, Operand::RamX(_)) {
                self.code.cpy(operand);
            } else {
                self.load(Holder::A, left);
                self.code.cmp(operand);
            }
        } else if !self.holds(Holder::Flags, left) {
            let keeps_a = self.holds(Holder::A, left);
            self.load_afresh(if keeps_a { Holder::Y } else { Holder::A }, left);
        }
        if is_equality { Mnemonic::Beq } else { Mnemonic::Bcs }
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
