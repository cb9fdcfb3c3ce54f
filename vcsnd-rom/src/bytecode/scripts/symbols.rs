//! The interpreter's variables, and the labels that several of its parts use.

use super::design::Design;
use crate::asm::{Label, Ram, Variable};
use crate::engine::{ACTIVE, TEMP};

/// The page that a channel plays from, counted from 1 over all the units. It is 0 on an idle channel.
pub const PAGE: Ram = ACTIVE;
pub const INDEX: Ram = Ram::new("index");
pub const WAIT: Ram = Ram::new("wait");
pub const WAIT_HIGH: Ram = Ram::new("wait_high");
pub const CELLS: Ram = Ram::new("cells");
pub const WINDOW: Ram = Ram::new("window");
pub const FLAG: Ram = Ram::new("flag");
pub const RETURN_INDEX: Ram = Ram::new("return_index");
pub const RETURN_PAGE: Ram = Ram::new("return_page");
pub const RETURN_FLAG: Ram = Ram::new("return_flag");
/// The address of the page, if there are several.
pub const POINTER: Ram = TEMP;
/// Where the flag lies in its byte.
pub const FLAG_BIT: u8 = 0x80;

/// The start and the end of one channel's turn.
pub const TURN: Label = Label::new("turn");
pub const TURN_OVER: Label = Label::new("turn_over");
/// Goes on in page Y, after the byte that [`INDEX`] names.
pub const OPEN_PAGE: Label = Label::new("open_page");
/// Runs the instruction after byte Y. The first restores X.
pub const RESTORE: Label = Label::new("restore_channel");
pub const NEXT: Label = Label::new("next_instruction");
/// Runs the instruction at byte Y.
pub const FETCH: Label = Label::new("fetch");

/// The first byte of a unit, by its position in the design.
pub const BYTECODE: Label = Label::new("bytecode");
pub const PAGE_LOW: Label = Label::new("page_low");
pub const PAGE_HIGH: Label = Label::new("page_high");

pub fn variables(design: &Design<'_>) -> Vec<Variable> {
    let calls_that_save = |saved| {
        let is_saved = design.saved_by_calls().iter().any(|(_, to)| *to == saved);
        design.calls * usize::from(is_saved)
    };
    let one_if = usize::from;
    let pairs = [
        (INDEX, 1, "the last byte that was run, within its page"),
        (WAIT, one_if(design.wait_bytes > 0), "the frames of a WAIT that are still to pass"),
        (WAIT_HIGH, one_if(design.wait_bytes > 1), "their high byte"),
        (CELLS, design.cells, "the registers, from the stack's top"),
        (WINDOW, one_if(design.moves_window), "the distance from the first cell to REG0"),
        (FLAG, one_if(design.flag == Some(FLAG)), "bit 7: the flag of the last test"),
        (RETURN_INDEX, design.calls, "each pending CALL's last byte"),
        (RETURN_PAGE, calls_that_save(RETURN_PAGE), "each pending CALL's page, and its flag if FLGT is used"),
        (RETURN_FLAG, calls_that_save(RETURN_FLAG), "each pending CALL's flag"),
    ];
    // Bytecode numbers its registers by twos, so a lone channel saves only the last byte of each run of pairs.
    let spare = 2 - design.context.script_channels;
    let used = pairs.into_iter().filter(|(_, pairs, _)| *pairs > 0);
    used.map(|(ram, pairs, purpose)| ram.holds(2 * pairs - spare, purpose)).collect()
}
