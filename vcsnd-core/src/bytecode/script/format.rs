//! The instruction table of format version 1. Nothing in it may ever change.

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

/// Where an instruction puts a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sink {
    Cell,
    Tia(TiaReg),
    Output,
}

/// A run of opcodes that one handler serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Added to the opcode: a value from `first` to `last`, less `first`.
    Small {
        first: u8,
        last: u8,
    },
    /// Added to the opcode: a register's number.
    Register,
    /// Added to the opcode: a register's number, or 8 if a [`Kind::Source`] follows with an input.
    RegisterOrInput,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Value(Value),
    Cell(i8),
    Input(u8),
    Output(u8),
    Code(Pc),
    Table(TableId),
}

/// One encoded instruction, with a field for each of its form's operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Op {
    pub form: Form,
    pub fields: Vec<Field>,
}

/// Each form's first opcode. An interpreter finds a handler by comparing opcodes, so their order is part of its
/// speed: the commonest forms lie together at one end.
pub const OPCODES: &[(u8, Form)] = {
    use {AluOp::*, Cond::*, Form::*, TiaReg::*};
    &[
        (0x00, Set(Sink::Cell)),
        (0x08, AluValue(Add)),
        (0x10, AluValue(Xor)),
        (0x18, AluValue(And)),
        (0x20, Div2),
        (0x28, Copy(Sink::Cell)),
        (0x31, AluSource(Add)),
        (0x3A, AluSource(Xor)),
        (0x43, AluSource(And)),
        (0x4C, Trunc(Audf)),
        (0x55, Trunc(Audv)),
        (0x5E, Durd),
        (0x66, Dect),
        (0x6E, Zert),
        (0x77, CompareValue(Eq)),
        (0x80, CompareValue(Ne)),
        (0x81, CompareValue(Lt)),
        (0x82, CompareValue(Le)),
        (0x83, CompareValue(Gt)),
        (0x84, CompareValue(Ge)),
        (0x85, CompareSource(Eq)),
        (0x86, CompareSource(Ne)),
        (0x87, CompareSource(Lt)),
        (0x88, CompareSource(Le)),
        (0x89, CompareSource(Gt)),
        (0x8A, CompareSource(Ge)),
        (0x8B, Flgt),
        (0x8C, Go),
        (0x8D, GoFar),
        (0x8E, Link),
        (0x8F, Ongo),
        (0x90, OngoFar),
        (0x91, SetArgument),
        (0x92, Call),
        (0x93, Ret),
        (0x94, Retf),
        (0x95, Set(Sink::Output)),
        (0x96, Copy(Sink::Output)),
        (0x97, Lookup(Sink::Output)),
        (0x98, Lookup(Sink::Cell)),
        (0x99, Lookup(Sink::Tia(Audc))),
        (0x9A, Lookup(Sink::Tia(Audf))),
        (0x9B, Lookup(Sink::Tia(Audv))),
        (0x9C, Copy(Sink::Tia(Audc))),
        (0x9D, Copy(Sink::Tia(Audf))),
        (0x9E, Copy(Sink::Tia(Audv))),
        (0x9F, Pad),
        (0xA5, Stop),
        (0xA6, WaitWord),
        (0xA7, WaitByte),
        // The low three bits of these eight opcodes count the frames that follow this one.
        (0xA8, Done),
        (0xA9, WaitShort),
        // The TIA ignores the high bits of these opcodes, so a handler stores them whole.
        (0xB0, SetVolumeAndDone),
        (0xC0, Set(Sink::Tia(Audv))),
        (0xD0, Set(Sink::Tia(Audc))),
        (0xE0, Set(Sink::Tia(Audf))),
    ]
};

impl Kind {
    /// How many opcodes it takes.
    pub const fn opcodes(self) -> u8 {
        match self {
            Kind::Small { first, last } => last - first + 1,
            Kind::Register => Reg::COUNT,
            Kind::RegisterOrInput => Reg::COUNT + 1,
            _ => 1,
        }
    }
}

