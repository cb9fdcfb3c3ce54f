//! Cycle bounds, read off the generated 6502 code.
//!
//! A [`Stopwatch`] runs the assembled bytes on a [`Machine`] whose registers and RAM may be unknown. Where a branch
//! depends on something unknown it follows both ways, so the longest path that it finds is a bound.

mod execute;
mod machine;
mod stopwatch;

pub use machine::Machine;
pub use stopwatch::{Path, Placement, Stopwatch};

use vcsnd_core::Cycles;

/// What a game spends on calling an entry point, before its first instruction.
pub(crate) const JSR: Cycles = Cycles(6);
