//! The handlers of the tests.

use super::emitter::Emitter;
use super::jumps::GO;
use super::symbols::{FLAG_BIT, PAGE};
use super::usage::Handler;
use crate::asm::{Label, Mnemonic, Ram, imm};
use vcsnd_core::bytecode::script::Form;
use vcsnd_core::ir::Cond;

const HOLDS: Label = Label::new("test_holds");
const FAILS: Label = Label::new("test_fails");
const STORE_FLAG: Label = Label::new("store_flag");

impl Emitter<'_> {
    pub fn test(&mut self, handler: &Handler) {
        let branch = match handler.form() {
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
                self.code.lda(self.design.flag.unwrap_or(PAGE).x());
                Mnemonic::Bmi
            }
        };
        let opposite = branch.opposite().expect("it is a branch");
        let Some(flag) = self.design.flag else {
            let fails = self.label("fails");
            self.code.emit(opposite, fails.into());
            self.code.iny().note("take the second target").label(fails);
            return self.jump();
        };
        let first_test = self.design.handlers.iter().find(|one| one.form().is_test());
        if first_test.is_some_and(|first| first.row == handler.row) {
            self.code.emit(opposite, FAILS.into());
            self.keep_flag(flag);
        } else {
            self.code.emit(branch, HOLDS.into()).jmp(FAILS);
        }
    }

    /// What all the tests share if `FLGT` is used. A test's last two bytes say where to go if it fails, and if it holds.
    fn keep_flag(&mut self, flag: Ram) {
        let mut tests = self.design.handlers.iter().filter(|one| one.form().is_test());
        let any_moves_x = self.design.x_roams() || tests.any(Handler::moves_x);
        self.progress.x_has_moved = any_moves_x;
        self.code.label(HOLDS).iny().note("take the second target");
        self.restore_x().lda(flag.x()).ora(imm(FLAG_BIT));
        self.code.jmp(STORE_FLAG).label(FAILS);
        self.progress.x_has_moved = any_moves_x;
        self.restore_x().lda(flag.x()).and(imm(!FLAG_BIT));
        self.code.label(STORE_FLAG).sta(flag.x());
        self.code.comment(Form::Go.to_string()).label(GO);
        self.jump();
    }

    /// Returns the branch that is taken if the condition holds.
    fn compare(&mut self, handler: &Handler, condition: Cond) -> Mnemonic {
        let mut is_swapped = false;
        let right = if let Form::CompareValue(_) = handler.form() {
            self.load(handler, 0);
            self.code.iny();
            self.byte()
        } else if handler.is_pair() || handler.operands[1].is_fixed() {
            self.load_with_target(handler)
        } else {
            self.load(handler, 0);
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
