//! The loop over the channels, and the handlers that end a channel's turn.

use super::arrange::{FRAME_WEIGHT, arrange};
use super::bias;
use super::design::Design;
use super::emitter::Emitter;
use super::symbols::*;
use super::tree::Tree;
use super::usage::Handler;
use crate::asm::{Code, Label, Tracker, imm};
use crate::engine::AUDV;
use vcsnd_core::bytecode::script::Form;
use vcsnd_core::bytecode::script::format::SHORT_WAIT;

/// Ends the turn, with Y at the last byte that was run.
pub const YIELD: Label = Label::new("end_frame");
const WAITING: Label = Label::new("count_down");
const NO_BORROW: Label = Label::new("count_low_byte");
/// The forms that end a turn. The code that they share follows the first one that has a handler.
const ENDINGS: [Form; 7] =
    [Form::SetVolumeAndDone, Form::Done, Form::WaitShort, Form::WaitByte, Form::WaitWord, Form::Durd, Form::Stop];

/// The whole update, and the scratch bytes that it takes.
pub fn update(design: &Design<'_>) -> (Code, usize) {
    let tree = Tree::new(design);
    let (mut head, (ends, mut weights, temp_size)) = Tracker::write(|code, tracker| {
        let mut emitter = Emitter::new(design, code, tracker);
        let (ends, weights) = emitter.dispatch(&tree);
        // The head is written last, since it serves whichever scratch bytes the handlers took.
        emitter.head();
        (ends, weights, emitter.temp_size())
    });
    let starts = [0].into_iter().chain(ends.iter().copied());
    let mut blocks: Vec<Code> =
        starts.zip(&ends).map(|(start, end)| Code { items: head.items.drain(..end - start).collect() }).collect();
    head.append(&blocks[0]);

    let mut entry = Code::new();
    entry.ldx(imm(design.bias + design.context.script_channels as u8 - 1));
    if design.bias > 0 {
        entry.note(format!("X always holds {} more, so that a sum with it sets flags", design.bias));
    }
    entry.jmp(TURN);
    blocks.splice(..1, [entry, head]);

    weights.extend([TURN, TURN_OVER, WAITING].map(|label| (label.name, 3 * FRAME_WEIGHT)));
    let mut code = arrange(&blocks, &weights);
    bias::make_up_for(design.bias, &mut code);
    (code, temp_size)
}

impl Emitter<'_> {
    fn head(&mut self) {
        let (design, byte, code) = (self.design, self.byte(), &mut *self.code);
        code.comment("A channel's turn starts with its number in X. Y is an index in its script's page.");
        code.label(TURN);
        design.context.skip_other_banks(code, None, TURN_OVER);
        code.ldy(PAGE.x()).beq(TURN_OVER).note("it is idle");
        if design.wait_bytes > 0 {
            code.lda(WAIT.x());
            if design.wait_bytes > 1 {
                code.ora(WAIT_HIGH.x());
            }
            code.bne(WAITING);
        }
        if let Some(copy) = self.channel_copy {
            code.stx(copy).note("for handlers that need X");
        }
        if design.is_paged() {
            code.label(OPEN_PAGE);
            if design.flag == Some(PAGE) {
                code.tya().and(imm(!FLAG_BIT)).note("drop the flag").tay();
            }
            code.lda((PAGE_LOW - 1).y()).sta(POINTER);
            code.lda((PAGE_HIGH - 1).y()).sta(POINTER + 1);
        } else if design.has(Form::OngoFar) || design.has(Form::GoFar) {
            code.label(OPEN_PAGE);
        }
        code.ldy(INDEX.x());
        if let Some(copy) = self.channel_copy.filter(|_| !design.x_roams()) {
            code.label(RESTORE).ldx(copy);
        }
        code.label(NEXT).iny().label(FETCH).lda(byte);
        code.note("the opcode");
    }

    fn first_ending(&self) -> Option<Form> {
        ENDINGS.iter().find(|form| self.design.has(**form)).copied()
    }

    fn end_turn(&mut self, form: Form) {
        let is_first = self.first_ending() == Some(form);
        let (design, code) = (self.design, &mut *self.code);
        if form == Form::Stop {
            code.jmp(TURN_OVER);
        } else {
            code.jmp(YIELD);
        }
        if !is_first {
            return;
        }
        if form != Form::Stop {
            code.label(YIELD).sty(INDEX.x());
        }
        code.label(TURN_OVER);
        match design.bias {
            _ if design.context.script_channels == 1 => &mut *code,
            0 => code.dex().bpl(TURN),
            bias => code.cpx(imm(bias + 1)).dex().bcs(TURN),
        };
        design.context.leave.emit(code);
        if design.wait_bytes > 0 {
            code.label(WAITING);
            if design.wait_bytes > 1 {
                code.lda(WAIT.x()).bne(NO_BORROW);
                code.dec(WAIT_HIGH.x()).label(NO_BORROW);
            }
            code.dec(WAIT.x()).jmp(TURN_OVER);
        }
    }

    pub fn end_frame(&mut self, handler: &Handler) {
        match handler.form() {
            Form::SetVolumeAndDone => _ = self.code.sta(AUDV.x()),
            Form::WaitShort => _ = self.code.and(imm(SHORT_WAIT as u8 - 1)).sta(WAIT.x()),
            Form::WaitByte => _ = self.read_byte().sta(WAIT.x()),
            Form::WaitWord => {
                self.read_byte().sta(WAIT.x());
                self.read_byte().sta(WAIT_HIGH.x());
            }
            Form::Durd => {
                let counter = self.locate(handler, 0);
                let next = self.next();
                self.code.dec(counter).beq(next);
                self.restore_x().dey().note("run it again next time");
            }
            Form::Stop => _ = self.code.lda(imm(0)).sta(AUDV.x()).sta(PAGE.x()),
            _ => {}
        }
        self.end_turn(handler.form());
    }
}
