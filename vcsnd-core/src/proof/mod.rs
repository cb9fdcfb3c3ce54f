//! What the checker found out about a program's scripts, and the worst frame that follows for a back end's costs.

mod frames;
mod lists;

pub use frames::{END, Frames, Opening};
pub use lists::Lists;

use crate::ir::{Pc, Step};
use crate::{Cycles, SoundId};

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
#[derive(Clone, Debug, Default)]
pub struct WorstFrame {
    /// The cost of resuming and of all the steps.
    pub cycles: Cycles,
    pub steps: Vec<(Step, Cycles)>,
    /// A frame in which it happens, if the checker saw it happen rather than failed to rule it out.
    pub frame: Option<u64>,
}

/// What the checker found out about the scripts of a module.
#[derive(Clone, Debug)]
pub struct Proof {
    /// For each sound. A song has none.
    pub frames: Vec<Frames>,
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
