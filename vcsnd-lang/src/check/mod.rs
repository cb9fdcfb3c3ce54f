//! Proves that every frame ends and every index is in range, and finds the frames that each script can play.

mod banks;
mod byte_set;
mod calls;
mod effort;
mod graph;
mod interner;
mod lints;
mod proofs;
mod report;
mod scripts;

use calls::Calls;
use scripts::Checker;
use vcsnd_core::ir::Module;
use vcsnd_core::proof::Proof;
use vcsnd_core::{Diagnostics, Program};

/// Checks a module whose reading gave `diagnostics`.
pub fn prove(module: Module, mut diagnostics: Diagnostics) -> Result<Program, Diagnostics> {
    let proof = check(&module, &mut diagnostics);
    diagnostics.retain(|diagnostic| !module.allows(diagnostic));
    if diagnostics.has_errors() {
        return Err(diagnostics);
    }
    Ok(Program::proven(module, proof, diagnostics))
}

/// Reports errors and warnings. The proof means something only if `diagnostics` then holds no error.
pub fn check(module: &Module, diagnostics: &mut Diagnostics) -> Proof {
    check_with(module, proofs::EXACT_EFFORT, diagnostics)
}

/// Treats every script as one with too many states to visit, so that tests can hold that analysis against brute force.
pub fn check_approximately(module: &Module, diagnostics: &mut Diagnostics) -> Proof {
    check_with(module, 0, diagnostics)
}

fn check_with(module: &Module, exact_effort: usize, diagnostics: &mut Diagnostics) -> Proof {
    let calls = Calls::check(module, diagnostics);
    banks::check(module, diagnostics);
    Checker::new(module, calls, exact_effort).check(diagnostics)
}
