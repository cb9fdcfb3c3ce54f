//! Bank switching. The jukebox is in bank 0, and calls a driver in another bank through a gate: a few instructions
//! that select the bank, make the call and select bank 0 again.

use super::ORIGIN;
use super::jukebox::{BUS, START};
use crate::asm::{Code, Image, Item, Label, Operand, imm};
use crate::runtime::{INIT, PLAY, UPDATE};
use vcsnd_core::Scheme;

/// The entry points that the jukebox calls.
pub(super) const ENTRIES: [Label; 3] = [INIT, PLAY, UPDATE];

/// The target of a jump that never runs in its bank, and is there to keep the banks in step.
pub(super) const ABSENT: Label = Label::new("juke_absent");

/// Calls `entry` in bank Y, with A and X as they are.
pub(super) fn gate(entry: Label) -> Label {
    Label::new("juke_gate").nth(ENTRIES.iter().take_while(|other| **other != entry).count())
}

/// Prepares a call of the driver's `entry` in `bank`, and returns the label to call.
pub(super) fn reach(code: &mut Code, entry: Label, bank: u8) -> Label {
    if bank == 0 {
        return entry.nth(0);
    }
    code.ldy(imm(bank));
    gate(entry)
}

/// The start of a bank: where the console wakes, then the gates. After a switch the CPU goes on at the next address,
/// so every bank has the same instructions there. `in_use` lists the banks that hold a driver.
pub(super) fn preamble(scheme: Scheme, bank: u8, in_use: &[u8]) -> Code {
    let mut code = Code::new();
    if scheme.banks == 1 {
        return code;
    }
    let select_first = BUS + usize::from(ORIGIN) + scheme.hotspots().start;
    code.bit(select_first).jmp(if bank == 0 { START } else { ABSENT });
    if in_use != [0] {
        for entry in ENTRIES {
            let target = if in_use.contains(&bank) { entry.nth(bank.into()) } else { ABSENT };
            code.label(gate(entry)).cmp(select_first.y()).jsr(target).bit(select_first).rts();
        }
    }
    code
}

/// Each branch, as the address after it and its target.
pub(crate) fn branches<'a>(code: &'a Code, image: &'a Image) -> impl Iterator<Item = (u16, u16)> + 'a {
    let mut next = image.origin;
    code.items.iter().filter_map(move |item| {
        next = next.wrapping_add(item.size() as u16);
        match item {
            Item::Instruction { mnemonic, operand: Operand::Rom(target), .. } if mnemonic.opposite().is_some() => {
                Some((next, image.address(*target)))
            }
            _ => None,
        }
    })
}

/// A branch that leaves its page first reads the target's low byte in the old page. From the last page,
/// that can be a hotspot.
pub(crate) fn has_branch_through_hotspot(scheme: Scheme, code: &Code, image: &Image) -> bool {
    scheme.banks > 1
        && branches(code, image).any(|(next, target)| scheme.bank_selected_by(next & 0xFF00 | target & 0xFF).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_back_from_the_last_page_may_read_a_hotspot() {
        let top = Label::new("top");
        let mut code = Code::new();
        code.label(top).data([0xEA; 20]).bne(top);
        let unsafe_origins = |scheme| -> Vec<u16> {
            let image = |origin| Image::assemble(&code, origin, Default::default());
            (0xFD00..0xFFD0).filter(|origin| has_branch_through_hotspot(scheme, &code, &image(*origin))).collect()
        };
        assert_eq!(unsafe_origins(Scheme::K4), []);
        assert_eq!(unsafe_origins(Scheme::F8), [0xFEF8, 0xFEF9]);
        assert_eq!(unsafe_origins(Scheme::F4), Vec::from_iter(0xFEF4..=0xFEFB));
    }
}
