//! Holds the checker against brute force, against programs whose verdict is known, and against the emulated 6502.
//!
//! `SEEDS=100 cargo test --test proofs` tries a hundred times as many random programs.

mod brute_force;
mod generated;
mod limits;
mod on_the_6502;
mod soundness;
mod worst_frames;

use fastrand::Rng;
use vcsnd_core::ir::{Module, Pc};
use vcsnd_core::proof::FrameCosts;
use vcsnd_core::vm::{Exit, Step};
use vcsnd_core::{Cycles, Diagnostics, Program, Settings};
use vcsnd_lang::Sources;

fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let factor = std::env::var("SEEDS").map_or(1, |factor| factor.parse().expect("SEEDS is a number"));
    (0..count * factor).map(|seed| (seed, Rng::with_seed(seed)))
}

fn sources(text: &str) -> Sources {
    let mut sources = Sources::new();
    sources.add_text("test.vcsnd", text);
    sources
}

fn compile(text: &str) -> Result<Program, Diagnostics> {
    vcsnd_lang::compile(&sources(text), &Settings::default())
}

/// Parses `text` without checking it.
fn read(text: &str) -> Module {
    let mut diagnostics = Diagnostics::default();
    let module = vcsnd_lang::read(&sources(text), &Settings::default(), &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{diagnostics}\n{text}");
    module
}

/// Costs that differ from step to step, so that frames seldom tie.
struct Uneven;

impl FrameCosts for Uneven {
    fn resume(&self, at: Pc) -> Cycles {
        Cycles(at.0 * 5 % 7)
    }

    fn step(&self, step: Step) -> Cycles {
        let (Exit::To(Pc(to)) | Exit::Yield(Pc(to))) = step.exit else {
            return Cycles(9);
        };
        Cycles(1 + (step.at.0 * 7 + to * 3) % 23)
    }
}
