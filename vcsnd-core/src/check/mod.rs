//! Proves that every frame ends and every index is in range, and finds the worst frame.

use crate::ir::{Module, Pc};
use crate::vm::Step;
use crate::{Cycles, Diagnostics, SoundId};

/// What a back end charges for the parts of one channel's frame.
pub trait FrameCosts {
    /// From the start of the channel's turn to its first instruction, at `at`.
    fn resume(&self, at: Pc) -> Cycles;
    /// One instruction. A step that ends the frame includes the rest of the channel's turn.
    fn step(&self, step: Step) -> Cycles;
}

/// The dearest frame of a script on one channel. Frames that only count down a `WAIT` are not considered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WorstFrame {
    /// The cost of resuming and of all the steps.
    pub cycles: Cycles,
    pub steps: Vec<(Step, Cycles)>,
    /// When it first happens, if the checker saw it happen rather than failed to rule it out.
    pub frame: Option<u64>,
}

/// What the checker found out about the scripts of a module.
#[derive(Clone, Debug, Default)]
pub struct Proof {}

impl Proof {
    /// Every step that the script may take, sorted. No other can happen, so a back end may leave the rest out.
    pub fn steps(&self, _script: SoundId) -> &[Step] {
        todo!()
    }

    /// No frame of the script costs more than this one.
    pub fn worst_frame(&self, _script: SoundId, _costs: &dyn FrameCosts) -> WorstFrame {
        todo!()
    }
}

/// Reports errors and warnings. The proof means something only if `diagnostics` then holds no error.
pub fn check(_module: &Module, _diagnostics: &mut Diagnostics) -> Proof {
    Proof {}
}
