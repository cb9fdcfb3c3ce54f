//! A typed 6502 assembler. Code is built once, as data, then assembled here or printed for another assembler.
//!
//! An engine says what to do, and shared passes make it tight. [`Code::optimize`] drops what the registers and the
//! carry make needless. An engine that picks its instructions by what they hold asks the same [`Tracker`] as it writes.
//! [`Arrangement`] keeps tables within pages.

mod code;
mod image;
mod known;
mod opcode;
mod operand;
mod optimize;
mod place;
mod tracker;

pub use code::{Code, Item};
pub use image::{Image, Patch};
pub use known::{Content, Holder, Known};
pub use opcode::{Mnemonic, Mode, Opcode};
pub use operand::{Byte, Label, Name, Operand, Ram, Variable, imm};
pub use place::{Arrangement, Table};
pub use tracker::Tracker;
