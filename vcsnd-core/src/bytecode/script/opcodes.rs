//! The opcodes of format version 1. Nothing in this table may ever change.

use super::format::{DISTANCES, Field, Form, Kind, Sink};
use crate::ir::{AluOp, Cond, TiaReg};

/// One way to write a form: a run of opcodes that one handler serves.
#[derive(Debug, PartialEq)]
pub struct Row {
    /// The first of them.
    pub opcode: u8,
    pub form: Form,
    /// What is read comes before what is written. A test ends with where to go if it fails, and if it holds.
    pub operands: &'static [Kind],
}

macro_rules! rows {
    ($($opcode:literal $form:expr => $operands:expr,)*) => {
        &[$(Row { opcode: $opcode, form: $form, operands: &$operands }),*]
    };
}

/// An interpreter finds a handler by comparing opcodes, so their order is part of its speed. Bit 7 is clear in those
/// that hold a register, and decoding it can tell `00-0F`, `10-3F`, `40-4F` and `50-7F` apart for free. A form that
/// adds comes first among its neighbours, where a compare leaves the carry clear. The commonest forms come last.
pub const OPCODES: &[Row] = {
    use {AluOp::*, Cond::*, Form::*, Kind::*, TiaReg::*};
    rows![
        0x00 AluSource(Add) => [Register, Distance { zero: 0x10 }],
        0x00 Copy(Sink::Cell) => [Register, Distance { zero: 0x30 }],
        0x00 AluSource(Xor) => [Register, Distance { zero: 0x50 }],
        0x00 Lookup(Sink::Cell) => [Register, Distance { zero: 0x90 }, Far],
        0x00 AluSource(And) => [Register, Distance { zero: 0xB0 }],
        0x00 CompareSource(Eq) => [Register, Distance { zero: 0xD0 }, Near, Near],
        0x0F Pad => [],
        0x10 AluValue(Add) => [Register, Byte],
        0x18 AluValue(Xor) => [Register, Byte],
        0x20 AluValue(And) => [Register, Byte],
        0x28 Set(Sink::Cell) => [Register, Byte],
        0x30 Trunc(Audf) => [Register],
        0x38 Trunc(Audv) => [Register],
        0x40 Durd => [Register],
        0x48 Dect => [Register, Near, Near],
        0x50 Copy(Sink::Tia(Audv)) => [Register],
        0x58 Copy(Sink::Tia(Audf)) => [Register],
        0x60 Div2 => [Register],
        0x68 Zert => [Register, Near, Near],
        0x70 CompareValue(Eq) => [Register, Byte, Near, Near],
        0x78 Ongo => [Register],
        0x80 Copy(Sink::Cell) => [Source, Cell],
        0x81 AluSource(Add) => [Source, Cell],
        0x82 AluSource(Xor) => [Source, Cell],
        0x83 AluSource(And) => [Source, Cell],
        0x84 Trunc(Audf) => [Source],
        0x85 Trunc(Audv) => [Source],
        0x86 Zert => [Source, Near, Near],
        0x87 CompareValue(Eq) => [Source, Byte, Near, Near],
        0x88 CompareValue(Ne) => [Source, Byte, Near, Near],
        0x89 CompareValue(Lt) => [Source, Byte, Near, Near],
        0x8A CompareValue(Le) => [Source, Byte, Near, Near],
        0x8B CompareValue(Gt) => [Source, Byte, Near, Near],
        0x8C CompareValue(Ge) => [Source, Byte, Near, Near],
        0x8D CompareSource(Eq) => [Source, Source, Near, Near],
        0x8E CompareSource(Ne) => [Source, Source, Near, Near],
        0x8F CompareSource(Lt) => [Source, Source, Near, Near],
        0x90 CompareSource(Ge) => [Source, Source, Near, Near],
        0x91 Flgt => [Near, Near],
        0x92 Ongo => [Source],
        0x93 OngoFar => [Source],
        0x94 SetArgument => [Byte, Cell],
        // Twice the cells of the record, and twice the number of its control word.
        0x95 Call => [Byte, Byte, Far],
        0x96 Ret => [Byte, Byte],
        0x97 Retf => [Byte, Byte],
        0x98 Set(Sink::Output) => [Byte, Output],
        0x99 Copy(Sink::Output) => [Source, Output],
        0x9A Lookup(Sink::Output) => [Source, Output, Far],
        0x9B Lookup(Sink::Cell) => [Source, Cell, Far],
        0x9C Lookup(Sink::Tia(Audc)) => [Source, Far],
        0x9D Lookup(Sink::Tia(Audf)) => [Source, Far],
        0x9E Lookup(Sink::Tia(Audv)) => [Source, Far],
        0x9F Copy(Sink::Tia(Audc)) => [Source],
        0xA0 Copy(Sink::Tia(Audf)) => [Source],
        0xA1 Copy(Sink::Tia(Audv)) => [Source],
        0xA2 GoFar => [Far],
        0xA3 Link => [Far],
        0xA4 Go => [Near],
        0xA5 Stop => [],
        // A wait counts the frames that follow this one, low byte first.
        0xA6 WaitWord => [Byte, Byte],
        0xA7 WaitByte => [Byte],
        // So do the low three bits of these eight opcodes.
        0xA8 Done => [],
        0xA9 WaitShort => [Small { first: 1, last: 7 }],
        // The TIA ignores the high bits of these opcodes, so a handler stores them whole.
        0xB0 SetVolumeAndDone => [Small { first: 0, last: 15 }],
        0xC0 Set(Sink::Tia(Audv)) => [Small { first: 0, last: 15 }],
        0xD0 Set(Sink::Tia(Audc)) => [Small { first: 0, last: 15 }],
        0xE0 Set(Sink::Tia(Audf)) => [Small { first: 0, last: 31 }],
    ]
};

impl Row {
    /// The shortest way to write a form whose first fields are these.
    pub fn for_fields(form: Form, fields: &[Field]) -> &'static Row {
        let fits = |(kind, field): (&Kind, &Field)| match kind {
            Kind::Register | Kind::Distance { .. } => matches!(field, Field::Cell(0..)),
            _ => true,
        };
        let mut rows = OPCODES.iter().filter(|row| row.form == form);
        let row = rows.find(|row| row.operands.iter().zip(fields).all(fits));
        row.expect("every form has an opcode")
    }

    /// The row of the instruction that starts with these two bytes.
    pub fn of(opcode: u8, second: u8) -> Option<&'static Row> {
        let has = |first, count, byte: u8| byte.wrapping_sub(first) < count;
        OPCODES.iter().find(|row| {
            has(row.opcode, row.opcodes(), opcode)
                && (row.second_byte()).is_none_or(|first| has(first, DISTANCES, second))
        })
    }

    pub fn opcodes(&self) -> u8 {
        self.operands.first().map_or(1, |kind| kind.opcodes())
    }

    /// If it shares its opcodes with other rows: the first of the [`DISTANCES`] second bytes that are its own.
    pub fn second_byte(&self) -> Option<u8> {
        match self.operands {
            [_, Kind::Distance { zero }, ..] => Some(zero - DISTANCES / 2),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_rows_share_their_bytes() {
        for row in OPCODES {
            let first = row.second_byte().unwrap_or(0);
            for added in 0..row.opcodes() {
                for second in [first, first + (DISTANCES - 1)] {
                    assert_eq!(Row::of(row.opcode + added, second), Some(row));
                }
            }
        }
    }
}
