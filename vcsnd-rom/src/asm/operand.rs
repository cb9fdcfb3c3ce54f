//! Symbols, and the operands that are made of them.

use super::{Mnemonic, Mode, Opcode};
use std::ops::{Add, Sub};
use vcsnd_core::ir::ExternId;

/// A symbol, printed as `vcsnd_`, the stem and the number. A stem ends in a letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    pub stem: &'static str,
    pub number: Option<u32>,
}

macro_rules! address {
    ($(#[$doc:meta])* $kind:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $kind {
            pub name: Name,
            pub offset: i32,
        }

        impl $kind {
            pub const fn new(stem: &'static str) -> $kind {
                $kind { name: Name { stem, number: None }, offset: 0 }
            }

            /// One of a family of symbols with this stem.
            pub const fn nth(mut self, number: usize) -> $kind {
                self.name.number = Some(number as u32);
                self
            }
        }

        impl Add<usize> for $kind {
            type Output = $kind;
            fn add(self, bytes: usize) -> $kind {
                $kind { offset: self.offset + bytes as i32, ..self }
            }
        }

        impl Sub<usize> for $kind {
            type Output = $kind;
            fn sub(self, bytes: usize) -> $kind {
                $kind { offset: self.offset - bytes as i32, ..self }
            }
        }
    };
}

address! {
    /// An address in ROM.
    Label
}

address! {
    /// An address on page zero: a variable, a scratch byte or a TIA register. Its offset wraps within the page.
    Ram
}

impl Label {
    pub const fn x(self) -> Operand {
        Operand::RomX(self)
    }

    pub const fn y(self) -> Operand {
        Operand::RomY(self)
    }

    pub const fn low(self) -> Byte {
        Byte::Low(self)
    }

    pub const fn high(self) -> Byte {
        Byte::High(self)
    }
}

impl Ram {
    pub const fn x(self) -> Operand {
        Operand::RamX(self)
    }

    /// Only `ldx` and `stx` have this mode on page zero. The others get the absolute one, which does not wrap.
    pub const fn y(self) -> Operand {
        Operand::RamY(self)
    }

    /// `(self),y`
    pub const fn pointer_y(self) -> Operand {
        Operand::PointerY(self)
    }

    /// `(self,x)`
    pub const fn x_pointer(self) -> Operand {
        Operand::XPointer(self)
    }

    /// `(self)`, for `jmp`.
    pub const fn vector(self) -> Operand {
        Operand::Vector(self)
    }

    /// Declares a variable of `size` bytes.
    pub fn holds(self, size: usize, purpose: impl Into<String>) -> Variable {
        Variable { name: self.name, size, purpose: purpose.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: Name,
    pub size: usize,
    pub purpose: String,
}

/// A byte of data, or an immediate operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte {
    Known(u8),
    Low(Label),
    High(Label),
    /// The high byte of a label in one of the eight mirrors of the 6507's address space, which its top three bits number.
    HighIn {
        label: Label,
        mirror: u8,
    },
    /// The low byte of `to - from`.
    Distance {
        from: Label,
        to: Label,
    },
    /// `base` plus the value of a Rust const expression, which the macro's expansion adds.
    Extern {
        value: ExternId,
        base: u8,
    },
}

impl From<u8> for Byte {
    fn from(value: u8) -> Byte {
        Byte::Known(value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    None,
    Immediate(Byte),
    Ram(Ram),
    RamX(Ram),
    RamY(Ram),
    PointerY(Ram),
    XPointer(Ram),
    Vector(Ram),
    Rom(Label),
    RomX(Label),
    RomY(Label),
}

/// `#value`
pub fn imm(value: impl Into<Byte>) -> Operand {
    Operand::Immediate(value.into())
}

impl From<Ram> for Operand {
    fn from(address: Ram) -> Operand {
        Operand::Ram(address)
    }
}

impl From<Label> for Operand {
    fn from(address: Label) -> Operand {
        Operand::Rom(address)
    }
}

impl Operand {
    /// The shortest encoding of `mnemonic` with this operand, which is the one that dasm and ca65 choose.
    pub fn opcode(self, mnemonic: Mnemonic) -> Opcode {
        let modes: &[Mode] = match self {
            Operand::None => &[Mode::Implied],
            Operand::Immediate(_) => &[Mode::Immediate],
            Operand::Ram(_) => &[Mode::ZeroPage],
            Operand::RamX(_) => &[Mode::ZeroPageX],
            Operand::RamY(_) => &[Mode::ZeroPageY, Mode::AbsoluteY],
            Operand::PointerY(_) => &[Mode::IndirectY],
            Operand::XPointer(_) => &[Mode::IndirectX],
            Operand::Vector(_) => &[Mode::Indirect],
            Operand::Rom(_) => &[Mode::Relative, Mode::Absolute],
            Operand::RomX(_) => &[Mode::AbsoluteX],
            Operand::RomY(_) => &[Mode::AbsoluteY],
        };
        let found = modes.iter().find_map(|mode| mnemonic.in_mode(*mode));
        found.unwrap_or_else(|| panic!("the 6502 has no {mnemonic:?} {self:?}"))
    }
}