impl Form {
    pub fn first_opcode(self) -> u8 {
        let row = OPCODES.iter().find(|(_, form)| *form == self);
        row.expect("every form has an opcode").0
    }

    /// The form of an opcode, and what its first operand has added to that.
    pub fn of(opcode: u8) -> Option<(Form, u8)> {
        let &(first, form) = OPCODES.iter().rfind(|(first, _)| *first <= opcode)?;
        (opcode - first < form.opcodes()).then_some((form, opcode - first))
    }

    pub fn opcodes(self) -> u8 {
        self.operands().first().map_or(1, |kind| kind.opcodes())
    }

    /// What is read comes before what is written. A test ends with where to go if it fails, and if it holds.
    pub const fn operands(self) -> &'static [Kind] {
        use {Form::*, Kind::*};
        match self {
            Set(Sink::Tia(TiaReg::Audf)) => &[Small { first: 0, last: 31 }],
            Set(Sink::Tia(_)) | SetVolumeAndDone => &[Small { first: 0, last: 15 }],
            Set(Sink::Cell) | AluValue(_) => &[Register, Byte],
            Set(Sink::Output) => &[Byte, Output],
            SetArgument => &[Byte, Cell],
            Copy(Sink::Cell) | AluSource(_) => &[RegisterOrInput, Cell],
            Copy(Sink::Tia(_)) | Ongo | OngoFar => &[Source],
            Copy(Sink::Output) => &[Source, Output],
            Lookup(Sink::Cell) => &[Source, Far, Cell],
            Lookup(Sink::Tia(_)) => &[Source, Far],
            Lookup(Sink::Output) => &[Source, Far, Output],
            Div2 | Durd => &[Register],
            Trunc(_) => &[RegisterOrInput],
            Dect => &[Register, Near, Near],
            Zert => &[RegisterOrInput, Near, Near],
            CompareValue(Cond::Eq) => &[RegisterOrInput, Byte, Near, Near],
            CompareValue(_) => &[Source, Byte, Near, Near],
            CompareSource(_) => &[Source, Source, Near, Near],
            Flgt => &[Near, Near],
            Go => &[Near],
            GoFar | Link => &[Far],
            // Twice the cells of the record, and twice the number of its control word.
            Call => &[Byte, Byte, Far],
            Ret | Retf => &[Byte, Byte],
            // The frames that follow this one, low byte first.
            WaitShort => &[Small { first: 1, last: 7 }],
            WaitByte => &[Byte],
            WaitWord => &[Byte, Byte],
            Done | Stop | Pad => &[],
        }
    }

    pub const fn is_test(self) -> bool {
        use Form::*;
        matches!(self, Dect | Zert | CompareValue(_) | CompareSource(_) | Flgt)
    }
}

impl Op {
    pub fn new(form: Form, fields: impl IntoIterator<Item = Field>) -> Op {
        Op { form, fields: fields.into_iter().collect() }
    }

    pub fn operands(&self) -> impl Iterator<Item = (Kind, Field)> {
        let kinds = self.form.operands().iter().copied();
        kinds.zip(self.fields.iter().copied())
    }

    /// Its opcode, less the value of a const expression that is still to be added.
    pub fn opcode(&self) -> u8 {
        self.form.first_opcode()
            + match self.operands().next() {
                Some((Kind::Small { first, .. }, Field::Value(Value::Known(n)))) => n - first,
                Some((Kind::Register | Kind::RegisterOrInput, Field::Cell(cell))) => cell as u8,
                Some((Kind::RegisterOrInput, _)) => Reg::COUNT,
                _ => 0,
            }
    }

    pub fn size(&self) -> usize {
        let bytes = self.operands().map(|operand| match operand {
            (Kind::Small { .. } | Kind::Register, _) => 0,
            (Kind::RegisterOrInput, Field::Cell(_)) => 0,
            (Kind::Far, _) => 2,
            _ => 1,
        });
        1 + bytes.sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_forms_share_an_opcode() {
        for &(first, form) in OPCODES {
            for added in 0..form.opcodes() {
                assert_eq!(Form::of(first + added), Some((form, added)));
            }
        }
    }
}
