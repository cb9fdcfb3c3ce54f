//! The instructions of format version 1 and their operands. Nothing in them may ever change.

use super::Row;
use crate::ir::{AluOp, Cond, Pc, Reg, TableId, TiaReg, Value};

pub const PAGE: usize = 256;
/// What a one-byte count of pages reaches.
pub const MAX_UNIT_BYTES: usize = 256 * PAGE;
/// The longest `WAIT` that fits in its opcode.
pub const SHORT_WAIT: u16 = 8;
/// In a source byte: the other bits number an input.
pub const INPUT_BIT: u8 = 0x80;
/// The distance from one `GO` to the next after a far `ONGO`, and their alignment.
pub const FAR_STRIDE: usize = 4;
/// How many values of the second byte a row with a [`Kind::Distance`] takes.
pub const DISTANCES: u8 = 32;

/// Where an instruction puts a byte.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sink {
    Cell,
    Tia(TiaReg),
    Output,
}

/// What an encoded instruction does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// `MOVI`.
    Set(Sink),
    /// `MOVI AUDV` and the `DONE` after it.
    SetVolumeAndDone,
    /// A value that the next `CALL` passes. A register is passed by a [`Form::Copy`].
    SetArgument,
    /// `MOVR`.
    Copy(Sink),
    Lookup(Sink),
    AluValue(AluOp),
    AluSource(AluOp),
    Div2,
    Trunc(TiaReg),
    Dect,
    Zert,
    CompareValue(Cond),
    /// `GT` and `LE` are written as `LT` and `GE`, with the operands swapped.
    CompareSource(Cond),
    Flgt,
    Go,
    GoFar,
    /// A far jump that the source does not have: the way on from the end of a page.
    Link,
    Ongo,
    OngoFar,
    Call,
    Ret,
    Retf,
    Done,
    WaitShort,
    WaitByte,
    WaitWord,
    Durd,
    Stop,
    /// Fills a gap, and is never run.
    Pad,
}

/// How an operand is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Added to the opcode: a value from `first` to `last`, less `first`.
    Small {
        first: u8,
        last: u8,
    },
    /// Added to the opcode: a register's number.
    Register,
    /// A second register: `zero`, plus twice the distance to it from the one in the opcode.
    Distance {
        zero: u8,
    },
    /// Twice a register's number, or [`INPUT_BIT`] plus an input's.
    Source,
    /// Twice a register's number. The arguments of the next `CALL` have the numbers below 0.
    Cell,
    Output,
    Byte,
    /// An index in this page.
    Near,
    /// An index, then the pages from this one to the index's, modulo 256.
    Far,
}

/// The value of an operand. Inputs and outputs have the numbers that [`Links`](super::Links) gives them.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Value(Value),
    Cell(i8),
    Input(u8),
    Output(u8),
    Code(Pc),
    Table(TableId),
}

/// One encoded instruction, with a field for each of its row's operands.
#[derive(Clone)]
pub struct Op {
    pub row: &'static Row,
    pub fields: Vec<Field>,
}

impl Kind {
    /// How many opcodes it takes.
    pub const fn opcodes(self) -> u8 {
        match self {
            Kind::Small { first, last } => last - first + 1,
            Kind::Register => Reg::COUNT,
            _ => 1,
        }
    }
}

impl Form {
    pub const fn is_test(self) -> bool {
        use Form::*;
        matches!(self, Dect | Zert | CompareValue(_) | CompareSource(_) | Flgt)
    }
}

impl Op {
    pub fn new(form: Form, fields: impl IntoIterator<Item = Field>) -> Op {
        let fields: Vec<_> = fields.into_iter().collect();
        let row = Row::for_fields(form, &fields);
        Op { row, fields }
    }

    pub fn form(&self) -> Form {
        self.row.form
    }

    pub fn operands(&self) -> impl Iterator<Item = (Kind, Field)> {
        let kinds = self.row.operands.iter().copied();
        kinds.zip(self.fields.iter().copied())
    }

    /// Its opcode, less the value of a const expression that is still to be added.
    pub fn opcode(&self) -> u8 {
        self.row.opcode
            + match self.operands().next() {
                Some((Kind::Small { first, .. }, Field::Value(Value::Known(n)))) => n - first,
                Some((Kind::Register, Field::Cell(cell))) => cell as u8,
                _ => 0,
            }
    }

    pub fn size(&self) -> usize {
        let bytes = self.row.operands.iter().map(|kind| match kind {
            Kind::Small { .. } | Kind::Register => 0,
            Kind::Far => 2,
            _ => 1,
        });
        1 + bytes.sum::<usize>()
    }
}
