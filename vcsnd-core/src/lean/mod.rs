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

/// The place below `length` where `order` is `Equal`, or else where such an item would go.
macro_rules! search {
    ($length:expr, |$place:ident| $order:expr) => {{
        let (mut low, mut high) = (0, $length);
        loop {
            let $place = low + (high - low) / 2;
            if low == high {
                break Err(low);
            }
            match $order {
                std::cmp::Ordering::Less => low = $place + 1,
                std::cmp::Ordering::Equal => break Ok($place),
                std::cmp::Ordering::Greater => high = $place,
            }
        }
    }};
}
use search;
