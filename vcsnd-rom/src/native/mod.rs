//! The native back end: code and packed data generated for one program.

pub mod effects;
pub mod scripts;
pub mod songs;
