//! An optional constant that X holds on top of the channel's number, which saves compares in the dispatch.
//!
//! To find a register, the interpreter adds the channel to twice the opcode, and for a second register it adds the next
//! byte too. With the constant in those sums, the N, C and V flags come out differently for different ranges of opcodes,
//! so a branch can tell the ranges apart with no compare. It costs each turn 2 cycles.

use super::design::Design;
use super::usage::{Access, CellAccess};
use crate::asm::{Code, Item, Operand};

const BIAS: u8 = 0x60;
/// Twice this opcode is the first to set the N flag.
pub const UPPER_HALF: u8 = 0x40;
/// With the bias, this byte is the first to set the N flag, and this one the first to set the carry.
pub const FIRST_NEGATIVE: u8 = 0x80 - BIAS;
pub const FIRST_CARRY: u8 = BIAS.wrapping_neg();
/// With fewer handlers in a half there are too few compares to save.
const LEAST_IN_HALF: usize = 2;

/// Where the handlers of each half of the opcodes that hold a register end.
fn halves(design: &Design<'_>) -> [usize; 2] {
    [1, 2].map(|half| design.handlers.partition_point(|one| one.row.opcode < half * UPPER_HALF))
}

/// Whether a bias is worth timing. Calls find their arguments and control words with an `ora`, which it would spoil.
pub fn suits(design: &Design<'_>) -> bool {
    let [lower, both] = halves(design);
    let has_one_window = design.calls == 0 && design.units.iter().all(|unit| unit.window == 0);
    has_one_window && lower.min(both - lower) >= LEAST_IN_HALF
}

/// The same design with a bias. Every handler with a register in its opcode then decodes it, so the tree can
/// do that once for all of them.
pub fn with_bias(mut design: Design<'_>) -> Design<'_> {
    let [_, both] = halves(&design);
    for handler in &mut design.handlers[..both] {
        let registers = 1 + usize::from(handler.is_pair());
        handler.operands[..registers].fill(Access::Cell(CellAccess::Decoded(Some(0))));
    }
    Design { bias: BIAS, ..design }
}

/// Takes the bias off each address that X indexes. Indexing on page zero wraps around.
pub fn make_up_for(bias: u8, code: &mut Code) {
    for item in &mut code.items {
        if let Item::Instruction { operand: Operand::RamX(ram), .. } = item {
            ram.offset = i32::from((ram.offset - i32::from(bias)) as i8);
        }
    }
}
