//! Cycle bounds, read off the generated 6502 code.
//!
//! A [`Stopwatch`] runs the assembled bytes on a [`Machine`] whose registers and RAM may be unknown. Where a branch
//! depends on something unknown it follows both ways, so the longest path that it finds is a bound.

mod bank;
mod execute;
mod machine;
mod song;
mod stopwatch;

pub(crate) use bank::{BankTiming, JSR};
pub use machine::Machine;
pub use stopwatch::{Path, Placement, Stopwatch};
