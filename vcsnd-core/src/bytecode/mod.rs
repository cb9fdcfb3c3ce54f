//! The portable form of a program, which `docs/bytecode.md` specifies.

pub mod script;
pub mod song;

pub use script::encode_unit;
