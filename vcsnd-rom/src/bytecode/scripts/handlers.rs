//! The handlers. Each starts with the opcode in A and its index in Y, unless the tree has reached a later [`Stage`].

use super::emitter::{Emitter, Stage};
use super::jumps::GO;
use super::symbols::{FLAG_BIT, PAGE, PAGE_HIGH, POINTER};
use super::turn::YIELD;
use super::usage::{Access, CellAccess, Handler};
use crate::asm::{Code, Label, Operand, imm};
use crate::engine;
use vcsnd_core::bytecode::script::{Form, Sink};
use vcsnd_core::ir::AluOp;

impl Emitter<'_> {
    /// The code that a handler would only jump to, because another handler ends with it.
    pub fn shared_code(&self, form: Form) -> Option<Label> {
        match form {
            Form::Done if self.design.has(Form::SetVolumeAndDone) && !self.progress.x_has_moved => Some(YIELD),
            Form::Go if self.design.flag.is_some() => Some(GO),
            _ => None,
        }
    }

    pub fn handler(&mut self, handler: &Handler) {
        let form = handler.form();
        self.code.comment(form.to_string());
        if handler.starts_with_channel() {
            self.restore_x();
        }
        if self.progress.stage == Stage::SecondByte
            && let Access::Cell(CellAccess::Decoded(_)) = handler.operands[0]
        {
            let byte = self.byte();
            self.code.dey().lda(byte).note("the opcode again");
            self.progress.stage = Stage::Opcode;
        }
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
            Form::Copy(sink @ Sink::Tia(_)) => {
                self.load(handler, 0);
                self.store(handler, sink);
            }
            Form::Copy(_) => {
                let target = self.load_with_target(handler);
                self.code.sta(target);
                self.go_on();
            }
            Form::Lookup(sink @ Sink::Tia(_)) => {
                self.lookup_for_tia(handler);
                self.store(handler, sink);
            }
            Form::Lookup(_) => self.lookup_for_ram(handler),
            Form::AluValue(operation) => {
                let cell = self.locate(handler, 0);
                self.read_byte();
                self.combine(operation, cell);
            }
            Form::AluSource(operation) => {
                let cell = self.load_with_target(handler);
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
            Form::Go => self.jump(),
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

    /// Adds the table's place to the index in A. If the table is in this page, it loads the entry and returns true.
    /// If not, the entry's index is in the spare byte and its page in A.
    fn find_entry(&mut self, handler: &Handler) -> bool {
        let (byte, spare) = (self.byte(), self.spare());
        self.code.iny();
        self.add(byte).note("the entry's index");
        let is_near = handler.is_near(handler.operands.len() - 1);
        if is_near {
            self.code.iny().note("the table is in this page");
            self.code.sty(spare).tay().lda(byte).ldy(spare);
        } else {
            self.code.sta(spare);
            self.read_byte().adc(POINTER + 1).note("the entry's page");
        }
        is_near
    }

    /// Loads the entry that [`find_entry`](Self::find_entry) left. The pointer stays there, and Y waits in the spare.
    fn load_far_entry(&mut self) -> &mut Code {
        let (byte, spare) = (self.byte(), self.spare());
        self.code.sta(POINTER + 1);
        self.code.tya().ldy(spare).sta(spare).lda(byte)
    }

    fn lookup_for_tia(&mut self, handler: &Handler) {
        let spare = self.spare();
        self.load(handler, 0);
        if !self.find_entry(handler) {
            self.code.ldx(POINTER + 1);
            self.progress.x_has_moved = true;
            self.load_far_entry().stx(POINTER + 1).ldy(spare);
            self.code.note("back to the instruction");
        }
    }

    fn lookup_for_ram(&mut self, handler: &Handler) {
        let spare = self.spare();
        let target = self.load_with_target(handler);
        if self.find_entry(handler) {
            self.code.sta(target);
        } else {
            self.load_far_entry().sta(target);
            self.restore_x().ldy(PAGE.x());
            if self.design.flag == Some(PAGE) {
                self.code.tya().and(imm(!FLAG_BIT)).tay();
            }
            self.code.lda((PAGE_HIGH - 1).y()).sta(POINTER + 1);
            self.code.ldy(spare).note("back to the instruction");
        }
        self.go_on();
    }
}
