//! Proves that every frame ends and every index is in range, and finds the worst frame.

mod banks;
mod byte_set;
mod calls;
mod effort;
mod frames;
mod graph;
mod lints;
mod lists;
mod proofs;
mod report;

use crate::ir::{BlockId, Module, Pc, SoundKind};
use crate::lean::SortedMap;
use crate::vm::Step;
use crate::{Cycles, Diagnostic, Diagnostics, SoundId};
use calls::Calls;
use effort::{Effort, Exhausted};
use frames::Frames;
use lints::Lints;
use proofs::Verdict;

/// What a back end charges for the parts of one channel's frame.
pub trait FrameCosts {
    /// From the start of the channel's turn to its first instruction, at `at`.
    fn resume(&self, at: Pc) -> Cycles;
    /// One instruction. A step that ends the frame includes the rest of the channel's turn.
    fn step(&self, step: Step) -> Cycles;

    /// A closer cost, with `cells` arguments on the stack before the step: 0 in a script's own body.
    fn step_with(&self, step: Step, _cells: usize) -> Cycles {
        self.step(step)
    }

    /// A closer cost, with `cells` arguments on the stack, `after` the instruction that ended the last frame, if any.
    fn resume_with(&self, at: Pc, _cells: usize, _after: Option<Pc>) -> Cycles {
        self.resume(at)
    }
}

/// The dearest frame of a script on one channel. Frames that only count down a `WAIT` are not considered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WorstFrame {
    /// The cost of resuming and of all the steps.
    pub cycles: Cycles,
    pub steps: Vec<(Step, Cycles)>,
    /// A frame in which it happens, if the checker saw it happen rather than failed to rule it out.
    pub frame: Option<u64>,
}

/// What the checker found out about the scripts of a module.
#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// For each sound. A song has none.
    frames: Vec<Frames>,
}

impl Proof {
    /// Every step that the script may take, sorted. No other can happen, so a back end may leave the rest out.
    /// Each instruction that one of them leads to has a step too.
    pub fn steps(&self, script: SoundId) -> &[Step] {
        &self.frames[script.0].steps
    }

    /// No frame of the script costs more than this one. `costs` is asked only about [`Proof::steps`].
    pub fn worst_frame(&self, script: SoundId, costs: &dyn FrameCosts) -> WorstFrame {
        self.frames[script.0].worst(costs)
    }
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
        errors: SortedMap::new(),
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
    errors: SortedMap<Pc, Diagnostic>,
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
