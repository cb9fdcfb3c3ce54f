//! The handlers. Each starts with the opcode in A, the channel in X and the opcode's index in Y,
//! unless the tree has decoded the opcode for it.

use super::emitter::Emitter;
use super::jumps::GO;
use super::symbols::POINTER;
use super::turn::YIELD;
use super::usage::Handler;
use crate::asm::{Label, Operand};
use crate::engine;
use vcsnd_core::bytecode::script::{Form, Sink};
use vcsnd_core::ir::AluOp;

impl Emitter<'_> {
    /// The code that a handler would only jump to, because another handler ends with it.
    pub fn shared_code(&self, form: Form) -> Option<Label> {
        match form {
            Form::Done if self.plan.has(Form::SetVolumeAndDone) => Some(YIELD),
            Form::Go if self.first_test().is_some() => Some(GO),
            _ => None,
        }
    }

    pub fn handler(&mut self, handler: &Handler) {
        let form = handler.form;
        self.x_has_moved = self.opcode_is_decoded;
        self.code.comment(form.to_string());
        match form {
            Form::Set(Sink::Tia(register)) => {
                self.code.sta(engine::tia(register).x());
                self.code.note("the value is in the opcode's low bits");
                self.go_on();
            }
            Form::Set(Sink::Cell) => {
                let cell = self.locate(handler, 0);
                self.read_byte().sta(cell);
                self.go_on();
            }
            Form::Set(Sink::Output) => {
                self.read_byte();
                self.store(handler, Sink::Output);
            }
            Form::SetArgument => {
                self.read_byte();
                self.store(handler, Sink::Cell);
            }
            Form::Copy(sink) => {
                self.load(handler, 0);
                self.store(handler, sink);
            }
            Form::Lookup(sink) => {
                self.lookup(handler);
                self.store(handler, sink);
            }
            Form::AluValue(operation) => {
                let cell = self.locate(handler, 0);
                self.read_byte();
                self.combine(operation, cell);
            }
            Form::AluSource(operation) => {
                self.load(handler, 0);
                let cell = self.locate_target(handler, 1);
                self.combine(operation, cell);
            }
            Form::Div2 => {
                let cell = self.locate(handler, 0);
                self.code.lsr(cell);
                self.go_on();
            }
            Form::Trunc(register) => {
                self.load(handler, 0);
                for _ in 0..register.fraction_bits() {
                    self.code.lsr_a();
                }
                self.store(handler, Sink::Tia(register));
            }
            Form::Dect | Form::Zert | Form::CompareValue(_) | Form::CompareSource(_) | Form::Flgt => self.test(handler),
            Form::Go => self.go(),
            Form::GoFar | Form::Link => self.go_far(),
            Form::Ongo => self.ongo(handler),
            Form::OngoFar => self.ongo_far(handler),
            Form::Call => self.call(handler),
            Form::Ret | Form::Retf => self.ret(handler),
            Form::SetVolumeAndDone
            | Form::Done
            | Form::WaitShort
            | Form::WaitByte
            | Form::WaitWord
            | Form::Durd
            | Form::Stop => self.end_frame(handler),
            Form::Pad => unreachable!("padding is no instruction"),
        }
    }

    /// Writes A to a TIA register, or else to what the last operand names.
    fn store(&mut self, handler: &Handler, sink: Sink) {
        let target = if let Sink::Tia(register) = sink {
            self.restore_x();
            engine::tia(register).x()
        } else {
            self.locate_target(handler, handler.operands.len() - 1)
        };
        self.code.sta(target);
        self.go_on();
    }

    fn combine(&mut self, operation: AluOp, cell: Operand) {
        match operation {
            AluOp::Add => self.add(cell),
            AluOp::Xor => self.code.eor(cell),
            AluOp::And => self.code.and(cell),
        };
        self.code.sta(cell);
        self.go_on();
    }

    fn lookup(&mut self, handler: &Handler) {
        let (byte, spare) = (self.byte(), self.spare());
        self.load(handler, 0);
        self.code.iny();
        self.add(byte).note("the entry's index");
        if handler.is_near(1) {
            self.code.iny().note("the table is in this page");
            self.code.sty(spare).tay().lda(byte).ldy(spare);
            return;
        }
        self.code.sta(spare);
        self.read_byte().adc(POINTER + 1).note("the entry's page");
        self.code.ldx(POINTER + 1).sta(POINTER + 1);
        self.x_has_moved = true;
        self.code.tya().ldy(spare).sta(spare).lda(byte);
        self.code.stx(POINTER + 1).ldy(spare);
        self.code.note("back to the instruction");
    }
}
