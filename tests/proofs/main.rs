//! Holds the checker against brute force, against programs whose verdict is known, and against the emulated 6502.

mod brute_force;
mod generated;
mod limits;
mod on_the_6502;
mod soundness;
mod worst_frames;

use vcsnd_core::ir::{Module, Pc};
use vcsnd_core::proof::FrameCosts;
use vcsnd_core::vm::{Exit, Step};
use vcsnd_core::{Cycles, Diagnostics, Program, Settings};
use vcsnd_lang::Sources;
use vcsnd_seeds::seeds;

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
