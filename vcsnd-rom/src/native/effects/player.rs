//! The code and the tables that play a reel.

use super::reel::{Reel, Slot};
use crate::asm::{Code, Label, Operand, Ram, imm};
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, Context, OWNER};

const STARTS: Label = Label::new("effect_starts");
const ROWS: Label = Label::new("effect_rows");
pub(super) const PITCHES: Label = Label::new("effect_pitches");
pub(super) const VOLUMES: Label = Label::new("effect_volumes");
pub(super) const WAVEFORMS: Label = Label::new("effect_waveforms");

/// Silent, but not the 0 that ends an effect. The TIA ignores the bit.
const REST: u8 = 0x10;

/// Where a frame's `AUDC` comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Waveform {
    Always(u8),
    /// The high half of the volume's byte.
    Shifted,
    Table,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Design {
    pub waveform: Waveform,
    /// Whether a frame is the number of a row, which frames that are alike share.
    pub shares_rows: bool,
    /// Whether each channel has its own copy of the code.
    pub is_unrolled: bool,
    /// Whether each effect's end holds where the next starts, in place of a table of starts.
    pub chains_starts: bool,
}

/// Labelled data that can lie anywhere in the driver.
#[derive(Clone, Debug)]
pub(super) struct Table {
    pub code: Code,
    /// Whether the update reads it, so that a page boundary inside it costs time.
    pub is_hot: bool,
}

pub(super) struct Player<'a> {
    pub context: &'a Context<'a>,
    pub reel: &'a Reel,
    pub design: Design,
}

impl Design {
    pub fn name(self) -> String {
        let tables = if self.shares_rows {
            "a dictionary of frames"
        } else {
            "tables of frames"
        };
        format!("{tables}{}", if self.is_unrolled { "" } else { ", looped" })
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
            _ if self.design.chains_starts => {
                let next = Label::new("effect_next");
                code.iny().sty(ACTIVE.x()).ldy(imm(0)).label(next);
                code.lda(PITCHES.y())
                    .note("the end of an effect holds its start");
                code.tay().iny().dec(ACTIVE.x()).bne(next)
            }
            _ => code.lda(STARTS.y()),
        };
        code.sta(ACTIVE.x())
            .note("the channel's position, which counts down");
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
        let [goes_on, done] =
            ["effect_goes_on", "effect_done"].map(|stem| Label::new(stem).nth(copy));
        if let Some(bank) = self.context.bank {
            code.ldy(own(OWNER))
                .cpy(imm(bank.0))
                .bne(done)
                .note("another bank serves this channel");
        }
        code.ldy(own(ACTIVE));
        if self.context.is_watched {
            code.beq(done).note("idle").dec(own(ACTIVE));
        }
        let by_position = |table: Label| (table - self.reel.first).y();
        let read: &dyn Fn(Label) -> Operand =
            match (self.design.shares_rows, self.design.is_unrolled) {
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
        code.lda(read(PITCHES))
            .sta(own(AUDF))
            .lda(read(VOLUMES))
            .sta(own(AUDV));
        if self.context.is_watched {
            code.bne(goes_on)
                .sta(own(ACTIVE))
                .note("the effect is over")
                .label(goes_on);
        } else {
            code.beq(done)
                .note("stay at the effect's end")
                .dec(own(ACTIVE));
        }
        match self.design.waveform {
            Waveform::Always(audc) => code.lda(imm(audc)),
            Waveform::Shifted => code.lsr_a().lsr_a().lsr_a().lsr_a(),
            Waveform::Table => code.lda(read(WAVEFORMS)),
        };
        code.sta(own(AUDC)).label(done);
    }

    pub fn tables(&self) -> Vec<Table> {
        let slots = &self.reel.slots;
        let mut rows = slots.clone();
        let mut tables = Vec::new();
        if self.design.shares_rows {
            rows.sort_by_key(|row| {
                row.map(|registers| (registers.audc, registers.audf, registers.audv))
            });
            rows.dedup();
            let numbers = slots
                .iter()
                .filter_map(|slot| rows.iter().position(|row| row == slot))
                .map(|row| row as u8);
            tables.push(self.by_effect(
                "Each frame's row in the other tables.",
                ROWS,
                numbers.collect(),
            ));
        }
        let mut column = |heading, label, bytes: Vec<u8>| {
            tables.push(match self.design.shares_rows {
                true => plain(heading, label, bytes, true),
                false => self.by_effect(heading, label, bytes),
            })
        };
        let mut starts = self
            .reel
            .starts
            .iter()
            .copied()
            .filter(|_| self.design.chains_starts);
        let pitch =
            |row: &Slot| row.map_or_else(|| starts.next().unwrap_or(0), |registers| registers.audf);
        column("AUDF.", PITCHES, rows.iter().map(pitch).collect());
        let is_shifted = self.design.waveform == Waveform::Shifted;
        let volume = |row: &Slot| match *row {
            None => 0,
            Some(registers) if registers.audv == 0 => REST,
            Some(registers) if is_shifted => registers.audc << 4 | registers.audv,
            Some(registers) => registers.audv,
        };
        let heading = if is_shifted {
            "AUDC and AUDV, or 0 for the end."
        } else {
            "AUDV, or 0 for the end."
        };
        column(heading, VOLUMES, rows.iter().map(volume).collect());
        if self.design.waveform == Waveform::Table {
            column(
                "AUDC.",
                WAVEFORMS,
                rows.iter()
                    .map(|row| row.unwrap_or_default().audc)
                    .collect(),
            );
        }
        if self.reel.starts.len() > 1 && !self.design.chains_starts {
            tables.push(plain(
                "The position of each effect's first frame.",
                STARTS,
                self.reel.starts.clone(),
                false,
            ));
        }
        tables
    }

    /// A byte for each slot, under the names of the effects.
    fn by_effect(&self, heading: &str, label: Label, bytes: Vec<u8>) -> Table {
        let mut code = Code::new();
        code.comment(format!("{heading} Each effect lies backwards."))
            .label(label);
        let mut bytes = bytes.into_iter();
        for &(effect, slots) in &self.reel.owners {
            let name = &self.context.program.module()[self.context.sounds[effect]].name;
            code.data(bytes.by_ref().take(slots)).note(name.clone());
        }
        Table { code, is_hot: true }
    }
}

fn plain(heading: &'static str, label: Label, bytes: Vec<u8>, is_hot: bool) -> Table {
    let mut code = Code::new();
    code.comment(heading).label(label).data(bytes);
    Table { code, is_hot }
}
