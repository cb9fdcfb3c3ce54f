//! The handlers of `CALL`, `RET` and `RETF`.
//!
//! No routine is active twice, so each has a control word of its own, whose number is in the instruction.

use super::emitter::Emitter;
use super::jumps::GO_FAR;
use super::symbols::{FLAG, FLAG_BIT, INDEX, NEXT, OPEN_PAGE, PAGE, RETURN_INDEX, RETURN_PAGE, WINDOW};
use super::usage::{Access, Handler};
use crate::asm::{Operand, Ram, imm};
use vcsnd_core::bytecode::script::Form;

/// The distance to the control word, if all of a handler's instructions use the same.
fn control_word(handler: &Handler) -> Option<usize> {
    match handler.operands[1] {
        Access::Byte(distance) => distance.map(usize::from),
        _ => None,
    }
}

impl Emitter<'_> {
    fn moves_window(&self, handler: &Handler) -> bool {
        self.design.moves_window && handler.operands[0] != Access::Byte(Some(0))
    }

    /// The place of a byte of the control word. If it varies, the spare byte holds its distance.
    fn word_to_write(&mut self, handler: &Handler, part: Ram) -> Operand {
        let distance = control_word(handler).unwrap_or_else(|| {
            let spare = self.spare();
            self.code.ldx(spare);
            self.progress.x_has_moved = true;
            0
        });
        (part + distance).x()
    }

    pub fn call(&mut self, handler: &Handler) {
        let byte = self.byte();
        self.code.iny();
        if self.moves_window(handler) {
            self.code.lda(WINDOW.x()).sec().sbc(byte).sta(WINDOW.x());
            self.code.note("the arguments are in place: push them");
        }
        self.code.iny();
        if control_word(handler).is_none() {
            let spare = self.spare();
            self.code.txa().ora(byte).sta(spare);
            self.code.note("the control word, plus the channel");
        }
        for (live, saved) in self.design.saved_by_calls() {
            self.restore_x().lda(live.x());
            let saved = self.word_to_write(handler, saved);
            self.code.sta(saved);
        }
        let return_index = self.word_to_write(handler, RETURN_INDEX);
        if handler.is_near(2) {
            self.read_byte().iny().sty(return_index).tay();
            return self.fetch();
        }
        self.code.tya().clc().adc(imm(2)).sta(return_index);
        self.restore_x().jmp(GO_FAR);
        if !self.design.has(Form::GoFar) {
            self.go_far();
        }
    }

    pub fn ret(&mut self, handler: &Handler) {
        let (design, byte) = (self.design, self.byte());
        let distance = control_word(handler);
        if self.moves_window(handler) {
            self.read_byte();
            self.add(WINDOW.x()).sta(WINDOW.x());
            self.code.note("pop the arguments");
        } else if distance.is_none() {
            self.code.iny();
        }
        let code = &mut *self.code;
        if distance.is_none() {
            code.iny().txa().ora(byte).tay();
            code.note("the control word, plus the channel");
        }
        let word = |part: Ram| distance.map_or(part.y(), |distance| (part + distance).x());
        for (live, saved) in design.saved_by_calls() {
            match (handler.form(), live) {
                (Form::Retf, FLAG) => {}
                (Form::Retf, _) if design.flag == Some(PAGE) => {
                    if design.returns_far {
                        let page = word(RETURN_PAGE);
                        code.lda(PAGE.x()).eor(page).and(imm(FLAG_BIT)).eor(page);
                        code.sta(PAGE.x()).note("the caller's page, and this flag");
                    }
                }
                _ => _ = code.lda(word(saved)).sta(live.x()),
            }
        }
        match (design.returns_far, distance) {
            (true, _) => {
                code.lda(word(RETURN_INDEX)).sta(INDEX.x());
                code.ldy(PAGE.x()).jmp(OPEN_PAGE)
            }
            (false, Some(_)) => code.ldy(word(RETURN_INDEX)).jmp(NEXT),
            (false, None) => code.lda(word(RETURN_INDEX)).tay().jmp(NEXT),
        };
    }
}
