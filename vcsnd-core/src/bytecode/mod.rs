//! The portable form of a program, which `docs/bytecode.md` specifies.

pub mod script;
pub mod song;
mod stored;

pub use script::encode_unit;
pub use stored::{Part, Portable, Unreadable, disassemble, is_stored, link, portable, store};
