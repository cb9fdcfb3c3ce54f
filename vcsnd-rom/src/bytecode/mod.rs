//! The bytecode back end: drivers that run the portable bytes as they are.

pub mod scripts;
pub mod songs;
