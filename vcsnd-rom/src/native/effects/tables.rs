//! A reel as bytes.

use super::loan::Loan;
use super::player::{Player, Waveform};
use super::reel::Slot;
use crate::asm::{Code, Label};

pub(super) const STARTS: Label = Label::new("effect_starts");
pub(super) const ROWS: Label = Label::new("effect_rows");
pub(super) const PITCHES: Label = Label::new("effect_pitches");
pub(super) const VOLUMES: Label = Label::new("effect_volumes");
pub(super) const WAVEFORMS: Label = Label::new("effect_waveforms");

/// Silent, but not the 0 that ends an effect. The TIA ignores the bit.
const REST: u8 = 0x10;

/// Labelled bytes that can lie anywhere in the driver.
pub(super) struct Table {
    pub code: Code,
    /// Whether the update reads it, so that a page boundary inside it costs time.
    pub is_hot: bool,
}

impl Player<'_> {
    pub fn pitches(&self, rows: &[Slot]) -> Vec<u8> {
        let mut starts = self.reel.starts.iter().copied().filter(|_| self.reel.is_chained);
        let pitch = |row: &Slot| row.map_or_else(|| starts.next().unwrap_or(0), |registers| registers.audf);
        rows.iter().map(pitch).collect()
    }

    pub fn volumes(&self, rows: &[Slot]) -> Vec<u8> {
        let volume = |row: &Slot| match *row {
            None => 0,
            Some(registers) if registers.audv == 0 => REST,
            Some(registers) if self.design.waveform == Waveform::Shifted => registers.audc << 4 | registers.audv,
            Some(registers) => registers.audv,
        };
        rows.iter().map(volume).collect()
    }

    pub fn tables(&self) -> Vec<Table> {
        let hot = match self.design.waveform {
            Waveform::Borrowed(loan) => vec![self.lent(loan)],
            _ => self.columns(),
        };
        let mut tables: Vec<Table> = hot.into_iter().map(|code| Table { code, is_hot: true }).collect();
        if self.reel.starts.len() > 1 && !self.reel.is_chained {
            let code = plain("The position of each effect's first frame.", STARTS, &self.reel.starts);
            tables.push(Table { code, is_hot: false });
        }
        tables
    }

    fn columns(&self) -> Vec<Code> {
        let slots = &self.reel.slots;
        let mut rows = slots.clone();
        let mut columns = Vec::new();
        if self.design.shares_rows {
            rows.sort_by_key(|row| row.map(|registers| (registers.audc, registers.audf, registers.audv)));
            rows.dedup();
            let numbers = slots.iter().filter_map(|slot| rows.iter().position(|row| row == slot));
            let numbers: Vec<u8> = numbers.map(|row| row as u8).collect();
            columns.push(self.by_effect("Each frame's row in the other tables.", ROWS, &numbers));
        }
        let column = |heading, label, bytes: &[u8]| match self.design.shares_rows {
            true => plain(heading, label, bytes),
            false => self.by_effect(heading, label, bytes),
        };
        let volumes = match self.design.waveform {
            Waveform::Shifted => "AUDC in the high half and AUDV in the low, or 0 for an effect's end.",
            _ => "AUDV, or 0 for an effect's end.",
        };
        columns.push(column("AUDF.", PITCHES, &self.pitches(&rows)));
        columns.push(column(volumes, VOLUMES, &self.volumes(&rows)));
        if self.design.waveform == Waveform::Table {
            let waveforms: Vec<u8> = rows.iter().map(|row| row.unwrap_or_default().audc).collect();
            columns.push(column("AUDC.", WAVEFORMS, &waveforms));
        }
        columns
    }

    fn lent(&self, loan: &Loan) -> Code {
        let spares = |code: &mut Code, bytes: &[u8]| {
            if !bytes.is_empty() {
                code.data(bytes.iter().copied()).note("terms that the tables lack");
            }
        };
        let mut code = Code::new();
        code.comment(
            "AUDC has no table. It is the sum of the pitch and the byte below that the volume's byte indexes.",
        );
        code.append(&self.by_effect("AUDV in the low half, or 0 for an effect's end.", VOLUMES, &loan.volumes));
        spares(&mut code, &loan.spares_before);
        code.append(&self.by_effect("AUDF, with a carry for the sum in bit 7.", PITCHES, &loan.pitches));
        spares(&mut code, &loan.spares_after);
        code
    }

    /// A byte for each slot, under the names of the effects.
    fn by_effect(&self, heading: &str, label: Label, bytes: &[u8]) -> Code {
        let mut code = Code::new();
        code.comment(format!("{heading} Each effect lies backwards.")).label(label);
        let mut bytes = bytes.iter().copied();
        for &(effect, slots) in &self.reel.owners {
            let name = &self.context.program.module()[self.context.sounds[effect]].name;
            code.data(bytes.by_ref().take(slots)).note(name.clone());
        }
        code
    }
}

fn plain(heading: &'static str, label: Label, bytes: &[u8]) -> Code {
    let mut code = Code::new();
    code.comment(heading).label(label).data(bytes.iter().copied());
    code
}
