//! What the instructions of one handler have in common, and so need not be decoded.

use crate::asm::Ram;
use crate::engine;
use vcsnd_core::bytecode::script::format::{Kind, PAGE};
use vcsnd_core::bytecode::script::{Encoded, Field, Form, Placed, Row, Sink};
use vcsnd_core::ir::Value;
use vcsnd_core::{InputId, OutputId};

/// One instruction that can run.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub placed: &'a Placed,
    pub unit: &'a Encoded,
    /// The cell that is its `REG0`, unless that depends on who calls its routine.
    pub window: Option<usize>,
}

/// How a handler finds a register.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellAccess {
    /// It is always this cell.
    Fixed(usize),
    /// It has this number, in a window that moves.
    InWindow(i8),
    /// Its number varies, in a window that starts at this cell or else moves.
    Decoded(Option<usize>),
}

/// How a handler finds an input or an output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkAccess {
    Fixed(Ram),
    /// The program's number for it is the unit's plus this, modulo 256.
    Shifted(u8),
    /// The units disagree, so each has a table.
    Listed,
}

/// What a handler knows about one operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Cell(CellAccess),
    Input(LinkAccess),
    CellOrInput(CellAccess, LinkAccess),
    Output(LinkAccess),
    /// A byte, if it is always the same.
    Byte(Option<u8>),
    /// An address, and whether all that it names is in the instruction's own page.
    Address {
        is_near: bool,
    },
}

#[derive(Clone)]
pub struct Handler {
    pub row: &'static Row,
    pub operands: Vec<Access>,
}

/// The value that all have, if there are any and they agree.
pub fn common<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

fn cell_access(cells: &[(Option<usize>, i8)]) -> Option<CellAccess> {
    let absolute =
        |(window, number): &(Option<usize>, i8)| window.map(|window| window.wrapping_add_signed((*number).into()));
    let window = common(cells.iter().map(|(window, _)| *window)).flatten();
    let number = common(cells.iter().map(|(_, number)| *number));
    match (common(cells.iter().map(absolute)).flatten(), number) {
        _ if cells.is_empty() => None,
        (Some(cell), _) => Some(CellAccess::Fixed(cell)),
        (None, Some(number)) => Some(CellAccess::InWindow(number)),
        (None, None) => Some(CellAccess::Decoded(window)),
    }
}

/// `links` pairs the unit's number with the program's.
fn link_access(links: &[(u8, usize)], ram: fn(usize) -> Ram) -> Option<LinkAccess> {
    let shifts = links.iter().map(|(own, id)| (*id as u8).wrapping_sub(*own));
    match (common(links.iter().map(|(_, id)| *id)), common(shifts)) {
        _ if links.is_empty() => None,
        (Some(id), _) => Some(LinkAccess::Fixed(ram(id))),
        (None, Some(shift)) => Some(LinkAccess::Shifted(shift)),
        (None, None) => Some(LinkAccess::Listed),
    }
}

impl Use<'_> {
    fn is_near(&self, field: Field) -> bool {
        let place = match field {
            Field::Code(pc) => self.unit.starts[&pc],
            Field::Table(table) => self.unit.table_places[&table].end - 1,
            _ => return false,
        };
        place / PAGE == self.placed.offset / PAGE
    }
}

fn access(uses: &[Use<'_>], operand: usize, kind: Kind) -> Access {
    let fields = || uses.iter().map(|one| (one, one.placed.op.fields[operand]));
    let (mut cells, mut inputs, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
    for (one, field) in fields() {
        let links = &one.unit.links;
        match field {
            Field::Cell(number) => cells.push((one.window, number)),
            Field::Input(own) => inputs.push((own, links.inputs[usize::from(own)].index())),
            Field::Output(own) => outputs.push((own, links.outputs[usize::from(own)].index())),
            _ => {}
        }
    }
    let input = link_access(&inputs, |id| engine::input(InputId(id)));
    let output = link_access(&outputs, |id| engine::output(OutputId(id)));
    match (cell_access(&cells), input, output) {
        (Some(cell), Some(input), _) => Access::CellOrInput(cell, input),
        (Some(cell), ..) => Access::Cell(cell),
        (_, Some(input), _) => Access::Input(input),
        (.., Some(output)) => Access::Output(output),
        _ if matches!(kind, Kind::Near | Kind::Far) => {
            Access::Address { is_near: fields().all(|(one, field)| one.is_near(field)) }
        }
        _ => Access::Byte(match common(fields().map(|(_, field)| field)) {
            Some(Field::Value(Value::Known(byte))) => Some(byte),
            _ => None,
        }),
    }
}

impl Handler {
    pub fn new(row: &'static Row, uses: &[Use<'_>]) -> Handler {
        let kinds = row.operands.iter().enumerate();
        let operands = kinds.map(|(operand, kind)| access(uses, operand, *kind));
        let mut handler = Handler { row, operands: operands.collect() };
        if let Some(window) = handler.decoded_pair() {
            handler.decode_pair(window);
        }
        handler
    }

    pub fn form(&self) -> Form {
        self.row.form
    }

    /// Whether it shares its opcodes with the other handlers of two registers.
    pub fn is_pair(&self) -> bool {
        self.row.second_byte().is_some()
    }

    /// If it finds its second register by the distance from its first: their window, as in [`CellAccess::Decoded`].
    pub fn decoded_pair(&self) -> Option<Option<usize>> {
        match self.operands[..] {
            [_, Access::Cell(CellAccess::Decoded(window)), ..] if self.is_pair() => Some(window),
            _ => None,
        }
    }

    pub fn decode_pair(&mut self, window: Option<usize>) {
        self.operands[..2].fill(Access::Cell(CellAccess::Decoded(window)));
    }

    /// Whether `operand` is part of the opcode.
    pub fn is_in_opcode(&self, operand: usize) -> bool {
        self.row.operands[operand] == Kind::Register
    }

    pub fn moves_x(&self) -> bool {
        self.operands.iter().any(|operand| operand.moves_x())
    }

    /// Whether its first act needs the channel in X.
    pub fn starts_with_channel(&self) -> bool {
        use Form::*;
        let ends_turn = matches!(self.form(), SetVolumeAndDone | Done | WaitShort | WaitByte | WaitWord | Stop);
        ends_turn || matches!(self.form(), Set(Sink::Tia(_)) | Flgt | GoFar | Call | Ret | Retf)
    }

    /// Whether it starts by finding the register in its opcode, in a window that does not move.
    pub fn decodes_opcode(&self) -> bool {
        let first = self.operands.first();
        matches!(first, Some(Access::Cell(CellAccess::Decoded(Some(_))))) && self.is_in_opcode(0)
    }

    pub fn is_near(&self, operand: usize) -> bool {
        self.operands[operand] == Access::Address { is_near: true }
    }
}

impl Access {
    pub fn needs_window(self) -> bool {
        let (Access::Cell(cell) | Access::CellOrInput(cell, _)) = self else {
            return false;
        };
        matches!(cell, CellAccess::InWindow(_) | CellAccess::Decoded(None))
    }

    pub fn moves_x(self) -> bool {
        match self {
            Access::Byte(_) | Access::Address { .. } => false,
            Access::CellOrInput(CellAccess::Fixed(_), LinkAccess::Fixed(_)) => false,
            _ => !self.is_fixed(),
        }
    }

    /// Whether finding it changes neither A nor X.
    pub fn is_fixed(self) -> bool {
        matches!(
            self,
            Access::Cell(CellAccess::Fixed(_))
                | Access::Input(LinkAccess::Fixed(_))
                | Access::Output(LinkAccess::Fixed(_))
        )
    }
}
