//! From a unit to its bytes.

use super::format::{INPUT_BIT, Kind, PAGE};
use super::pages::{NEAR_CHOICES, Pages};
use super::select::Selector;
use super::{Field, Form, Links, Placed, Row, Windows};
use crate::ir::{BlockId, BlockKind, ExternId, Instr, Module, Pc, TableId, Unit, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A jump that grows can push others out of reach. After this many rounds of that, every jump is made far.
const MAX_ROUNDS: usize = 16;

/// The bytes of a unit: its scripts and its routines, each kind in source order, then its tables by first use.
#[derive(Clone, Default)]
pub struct Encoded {
    pub bytes: Vec<u8>,
    /// The bytes to which a const expression is still to be added.
    pub patches: BTreeMap<usize, ExternId>,
    pub blocks: Vec<BlockId>,
    pub ops: Vec<Placed>,
    /// Where each source instruction starts. One that is fused with the one before has no place of its own.
    pub starts: BTreeMap<Pc, usize>,
    pub tables: Vec<TableId>,
    pub table_places: BTreeMap<TableId, Range<usize>>,
    pub links: Links,
    pub windows: Windows,
}

/// Encodes a unit of scripts from a checked program. The bytes depend on nothing outside the unit.
pub fn encode_unit(module: &Module, unit: &Unit) -> Encoded {
    let mut blocks = unit.blocks.clone();
    blocks.sort_by_key(|block| matches!(module[*block].kind, BlockKind::Routine { .. }));
    let windows = Windows::of(module, unit);
    let (pages, links) = lay_out(module, &blocks, &windows);
    let mut encoded = Encoded { blocks, starts: pages.starts, links, windows, ..Encoded::default() };
    let mut end = pages.end;
    for field in pages.ops.iter().flat_map(|placed| &placed.op.fields) {
        if let Field::Table(table) = *field
            && !encoded.table_places.contains_key(&table)
        {
            let start = end;
            end += module[table].entries.len();
            encoded.tables.push(table);
            encoded.table_places.insert(table, start..end);
        }
    }
    for index in 0..pages.ops.len() {
        encoded.write(&pages.ops[index..]);
    }
    for table in encoded.tables.clone() {
        for entry in &module[table].entries {
            encoded.write_value(*entry, 0);
        }
    }
    encoded.ops = pages.ops;
    encoded
}

fn lay_out(module: &Module, blocks: &[BlockId], windows: &Windows) -> (Pages, Links) {
    let (mut jumps, mut targets, mut lists) = (Vec::new(), BTreeSet::new(), Vec::new());
    for pc in blocks.iter().flat_map(|block| module[*block].pcs()) {
        match module[pc].instr {
            Instr::Go(target) => {
                jumps.push(pc);
                targets.insert(target);
            }
            Instr::Ongo { choices, .. } => lists.push((pc, choices)),
            _ => {}
        }
    }
    let mut selector = Selector { module, windows, links: Links::default(), labelled: targets, far: BTreeSet::new() };
    let mut rounds = 0;
    loop {
        let mut far = selector.far.clone();
        for &(ongo, choices) in &lists {
            let members = || (0..=choices).map(|number| ongo.plus(number));
            if choices > NEAR_CHOICES || members().any(|pc| selector.far.contains(&pc)) {
                far.extend(members());
            }
        }
        selector.far = far;
        let mut atoms = Vec::new();
        for block in blocks {
            selector.block(*block, &mut atoms);
        }
        let pages = Pages::of(module, &atoms);
        let too_far = pages.too_far(module);
        if too_far.is_empty() {
            return (pages, selector.links);
        }
        rounds += 1;
        let grown = if rounds < MAX_ROUNDS { &too_far } else { &jumps };
        selector.far.extend(grown);
    }
}

impl Encoded {
    pub fn pages(&self) -> usize {
        self.bytes.len().div_ceil(PAGE)
    }

    fn write_value(&mut self, value: Value, base: u8) {
        if let Value::Extern(id) = value {
            self.patches.insert(self.bytes.len(), id);
        }
        self.bytes.push(match value {
            Value::Known(byte) => byte,
            Value::Extern(_) => base,
        });
    }

    /// Writes the first of `ops`. The others hold the links that it may need.
    fn write(&mut self, ops: &[Placed]) {
        let Placed { op, offset, .. } = &ops[0];
        let page = offset / PAGE;
        if self.bytes.len() < *offset {
            let padding = Row::for_fields(Form::Pad, &[]);
            self.bytes.resize(*offset, padding.opcode);
        }
        match op.operands().next() {
            Some((Kind::Small { .. }, Field::Value(value @ Value::Extern(_)))) => {
                self.write_value(value, op.opcode());
            }
            _ => self.bytes.push(op.opcode()),
        }
        for (kind, field) in op.operands() {
            let place = match (kind, field) {
                (Kind::Small { .. } | Kind::Register, _) => continue,
                (Kind::Distance { zero }, Field::Cell(cell)) => {
                    let first = op.opcode() - op.row.opcode;
                    usize::from(zero + 2 * cell as u8 - 2 * first)
                }
                (_, Field::Value(value)) => {
                    self.write_value(value, 0);
                    continue;
                }
                (_, Field::Cell(cell)) => usize::from((2 * cell) as u8),
                (_, Field::Input(number)) => usize::from(INPUT_BIT | number),
                (_, Field::Output(number)) => usize::from(number),
                (_, Field::Table(table)) => self.table_places[&table].start,
                (Kind::Near, Field::Code(target)) if self.starts[&target] / PAGE != page => {
                    let is_link = |to: &&Placed| to.op.form() == Form::Link && to.at == target;
                    let link = ops.iter().find(is_link);
                    link.expect("a page ends with the links that it needs").offset
                }
                (_, Field::Code(target)) => self.starts[&target],
            };
            self.bytes.push(place as u8);
            if kind == Kind::Far {
                self.bytes.push((place / PAGE).wrapping_sub(page) as u8);
            }
        }
    }
}
