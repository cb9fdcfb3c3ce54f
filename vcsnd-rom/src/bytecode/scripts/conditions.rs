//! The handlers of the tests.

use super::emitter::Emitter;
use super::symbols::{FLAG_BIT, PAGE};
use super::usage::Handler;
use crate::asm::{Label, Mnemonic, imm};
use vcsnd_core::bytecode::script::Form;
use vcsnd_core::ir::Cond;

const HOLDS: Label = Label::new("test_holds");
const FAILS: Label = Label::new("test_fails");
const STORE_FLAG: Label = Label::new("store_flag");

impl Emitter<'_> {
    /// The opcode of the test whose handler ends with the code that all of them share.
    pub fn first_test(&self) -> Option<u8> {
        let mut handlers = self.plan.handlers.iter();
        Some(handlers.find(|handler| handler.form.is_test())?.opcode)
    }

    pub fn test(&mut self, handler: &Handler) {
        let branch = match handler.form {
            Form::Dect => {
                let counter = self.locate(handler, 0);
                self.code.dec(counter);
                Mnemonic::Beq
            }
            Form::Zert => {
                self.load(handler, 0);
                Mnemonic::Beq
            }
            Form::CompareValue(condition) | Form::CompareSource(condition) => self.compare(handler, condition),
            _ => {
                self.code.lda(self.plan.flag.unwrap_or(PAGE).x());
                Mnemonic::Bmi
            }
        };
        match branch.opposite() {
            Some(opposite) if self.first_test() == Some(handler.opcode) => {
                self.code.emit(opposite, FAILS.into());
                self.end_tests();
            }
            _ => _ = self.code.emit(branch, HOLDS.into()).jmp(FAILS),
        }
    }

    /// What all the tests share: a test's last two bytes say where to go if it fails, and if it holds.
    fn end_tests(&mut self) {
        let tests = self.plan.handlers.iter().filter(|one| one.form.is_test());
        let mut operands = tests.flat_map(|test| &test.operands);
        let any_moves_x = operands.any(|operand| operand.moves_x());
        self.x_has_moved = any_moves_x;
        self.code.label(HOLDS).iny().note("take the second target");
        if let Some(flag) = self.plan.flag {
            self.restore_x().lda(flag.x()).ora(imm(FLAG_BIT));
            self.code.jmp(STORE_FLAG).label(FAILS);
            self.x_has_moved = any_moves_x;
            self.restore_x().lda(flag.x()).and(imm(!FLAG_BIT));
            self.code.label(STORE_FLAG).sta(flag.x());
        } else {
            self.code.label(FAILS);
        }
        self.code.comment(Form::Go.to_string());
        self.go();
    }

    /// Returns the branch that is taken if the condition holds.
    fn compare(&mut self, handler: &Handler, condition: Cond) -> Mnemonic {
        self.load(handler, 0);
        let mut is_swapped = false;
        let right = if let Form::CompareValue(_) = handler.form {
            self.code.iny();
            self.byte()
        } else if handler.operands[1].is_fixed() {
            self.locate(handler, 1)
        } else {
            let left = self.spare();
            self.code.sta(left);
            self.load(handler, 1);
            is_swapped = true;
            left.into()
        };
        let (is_strict, is_less) = match condition {
            Cond::Eq | Cond::Ne => {
                self.code.cmp(right);
                return match condition {
                    Cond::Eq => Mnemonic::Beq,
                    _ => Mnemonic::Bne,
                };
            }
            Cond::Lt => (true, !is_swapped),
            Cond::Le => (false, !is_swapped),
            Cond::Gt => (true, is_swapped),
            Cond::Ge => (false, is_swapped),
        };
        if is_strict == is_less {
            self.code.cmp(right);
        } else {
            self.code.clc().sbc(right);
            self.code.note("the carry is set if A was the greater");
        }
        if is_less { Mnemonic::Bcc } else { Mnemonic::Bcs }
    }
}
