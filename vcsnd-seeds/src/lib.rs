//! The seeds of every random test. `VCSND_ROUNDS=20 cargo test` runs each with 20 times as many.
//!
//! This is apart from `vcsnd-testkit` so that the front end's tests do not build the back ends.

#![deny(missing_docs)]

use fastrand::Rng;

/// The first `count` seeds, or `VCSND_ROUNDS` times as many, each with its generator.
pub fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let rounds: u64 = std::env::var("VCSND_ROUNDS").map_or(1, |text| text.parse().expect("VCSND_ROUNDS is a number"));
    (0..count * rounds).map(|seed| (seed, Rng::with_seed(seed)))
}
