//! The documented opcodes that a driver or a cartridge has a use for, with their cycles.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// No operand, or the accumulator.
    Implied,
    Immediate,
    ZeroPage,
    ZeroPageX,
    ZeroPageY,
    Absolute,
    AbsoluteX,
    AbsoluteY,
    Indirect,
    IndirectX,
    IndirectY,
    Relative,
}

impl Mode {
    /// The bytes of an instruction in this mode, opcode included.
    pub const fn size(self) -> usize {
        match self {
            Mode::Implied => 1,
            Mode::Absolute | Mode::AbsoluteX | Mode::AbsoluteY | Mode::Indirect => 3,
            _ => 2,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Opcode {
    pub byte: u8,
    pub mnemonic: Mnemonic,
    pub mode: Mode,
    /// Before what a page crossing or a taken branch adds.
    pub cycles: u8,
}

macro_rules! opcodes {
    ($($mnemonic:ident: $($mode:ident $byte:literal $cycles:literal),*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Mnemonic { $($mnemonic),* }

        impl Mnemonic {
            pub const fn opcodes(self) -> &'static [Opcode] {
                match self {$(
                    Mnemonic::$mnemonic => &[$(
                        Opcode { byte: $byte, mnemonic: Mnemonic::$mnemonic, mode: Mode::$mode, cycles: $cycles }
                    ),*],
                )*}
            }
        }

        const MNEMONICS: &[Mnemonic] = &[$(Mnemonic::$mnemonic),*];
    };
}

opcodes! {
    Ora: Immediate 0x09 2, ZeroPage 0x05 3, ZeroPageX 0x15 4, Absolute 0x0D 4, AbsoluteX 0x1D 4, AbsoluteY 0x19 4, IndirectX 0x01 6, IndirectY 0x11 5;
    And: Immediate 0x29 2, ZeroPage 0x25 3, ZeroPageX 0x35 4, Absolute 0x2D 4, AbsoluteX 0x3D 4, AbsoluteY 0x39 4, IndirectX 0x21 6, IndirectY 0x31 5;
    Eor: Immediate 0x49 2, ZeroPage 0x45 3, ZeroPageX 0x55 4, Absolute 0x4D 4, AbsoluteX 0x5D 4, AbsoluteY 0x59 4, IndirectX 0x41 6, IndirectY 0x51 5;
    Adc: Immediate 0x69 2, ZeroPage 0x65 3, ZeroPageX 0x75 4, Absolute 0x6D 4, AbsoluteX 0x7D 4, AbsoluteY 0x79 4, IndirectX 0x61 6, IndirectY 0x71 5;
    Lda: Immediate 0xA9 2, ZeroPage 0xA5 3, ZeroPageX 0xB5 4, Absolute 0xAD 4, AbsoluteX 0xBD 4, AbsoluteY 0xB9 4, IndirectX 0xA1 6, IndirectY 0xB1 5;
    Cmp: Immediate 0xC9 2, ZeroPage 0xC5 3, ZeroPageX 0xD5 4, Absolute 0xCD 4, AbsoluteX 0xDD 4, AbsoluteY 0xD9 4, IndirectX 0xC1 6, IndirectY 0xD1 5;
    Sbc: Immediate 0xE9 2, ZeroPage 0xE5 3, ZeroPageX 0xF5 4, Absolute 0xED 4, AbsoluteX 0xFD 4, AbsoluteY 0xF9 4, IndirectX 0xE1 6, IndirectY 0xF1 5;
    Sta: ZeroPage 0x85 3, ZeroPageX 0x95 4, Absolute 0x8D 4, AbsoluteX 0x9D 5, AbsoluteY 0x99 5, IndirectX 0x81 6, IndirectY 0x91 6;
    Ldx: Immediate 0xA2 2, ZeroPage 0xA6 3, ZeroPageY 0xB6 4, Absolute 0xAE 4, AbsoluteY 0xBE 4;
    Ldy: Immediate 0xA0 2, ZeroPage 0xA4 3, ZeroPageX 0xB4 4, Absolute 0xAC 4, AbsoluteX 0xBC 4;
    Stx: ZeroPage 0x86 3, ZeroPageY 0x96 4;
    Sty: ZeroPage 0x84 3, ZeroPageX 0x94 4;
    Cpx: Immediate 0xE0 2, ZeroPage 0xE4 3, Absolute 0xEC 4;
    Cpy: Immediate 0xC0 2, ZeroPage 0xC4 3, Absolute 0xCC 4;
    Bit: ZeroPage 0x24 3, Absolute 0x2C 4;
    Asl: Implied 0x0A 2, ZeroPage 0x06 5, ZeroPageX 0x16 6;
    Rol: Implied 0x2A 2, ZeroPage 0x26 5, ZeroPageX 0x36 6;
    Lsr: Implied 0x4A 2, ZeroPage 0x46 5, ZeroPageX 0x56 6;
    Ror: Implied 0x6A 2, ZeroPage 0x66 5, ZeroPageX 0x76 6;
    Dec: ZeroPage 0xC6 5, ZeroPageX 0xD6 6;
    Inc: ZeroPage 0xE6 5, ZeroPageX 0xF6 6;
    Bpl: Relative 0x10 2; Bmi: Relative 0x30 2; Bvc: Relative 0x50 2; Bvs: Relative 0x70 2;
    Bcc: Relative 0x90 2; Bcs: Relative 0xB0 2; Bne: Relative 0xD0 2; Beq: Relative 0xF0 2;
    Jmp: Absolute 0x4C 3, Indirect 0x6C 5; Jsr: Absolute 0x20 6; Rts: Implied 0x60 6;
    Pha: Implied 0x48 3; Pla: Implied 0x68 4; Nop: Implied 0xEA 2;
    Tax: Implied 0xAA 2; Txa: Implied 0x8A 2; Tay: Implied 0xA8 2; Tya: Implied 0x98 2; Txs: Implied 0x9A 2;
    Inx: Implied 0xE8 2; Dex: Implied 0xCA 2; Iny: Implied 0xC8 2; Dey: Implied 0x88 2;
    Clc: Implied 0x18 2; Sec: Implied 0x38 2; Clv: Implied 0xB8 2; Cld: Implied 0xD8 2;
}

impl Mnemonic {
    pub fn in_mode(self, mode: Mode) -> Option<Opcode> {
        self.opcodes().iter().copied().find(|opcode| opcode.mode == mode)
    }

    /// The branch that is taken exactly when this one is not, or `None` if this is no branch.
    pub fn opposite(self) -> Option<Mnemonic> {
        const CONDITION_BIT: u8 = 0x20;
        Some(Opcode::decode(self.in_mode(Mode::Relative)?.byte ^ CONDITION_BIT)?.mnemonic)
    }
}

impl Opcode {
    pub fn all() -> impl Iterator<Item = Opcode> {
        MNEMONICS.iter().flat_map(|mnemonic| mnemonic.opcodes()).copied()
    }

    pub fn decode(byte: u8) -> Option<Opcode> {
        static BY_BYTE: LazyLock<[Option<Opcode>; 256]> = LazyLock::new(|| {
            let mut opcodes = [None; 256];
            for opcode in Opcode::all() {
                opcodes[usize::from(opcode.byte)] = Some(opcode);
            }
            opcodes
        });
        BY_BYTE[usize::from(byte)]
    }
}
