//! The handlers of `GO` and `ONGO`.

use super::emitter::Emitter;
use super::symbols::{BYTECODE, INDEX, OPEN_PAGE, PAGE};
use super::usage::{Access, Handler};
use crate::asm::{Label, imm};
use vcsnd_core::bytecode::script::format::FAR_STRIDE;

pub const GO: Label = Label::new("go");
pub const GO_FAR: Label = Label::new("go_far");

impl Emitter<'_> {
    /// Goes on where the byte after byte Y says.
    pub fn jump(&mut self) {
        if self.design.is_paged() {
            self.read_byte();
        } else {
            self.code.lda((BYTECODE.nth(0) + 1).y());
        }
        self.code.tay();
        self.fetch();
    }

    pub fn go_far(&mut self) {
        self.code.label(GO_FAR);
        self.read_byte().sta(INDEX.x()).dec(INDEX.x());
        self.read_byte().note("the pages from here");
        self.code.clc().adc(PAGE.x()).sta(PAGE.x()).tay().jmp(OPEN_PAGE);
    }

    /// It does the work of the chosen `GO` too, whose opcode is 1 byte on, plus 2 for each `GO` before it.
    pub fn ongo(&mut self, handler: &Handler) {
        if let Access::CellOrInput(..) = handler.operands[0] {
            let spare = self.spare();
            self.load(handler, 0);
            self.code.asl_a().sty(spare).sec().adc(spare);
        } else {
            let choice = self.locate(handler, 0);
            if *self.carry() != Some(true) {
                self.code.sec();
            }
            self.code.tya().adc(choice).adc(choice);
        }
        self.code.tay().note("the chosen GO");
        self.jump();
    }

    pub fn ongo_far(&mut self, handler: &Handler) {
        let spare = self.spare();
        self.load(handler, 0);
        self.restore_x().asl_a().note("each GO takes four bytes");
        self.code.rol_a().sta(spare).rol_a().and(imm(3));
        self.code.note("the whole pages before it");
        self.add(PAGE.x()).sta(PAGE.x());
        self.code.lda(spare).and(imm(!1)).sta(spare);
        self.code.tya().ora(imm(FAR_STRIDE as u8 - 1));
        self.code.note("the byte before the first GO");
        self.code.sec().adc(spare).sta(INDEX.x()).dec(INDEX.x());
        self.code.lda(imm(0)).adc(PAGE.x()).sta(PAGE.x());
        self.code.tay().jmp(OPEN_PAGE);
    }
}
