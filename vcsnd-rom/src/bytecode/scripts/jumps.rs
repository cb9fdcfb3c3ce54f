//! The handlers of `GO` and `ONGO`.

use super::emitter::Emitter;
use super::symbols::{FETCH, INDEX, OPEN_PAGE, PAGE};
use super::usage::Handler;
use crate::asm::{Label, imm};
use vcsnd_core::bytecode::script::format::FAR_STRIDE;

pub const GO: Label = Label::new("go");
pub const GO_FAR: Label = Label::new("go_far");

impl Emitter<'_> {
    pub fn go(&mut self) {
        self.code.label(GO);
        self.read_byte().tay();
        self.restore_x().jmp(FETCH);
    }

    pub fn go_far(&mut self) {
        self.code.label(GO_FAR);
        self.carry_is_clear = false;
        self.read_byte().sta(INDEX.x()).dec(INDEX.x());
        self.read_byte().note("the pages from here");
        self.add(PAGE.x()).sta(PAGE.x()).tay().jmp(OPEN_PAGE);
    }

    pub fn ongo(&mut self, handler: &Handler) {
        let spare = self.spare();
        self.load(handler, 0);
        self.code.asl_a().note("each GO takes two bytes");
        self.code.sty(spare).adc(spare).tay();
        self.go_on();
    }

    pub fn ongo_far(&mut self, handler: &Handler) {
        let spare = self.spare();
        self.load(handler, 0);
        self.restore_x().asl_a().note("each GO takes four bytes");
        self.code.rol_a().sta(spare).rol_a().and(imm(3));
        self.code.note("the whole pages before it");
        self.carry_is_clear = false;
        self.add(PAGE.x()).sta(PAGE.x());
        self.code.lda(spare).and(imm(!1)).sta(spare);
        self.code.tya().ora(imm(FAR_STRIDE as u8 - 1));
        self.code.note("the byte before the first GO");
        self.code.sec().adc(spare).sta(INDEX.x()).dec(INDEX.x());
        self.code.lda(imm(0)).adc(PAGE.x()).sta(PAGE.x());
        self.code.tay().jmp(OPEN_PAGE);
    }
}
