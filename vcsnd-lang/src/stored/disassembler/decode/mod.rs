//! From bytecode back to instructions and songs.

pub mod script;
pub mod song;

/// Why some bytes are no bytecode.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damage {
    /// Counted from the first of them.
    pub offset: usize,
    pub cause: &'static str,
}
