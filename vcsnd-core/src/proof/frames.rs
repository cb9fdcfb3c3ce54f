//! Every frame that a script may play, in a form that is quick to cost.

use super::lists::Lists;
use super::{FrameCosts, WorstFrame};
use crate::Cycles;
use crate::ir::{Pc, Step};

/// The [`Frames::choices`] entry that offers nothing: the frame is over.
pub const END: u32 = 0;

#[derive(Clone, Copy, Debug)]
pub struct Opening {
    pub at: Pc,
    /// The arguments on the stack.
    pub cells: u8,
    /// The instruction that ended the frame before.
    pub after: Option<Pc>,
    pub choice: u32,
    /// A frame that opens like this, if one is known to.
    pub frame: Option<u64>,
}

/// An acyclic graph in which frames share their common ends, so that a million frames may need a handful of entries.
#[derive(Clone, Debug, Default)]
pub struct Frames {
    /// Sorted.
    pub steps: Vec<Step>,
    /// Each step with each number of arguments that may be on the stack before it.
    pub nested_steps: Vec<(Step, u8)>,
    /// Places in `nested_steps`, of steps that are taken one after the other.
    pub runs: Lists,
    /// The ways in which a frame may go on: pairs of a run and the earlier choice that follows it.
    pub choices: Lists,
    pub openings: Vec<Opening>,
}

impl Frames {
    pub fn worst(&self, costs: &dyn FrameCosts) -> WorstFrame {
        let steps: Vec<Cycles> =
            self.nested_steps.iter().map(|&(step, cells)| costs.step_with(step, cells.into())).collect();
        let run_cost = |run: &[u32]| run.iter().map(|step| steps[*step as usize]).sum();
        let runs: Vec<Cycles> = self.runs.iter().map(run_cost).collect();
        let dearest_way = |choice: &[u32], choices: &[Cycles]| {
            let ways = choice.as_chunks().0.iter();
            ways.map(|&[run, then]| (runs[run as usize] + choices[then as usize], run, then)).max()
        };
        let mut choices = Vec::with_capacity(self.choices.len());
        for choice in self.choices.iter() {
            choices.push(dearest_way(choice, &choices).map_or(Cycles(0), |way| way.0));
        }

        let cost = |opening: &Opening| {
            costs.resume_with(opening.at, opening.cells.into(), opening.after) + choices[opening.choice as usize]
        };
        let Some(opening) = self.openings.iter().rev().max_by_key(|opening| cost(opening)) else {
            return WorstFrame::default();
        };
        let mut worst = WorstFrame { cycles: cost(opening), steps: Vec::new(), frame: opening.frame };
        let mut choice = opening.choice;
        while let Some((_, run, then)) = dearest_way(self.choices.get(choice), &choices) {
            let run = self.runs.get(run).iter().map(|step| *step as usize);
            worst.steps.extend(run.map(|step| (self.nested_steps[step].0, steps[step])));
            choice = then;
        }
        worst
    }
}
