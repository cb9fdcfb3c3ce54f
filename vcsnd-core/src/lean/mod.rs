//! Collections, sorting and loops that are quick to compile.
//!
//! Every user of the macros compiles this crate, `vcsnd-lang` and `vcsnd-rom`, unoptimised. The standard B-trees, sorts
//! and `collect` are generated afresh for each type, and would be over half of the code in that build.
//! `clippy.toml` keeps most of them out.

mod array;
mod gather;
mod map;
mod set;
mod sort;

pub use array::MapEach;
pub use gather::{Gather, PushAll};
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
