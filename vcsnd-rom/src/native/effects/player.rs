//! The code that plays a reel.

use super::loan::{CARRY, Loan};
use super::reel::Reel;
use super::tables::{PITCHES, ROWS, STARTS, VOLUMES, WAVEFORMS};
use crate::asm::{Code, Label, Operand, Ram, imm};
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, Context, OWNER};

/// Where a frame's `AUDC` comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Waveform<'a> {
    Always(u8),
    /// The high half of the volume's byte.
    Shifted,
    Table,
    /// Only for unrolled code whose frames share no rows, since it takes X.
    Borrowed(&'a Loan),
}

#[derive(Clone, Copy)]
pub(super) struct Design<'a> {
    pub waveform: Waveform<'a>,
    /// Whether a frame is the number of a row, which frames that are alike share.
    pub shares_rows: bool,
    /// Whether each channel has its own copy of the code.
    pub is_unrolled: bool,
}

pub(super) struct Player<'a> {
    pub context: &'a Context<'a>,
    pub reel: &'a Reel,
    pub design: Design<'a>,
}

impl Design<'_> {
    pub fn name(self) -> String {
        let tables = if self.shares_rows { "a dictionary of frames" } else { "tables of frames" };
        format!("{tables}{}", if self.is_unrolled { " with code for each channel" } else { "" })
    }

    /// ROM for each frame, shared rows aside.
    pub fn frame_size(self) -> usize {
        match (self.shares_rows, self.waveform) {
            (true, _) => 1,
            (false, Waveform::Table) => 3,
            (false, _) => 2,
        }
    }
}

impl Player<'_> {
    pub fn start(&self) -> Code {
        let mut code = Code::new();
        match self.reel.starts[..] {
            [only] => code.lda(imm(only)),
            _ if self.reel.is_chained => {
                let next = Label::new("effect_next");
                code.iny().sty(ACTIVE.x()).ldy(imm(0)).label(next);
                code.lda(PITCHES.y()).note("the end of an effect holds its start");
                code.tay().iny().dec(ACTIVE.x()).bne(next)
            }
            _ => code.lda(STARTS.y()),
        };
        code.sta(ACTIVE.x()).note("the channel's position, which counts down");
        code
    }

    pub fn update(&self) -> Code {
        let mut code = Code::new();
        if self.design.is_unrolled {
            for channel in 0..2 {
                code.comment(format!("Channel {channel}."));
                self.emit_turn(&mut code, channel, |pair| (pair + channel).into());
            }
        } else {
            let turn = Label::new("effect_turn");
            code.ldx(imm(1)).note("X is the channel").label(turn);
            self.emit_turn(&mut code, 0, Ram::x);
            code.dex().bpl(turn);
        }
        self.context.leave.emit(&mut code);
        code
    }

    fn emit_turn(&self, code: &mut Code, copy: usize, own: impl Fn(Ram) -> Operand) {
        let [goes_on, done] = ["effect_goes_on", "effect_done"].map(|stem| Label::new(stem).nth(copy));
        if let Some(bank) = self.context.bank {
            code.ldy(own(OWNER)).cpy(imm(bank.0)).bne(done).note("another bank serves this channel");
        }
        code.ldy(own(ACTIVE));
        if self.context.is_watched {
            code.beq(done).note("idle").dec(own(ACTIVE));
        }
        let by_position = |table: Label| (table - self.reel.first).y();
        let read: &dyn Fn(Label) -> Operand = match (self.design.shares_rows, self.design.is_unrolled) {
            (false, _) => &by_position,
            (true, true) => {
                code.ldx(by_position(ROWS));
                &Label::x
            }
            (true, false) => {
                code.lda(by_position(ROWS)).tay();
                &Label::y
            }
        };
        code.lda(read(PITCHES)).sta(own(AUDF));
        match self.design.waveform {
            Waveform::Borrowed(_) => code.cmp(imm(CARRY)).ldx(read(VOLUMES)).stx(own(AUDV)),
            _ => code.lda(read(VOLUMES)).sta(own(AUDV)),
        };
        if self.context.is_watched {
            code.bne(goes_on).sta(own(ACTIVE)).note("the effect is over").label(goes_on);
        } else {
            code.beq(done).note("stay at the effect's end").dec(own(ACTIVE));
        }
        match self.design.waveform {
            Waveform::Always(audc) => code.lda(imm(audc)),
            Waveform::Shifted => code.lsr_a().lsr_a().lsr_a().lsr_a(),
            Waveform::Table => code.lda(read(WAVEFORMS)),
            Waveform::Borrowed(loan) => code.adc((VOLUMES + loan.base).x()).note("the sum ends in this frame's AUDC"),
        };
        code.sta(own(AUDC)).label(done);
    }
}
