//! A listing assembled at an address.

use super::{Byte, Code, Item, Label, Mode, Name, Operand, Ram};
use std::collections::BTreeMap;
use vcsnd_core::ir::ExternId;

/// A byte to which a Rust const expression is still to be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    pub offset: usize,
    pub value: ExternId,
}

#[derive(Clone, Debug)]
pub struct Image {
    pub origin: u16,
    pub bytes: Vec<u8>,
    pub patches: Vec<Patch>,
    symbols: BTreeMap<Name, u16>,
}

impl Image {
    /// Assembles settled code. `symbols` gives what it uses and does not define.
    pub fn assemble(code: &Code, origin: u16, mut symbols: BTreeMap<Name, u16>) -> Image {
        for (name, offset) in code.offsets() {
            assert!(symbols.insert(name, origin.wrapping_add(offset as u16)).is_none(), "{name:?} is defined twice");
        }
        let mut image = Image { origin, bytes: Vec::new(), patches: Vec::new(), symbols };
        for item in &code.items {
            match item {
                Item::Label(_) | Item::Comment(_) => {}
                Item::Data { bytes, .. } => bytes.iter().for_each(|byte| image.push(*byte)),
                Item::Instruction { mnemonic, operand, .. } => {
                    let opcode = operand.opcode(*mnemonic);
                    image.bytes.push(opcode.byte);
                    image.push_operand(*operand, opcode.mode);
                }
            }
        }
        image
    }

    fn value(&self, name: Name, offset: i32) -> u16 {
        let base = self.symbols.get(&name).unwrap_or_else(|| panic!("{name:?} is not defined"));
        base.wrapping_add(offset as u16)
    }

    pub fn address(&self, label: Label) -> u16 {
        self.value(label.name, label.offset)
    }

    pub fn zero_page(&self, ram: Ram) -> u8 {
        self.value(ram.name, ram.offset) as u8
    }

    pub fn defines(&self, name: Name) -> bool {
        self.symbols.contains_key(&name)
    }

    fn push(&mut self, byte: Byte) {
        let value = match byte {
            Byte::Known(value) => value,
            Byte::Low(label) => self.address(label) as u8,
            Byte::High(label) => (self.address(label) >> 8) as u8,
            Byte::HighIn { label, mirror } => (self.address(label) >> 8) as u8 & 0x1F | mirror << 5,
            Byte::Distance { from, to } => self.address(to).wrapping_sub(self.address(from)) as u8,
            Byte::Extern { value, base } => {
                self.patches.push(Patch { offset: self.bytes.len(), value });
                base
            }
        };
        self.bytes.push(value);
    }

    fn push_operand(&mut self, operand: Operand, mode: Mode) {
        let value = match operand {
            Operand::None => return,
            Operand::Immediate(byte) => return self.push(byte),
            Operand::Rom(target) if mode == Mode::Relative => {
                let next = self.origin.wrapping_add(self.bytes.len() as u16 + 1);
                let distance = self.address(target).wrapping_sub(next) as i16;
                i8::try_from(distance).expect("settled branches reach their targets") as u16
            }
            Operand::Rom(label) | Operand::RomX(label) | Operand::RomY(label) => self.address(label),
            Operand::Ram(ram)
            | Operand::RamX(ram)
            | Operand::RamY(ram)
            | Operand::PointerY(ram)
            | Operand::XPointer(ram)
            | Operand::Vector(ram) => self.zero_page(ram).into(),
        };
        self.bytes.extend(&value.to_le_bytes()[..mode.size() - 1]);
    }
}
