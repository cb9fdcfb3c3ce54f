//! A constant that X holds besides the channel, so that decoding a register also does the work of compares.
//!
//! A register is found by adding the channel to twice the opcode, and a second one by adding the next byte to that.
//! With the bias in those sums, they leave flags that depend on the opcode. It costs each turn 2 cycles.

use super::plan::Plan;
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
fn halves(plan: &Plan<'_>) -> [usize; 2] {
    [1, 2].map(|half| plan.handlers.partition_point(|one| one.row.opcode < half * UPPER_HALF))
}

/// Whether a bias is worth timing. Calls find their arguments and control words with an `ora`, which it would spoil.
pub fn suits(plan: &Plan<'_>) -> bool {
    let [lower, both] = halves(plan);
    let has_one_window = plan.calls == 0 && plan.units.iter().all(|unit| unit.window == 0);
    has_one_window && lower.min(both - lower) >= LEAST_IN_HALF
}

/// The same plan with a bias. Every handler that has a register in its opcode decodes it, so the tree does that for all.
pub fn with_bias(mut plan: Plan<'_>) -> Plan<'_> {
    let [_, both] = halves(&plan);
    for handler in &mut plan.handlers[..both] {
        let registers = 1 + usize::from(handler.is_pair());
        handler.operands[..registers].fill(Access::Cell(CellAccess::Decoded(Some(0))));
    }
    Plan { bias: BIAS, ..plan }
}

/// Takes the bias off each address that X indexes. Indexing on page zero wraps around.
pub fn make_up_for(bias: u8, code: &mut Code) {
    for item in &mut code.items {
        if let Item::Instruction { operand: Operand::RamX(ram), .. } = item {
            ram.offset = i32::from((ram.offset - i32::from(bias)) as i8);
        }
    }
}
