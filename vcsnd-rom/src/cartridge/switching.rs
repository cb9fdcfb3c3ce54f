//! F8 bank switching. The jukebox is in bank 0, and reaches a driver in bank 1 through gates.

use super::ORIGIN;
use super::jukebox::{BUS, START};
use crate::asm::{Code, Image, Item, Label, Operand};
use crate::runtime::{INIT, PLAY, UPDATE};

/// Any access to one of these selects its bank.
const HOTSPOTS: [u16; 2] = [0xFFF8, 0xFFF9];

fn select(bank: usize) -> Label {
    BUS + usize::from(HOTSPOTS[bank])
}

fn gate(entry: Label) -> Label {
    Label::new("juke_gate").nth([INIT, PLAY, UPDATE].iter().take_while(|other| **other != entry).count())
}

/// What the jukebox calls for the driver's `entry` in `bank`.
pub(super) fn reach(entry: Label, bank: u8) -> Label {
    if bank == 0 { entry.nth(0) } else { gate(entry) }
}

/// The start of a bank. A switch goes on at the next address, so both banks have the same instructions there.
pub(super) fn gates(bank: u8, in_use: &[u8]) -> Code {
    let mut code = Code::new();
    code.bit(select(0));
    if bank == 0 {
        code.jmp(START)
    } else {
        code.jmp(BUS + usize::from(ORIGIN))
    };
    if in_use.contains(&1) {
        for &entry in &[INIT, PLAY, UPDATE] {
            code.label(gate(entry)).bit(select(1)).jsr(entry.nth(1)).bit(select(0)).rts();
        }
    }
    code
}

/// A branch that leaves its page first reads the target's low byte in the old page. From the last page,
/// that can be a hotspot.
pub(super) fn has_branch_through_hotspot(code: &Code, image: &Image) -> bool {
    let mut next = image.origin;
    code.items.iter().any(|item| {
        next += item.size() as u16;
        matches!(item, Item::Instruction { mnemonic, operand: Operand::Rom(target), .. }
            if mnemonic.opposite().is_some() && HOTSPOTS.contains(&(next & 0xFF00 | image.address(*target) & 0xFF)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_back_from_the_last_page_may_read_a_hotspot() {
        let top = Label::new("top");
        let mut code = Code::new();
        code.label(top).data([0xEA; 20]).bne(top);
        let is_unsafe = |origin| has_branch_through_hotspot(&code, &Image::assemble(&code, origin, Default::default()));
        assert_eq!([0xFDF8, 0xFEF7, 0xFEF8, 0xFEF9, 0xFEFA].map(is_unsafe), [false, false, true, true, false]);
    }
}
