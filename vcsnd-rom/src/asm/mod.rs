//! A typed 6502 assembler. Code is built once, as data, then assembled here or printed for another assembler.

mod code;
mod image;
mod opcode;
mod operand;

pub use code::{Code, Item};
pub use image::{Image, Patch};
pub use opcode::{Mnemonic, Mode, Opcode};
pub use operand::{Byte, Label, Name, Operand, Ram, Variable, imm};
