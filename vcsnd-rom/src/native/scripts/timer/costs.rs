//! The cycles that the checker adds up.

use std::collections::BTreeMap;
use vcsnd_core::Cycles;
use vcsnd_core::ir::Pc;
use vcsnd_core::proof::FrameCosts;
use vcsnd_core::vm::Step;

/// What one channel is charged. Whatever has no code is missing, and costs nothing.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Costs {
    /// By the cells on the stack.
    pub steps: BTreeMap<Step, BTreeMap<usize, Cycles>>,
    /// By the cells on the stack and the instruction that ended the last frame.
    pub resumptions: BTreeMap<Pc, BTreeMap<(usize, Option<Pc>), Cycles>>,
}

fn dearest<K>(costs: Option<&BTreeMap<K, Cycles>>) -> Cycles {
    costs.and_then(|costs| costs.values().copied().max()).unwrap_or_default()
}

pub(super) fn raise<K: Ord>(costs: &mut BTreeMap<K, Cycles>, key: K, cycles: Cycles) {
    let cost = costs.entry(key).or_default();
    *cost = cycles.max(*cost);
}

impl FrameCosts for Costs {
    fn resume(&self, at: Pc) -> Cycles {
        dearest(self.resumptions.get(&at))
    }

    fn step(&self, step: Step) -> Cycles {
        dearest(self.steps.get(&step))
    }

    fn step_with(&self, step: Step, cells: usize) -> Cycles {
        self.steps.get(&step).and_then(|costs| costs.get(&cells)).copied().unwrap_or_default()
    }

    fn resume_with(&self, at: Pc, cells: usize, after: Option<Pc>) -> Cycles {
        let exact = self.resumptions.get(&at).and_then(|costs| costs.get(&(cells, after)));
        exact.copied().unwrap_or_else(|| self.resume(at))
    }
}
