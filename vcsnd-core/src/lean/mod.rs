//! Ordered collections and sorting that are quick to compile.
//!
//! Every user of the macros compiles this crate, `vcsnd-lang` and `vcsnd-rom`. The standard B-trees and sorts are
//! generated afresh for each type, and would be two fifths of the code in that build. `clippy.toml` keeps them out.

mod gather;
mod map;
mod set;
mod sort;

pub use gather::{Gather, MapEach, PushAll};
pub use map::SortedMap;
pub use set::SortedSet;
pub use sort::Arrange;
