//! A table's rows as bytes, with a column for each register.

use super::player::{Player, Waveform};
use super::rows::{Form, Row};
use crate::asm::{Code, Label, Table};

pub(super) const STARTS: Label = Label::new("effect_starts");
pub(super) const ENDS: Label = Label::new("effect_ends");
pub(super) const ROWS: Label = Label::new("effect_rows");
pub(super) const PITCHES: Label = Label::new("effect_pitches");
pub(super) const VOLUMES: Label = Label::new("effect_volumes");
pub(super) const WAVEFORMS: Label = Label::new("effect_waveforms");

/// A pitch's top three bits count the frames of its row, less one.
pub(super) const ONE_FRAME: u8 = 0x20;
/// Silent, but not the 0 that ends an effect. The TIA ignores the bit.
const REST: u8 = 0x10;

impl Player<'_> {
    pub fn tables(&self) -> Vec<Table> {
        let mut tables: Vec<Table> = self.columns().into_iter().map(|code| Table { code, is_hot: true }).collect();
        if self.effects.count() > 1 && self.rows.form != Form::Chained {
            let mut code = Code::new();
            code.comment("The position of each effect's first frame.").label(STARTS).data(self.rows.starts());
            if self.effects.context.identifies_scripts() {
                let ends = self.rows.positions.iter().map(|positions| *positions.start());
                code.comment("The position of each effect's end.").label(ENDS).data(ends);
            }
            tables.push(Table { code, is_hot: false });
        }
        tables
    }

    fn columns(&self) -> Vec<Code> {
        let rows = if self.has_dictionary { self.rows.distinct() } else { self.rows.rows.clone() };
        let column = |heading: &'static str, label, byte: &mut dyn FnMut(&Row) -> u8| {
            if !self.has_dictionary {
                return self.by_effect(heading, label, rows.iter().map(byte));
            }
            let mut code = Code::new();
            code.comment(heading).label(label).data(rows.iter().map(byte));
            code
        };

        let mut columns = Vec::new();
        if self.has_dictionary {
            let numbers = self.rows.rows.iter().map(|row| rows.partition_point(|other| other < row) as u8);
            columns.push(self.by_effect("Each frame's row in the other tables.", ROWS, numbers));
        }
        let mut starts = self.rows.starts().filter(|_| self.rows.form == Form::Chained);
        let pitches = match self.rows.form {
            Form::Timed => "AUDF, with the row's frames less one in the top three bits.",
            _ => "AUDF.",
        };
        columns.push(column(pitches, PITCHES, &mut |row| match *row {
            Row::End => starts.next().unwrap_or(0),
            Row::Sound { audf, frames, .. } => (frames - 1) * ONE_FRAME + audf,
        }));
        let volumes = match self.waveform {
            Waveform::Shifted => "AUDC in the high half and AUDV in the low, or 0 for an effect's end.",
            _ => "AUDV, or 0 for an effect's end.",
        };
        columns.push(column(volumes, VOLUMES, &mut |row| match *row {
            Row::End => 0,
            Row::Sound { audv: 0, .. } => REST,
            Row::Sound { audc, audv, .. } if self.waveform == Waveform::Shifted => audc << 4 | audv,
            Row::Sound { audv, .. } => audv,
        }));
        if self.waveform == Waveform::Table {
            columns.push(column("AUDC.", WAVEFORMS, &mut |row| match *row {
                Row::End => 0,
                Row::Sound { audc, .. } => audc,
            }));
        }
        columns
    }

    /// A byte for each position, under the names of the effects.
    fn by_effect(&self, heading: &str, label: Label, mut bytes: impl Iterator<Item = u8>) -> Code {
        let mut code = Code::new();
        code.comment(format!("{heading} Each effect lies backwards.")).label(label);
        for &effect in &self.rows.owners {
            code.data(bytes.by_ref().take(self.rows.positions[effect].len())).note(self.effects.name(effect));
        }
        code
    }
}
