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

use calls::Calls;
use effort::{Effort, Exhausted};
use lints::Lints;
use proofs::Verdict;
use std::collections::BTreeMap;
use vcsnd_core::ir::{BlockId, Module, Pc, SoundKind};
use vcsnd_core::proof::{Frames, Proof};
use vcsnd_core::{Diagnostic, Diagnostics, Program};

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
    let mut checker = Checker {
        module,
        calls,
        exact_effort,
        effort: Effort::for_program(),
        lints: Lints::new(module),
        errors: BTreeMap::new(),
    };
    let mut proof = Proof { frames: vec![Frames::default(); module.sounds.len()] };
    let mut refusal = None;
    for (sound, frames) in module.sounds.iter().zip(&mut proof.frames) {
        let SoundKind::Script(script) = sound.kind else {
            continue;
        };
        match checker.script(script) {
            Ok(found) => *frames = found,
            Err(error) => {
                refusal = Some(*error);
                break;
            }
        }
    }
    for error in checker.errors.into_values().chain(refusal) {
        diagnostics.push(error);
    }
    // Next to an error, most warnings would be its echoes.
    if !diagnostics.has_errors() {
        checker.lints.report(diagnostics);
    }
    proof
}

struct Checker<'a> {
    module: &'a Module,
    calls: Calls,
    exact_effort: usize,
    effort: Effort,
    lints: Lints<'a>,
    /// One for each instruction, however many scripts and calls reach it.
    errors: BTreeMap<Pc, Diagnostic>,
}

impl Checker<'_> {
    /// The effort of building and storing a node or an edge of a graph.
    const GRAPH_EFFORT: usize = 4;

    /// Fails if a limit is reached, which ends the whole check.
    fn script(&mut self, script: BlockId) -> Result<Frames, Box<Diagnostic>> {
        let module = self.module;
        let too_hard = |Exhausted| report::too_hard(module, script);
        let graph =
            graph::lower(module, &self.calls, script).map_err(|graph::TooLarge| report::too_large(module, script))?;
        let size = graph.nodes.len() + graph.edges.len();
        self.effort.spend(Checker::GRAPH_EFFORT * size).map_err(too_hard)?;
        match proofs::prove(&graph, self.exact_effort, &mut self.effort).map_err(too_hard)? {
            Verdict::Safe(frames) => {
                self.lints.add(script, &graph, &frames.steps, &mut self.effort).map_err(too_hard)?;
                Ok(frames)
            }
            Verdict::Refused(findings) => {
                for finding in findings {
                    let error = self.errors.entry(finding.fault.at());
                    error.or_insert_with(|| report::finding(module, script, &finding));
                }
                Ok(Frames::default())
            }
        }
    }
}
