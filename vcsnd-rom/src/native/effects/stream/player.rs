//! The code that plays a stream.
//!
//! The 6502 wants the two halves of a pointer side by side, and the high halves are a pair of their own. So during its
//! turn a channel borrows the byte after its low half, and puts a copy of its high half there.

use super::super::TIMER;
use super::chunks::{LASTS_TWO_FRAMES, TIMED, UNTIMED};
use super::{HIGH_BYTES, LOW, LOW_BYTES, Stream, first_byte};
use crate::asm::{Code, Label, Operand, Ram, imm};
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, own};

/// What both decoders need of a channel's turn. Each takes a chunk's first byte in A, with the flags to match, and runs
/// off its end for a chunk that has a second byte.
struct Decoder {
    channel: Option<usize>,
    /// The byte that the pointer is at.
    byte: Operand,
    /// Where to go after a chunk of one byte.
    advance: Label,
    /// Where to go after the end of the effect.
    over: Label,
}

fn label(stem: &'static str, channel: Option<usize>) -> Label {
    Label::new(stem).nth(channel.unwrap_or(0))
}

impl Stream<'_> {
    /// Whether channel 0's low half comes second, which puts it beside its high half and saves it the borrowing.
    /// Banks share RAM in pairs that have channel 0's byte first, and code for channel X needs that order too.
    fn swaps_low_halves(&self) -> bool {
        let context = &self.effects.context;
        !self.has_timer && context.script_channels == 2 && context.bank.is_none() && !context.identifies_scripts()
    }

    /// The low half of a channel's pointer.
    pub fn low(&self, channel: usize) -> Ram {
        LOW + (channel ^ usize::from(self.swaps_low_halves()))
    }

    /// The byte after that, unless it is the channel's own high half.
    fn borrowed(&self, channel: usize) -> Option<Ram> {
        let next = self.low(channel) + 1;
        let next = if next == LOW + self.effects.context.script_channels { ACTIVE } else { next };
        (next != ACTIVE + channel).then_some(next)
    }

    pub fn start(&self) -> Code {
        let channel = self.effects.context.started_channel();
        let [low, high] = match self.effects.count() {
            1 => [imm(first_byte(0).low()), imm(first_byte(0).high())],
            _ => [LOW_BYTES.y(), HIGH_BYTES.y()],
        };
        let mut code = Code::new();
        code.lda(high).sta(own(ACTIVE, channel));
        if self.swaps_low_halves() {
            code.txa().eor(imm(1)).tax().note("channel 1's low byte comes first");
        }
        code.lda(low).sta(own(LOW, channel));
        if self.has_timer {
            code.lda(imm(1)).sta(own(TIMER, channel));
        }
        code
    }

    pub fn emit_turn(&self, code: &mut Code, channel: Option<usize>, done: Label) {
        const BORROWING: &str = "the high byte goes beside the low one for this turn";
        let [advance, over, second] =
            ["effect_advance", "effect_over", "effect_second"].map(|stem| label(stem, channel));
        let high = own(ACTIVE, channel);
        let play_chunk = |code: &mut Code, byte: Operand, step: &dyn Fn(&mut Code)| {
            let decoder = Decoder { channel, byte, advance, over };
            code.lda(byte);
            if self.has_timer {
                decoder.emit_timed(code)
            } else {
                decoder.emit_untimed(code)
            }
            step(code);
            code.lda(byte).sta(own(AUDV, channel)).lsr_a().lsr_a().lsr_a().lsr_a().sta(own(AUDC, channel));
        };

        code.lda(high).beq(done).note("idle");
        if self.has_timer {
            code.dec(own(TIMER, channel)).bne(done);
        }
        let Some(channel) = channel else {
            let (low, borrowed) = (LOW.x(), (LOW + 1).x());
            code.ldy(borrowed).sta(borrowed).note(BORROWING);
            play_chunk(code, LOW.x_pointer(), &|code| {
                _ = code.inc(low).bne(second).inc(high).inc(borrowed).label(second)
            });
            code.label(advance).inc(low).bne(over).inc(high).label(over).sty(borrowed);
            return;
        };
        let (low, borrowed) = (self.low(channel), self.borrowed(channel));
        if let Some(borrowed) = borrowed {
            code.ldx(borrowed).sta(borrowed).note(BORROWING);
        }
        play_chunk(code.ldy(imm(0)), low.pointer_y(), &|code| _ = code.iny());
        code.label(advance).tya().sec().adc(low).sta(low).bcc(over).inc(high).label(over);
        if let Some(borrowed) = borrowed {
            code.stx(borrowed);
        }
    }
}

impl Decoder {
    fn emit_untimed(&self, code: &mut Code) {
        let [pitch, end, all] = ["effect_pitch", "effect_end", "effect_all"].map(|stem| label(stem, self.channel));
        let [audf, audv, high] = [AUDF, AUDV, ACTIVE].map(|pair| own(pair, self.channel));
        code.bmi(all).beq(end).cmp(imm(UNTIMED.pitch)).bcs(pitch).sta(audv).bcc(self.advance);
        code.label(pitch).sta(audf).bcs(self.advance);
        code.label(end).sta(audv).sta(high).note("the effect is over").beq(self.over);
        code.label(all).sta(audf);
    }

    fn emit_timed(&self, code: &mut Code) {
        let pitch = label("effect_pitch", self.channel);
        let [audf, audv, high, timer] = [AUDF, AUDV, ACTIVE, TIMER].map(|pair| own(pair, self.channel));
        code.bmi(pitch).sta(audv).lsr_a().lsr_a().lsr_a().lsr_a().sta(timer).bne(self.advance);
        code.sta(high).note("the effect is over").beq(self.over);
        code.label(pitch).sta(audf).cmp(imm(TIMED.pitch | LASTS_TWO_FRAMES)).lda(imm(1)).adc(imm(0)).sta(timer);
        code.lda(self.byte).and(imm(TIMED.all ^ TIMED.pitch)).beq(self.advance).note("only the pitch changes");
    }
}
