//! The bytes of a driver that depend on where it is, for `driver!`, which may not know its addresses.

use crate::asm::{Byte, Code, Image, Item, Mode, Operand, Ram};
use crate::plan::Plan;

/// Where the variables and the scratch bytes are put to tell them apart, and both from the TIA's registers below.
const PROBE_RAM: u8 = 0x80;
const PROBE_TEMP: u8 = 0x40;

/// One of the [`Addresses`](super::Addresses).
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Rom,
    Ram,
    Temp,
}

/// The bits `mask` of the byte at `offset` are those of `(base + addend) >> shift`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: usize,
    pub base: Base,
    pub addend: u16,
    pub shift: u8,
    pub mask: u8,
}

struct Finder {
    /// The code at address 0.
    probe: Image,
    found: Vec<Relocation>,
}

/// Those of the bank at `position`.
pub(super) fn relocations(plan: &Plan, position: usize) -> Vec<Relocation> {
    let mut finder = Finder { probe: plan.image(position, 0, PROBE_RAM, PROBE_TEMP), found: Vec::new() };
    finder.code(&plan.banks[position].code);
    finder.found
}

impl Finder {
    fn code(&mut self, code: &Code) {
        let mut offset = 0;
        for item in &code.items {
            match item {
                Item::Data { bytes, .. } => (offset..).zip(bytes).for_each(|(offset, byte)| self.byte(offset, *byte)),
                Item::Instruction { mnemonic, operand, .. } if operand.opcode(*mnemonic).mode != Mode::Relative => {
                    self.operand(offset + 1, *operand);
                }
                _ => {}
            }
            offset += item.size();
        }
    }

    fn operand(&mut self, offset: usize, operand: Operand) {
        match operand {
            Operand::None => {}
            Operand::Immediate(byte) => self.byte(offset, byte),
            Operand::Rom(label) | Operand::RomX(label) | Operand::RomY(label) => {
                self.byte(offset, Byte::Low(label));
                self.byte(offset + 1, Byte::High(label));
            }
            Operand::Ram(ram)
            | Operand::RamX(ram)
            | Operand::RamY(ram)
            | Operand::PointerY(ram)
            | Operand::XPointer(ram)
            | Operand::Vector(ram) => self.ram(offset, ram),
        }
    }

    fn byte(&mut self, offset: usize, byte: Byte) {
        let (label, shift, mask) = match byte {
            Byte::Low(label) => (label, 0, 0xFF),
            Byte::High(label) => (label, 8, 0xFF),
            Byte::HighIn { label, .. } => (label, 8, 0x1F),
            Byte::Known(_) | Byte::Distance { .. } | Byte::Extern { .. } => return,
        };
        self.found.push(Relocation { offset, base: Base::Rom, addend: self.probe.address(label), shift, mask });
    }

    fn ram(&mut self, offset: usize, ram: Ram) {
        let (base, start) = match self.probe.zero_page(Ram { offset: 0, ..ram }) {
            PROBE_RAM.. => (Base::Ram, PROBE_RAM),
            PROBE_TEMP.. => (Base::Temp, PROBE_TEMP),
            _ => return,
        };
        let addend = self.probe.zero_page(ram).wrapping_sub(start).into();
        self.found.push(Relocation { offset, base, addend, shift: 0, mask: 0xFF });
    }
}
