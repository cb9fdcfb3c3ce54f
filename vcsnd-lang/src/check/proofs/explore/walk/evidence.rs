//! Records faults, with the values of inputs and `{EXPR}`s that lead to them.

use super::{Explorer, FrameStart, Slice};
use crate::check::effort::Exhausted;
use crate::check::graph::{BackJump, NodeId, Unknown};
use crate::check::proofs::{Case, Choice, Fault, Finding};
use std::collections::BTreeMap;

impl Explorer<'_> {
    /// Adds what the path has chosen for inputs and `{EXPR}`s to the history, and returns the latest entry.
    pub(super) fn record_choices(&mut self) -> Result<Option<u32>, Exhausted> {
        let Some(&FrameStart { frame, mut history, .. }) = self.starts.get(self.start) else {
            return Ok(None);
        };
        if self.graph.unknowns.is_empty() || self.slice != Slice::EVERYTHING {
            return Ok(None);
        }
        self.effort.spend(self.path.len())?;
        for stage in &self.path {
            let Some(outcome) = stage.outcome else {
                continue;
            };
            for side in 0..2 {
                if let Some((unknown, _)) = self.graph.unknown(self.graph.node(stage.node).args[side])
                    && outcome.was_open[side]
                {
                    self.effort.spend(8)?;
                    self.history.push((Choice { unknown, value: outcome.args[side], frame }, history));
                    history = Some(self.history.len() as u32 - 1);
                }
            }
        }
        Ok(history)
    }

    fn finding(&mut self, fault: Fault) -> Result<Finding, Exhausted> {
        let latest = self.record_choices()?;
        let entries = std::iter::successors(latest, |entry| self.history[*entry as usize].1);
        let choices: Vec<Choice> = entries.map(|entry| self.history[entry as usize].0).collect();
        self.effort.spend(8 * choices.len())?;
        let is_real = self.slice == Slice::EVERYTHING && hold_still(&choices);
        let case = Case { frame: self.starts[self.start].frame, choices };
        Ok(Finding { fault, case: is_real.then_some(case) })
    }

    pub(super) fn note_bad_index(&mut self, id: NodeId, index: u8) -> Result<(), Exhausted> {
        if !self.found.bad_indexes.contains_key(&id) {
            let finding = self.finding(Fault::Index { at: self.graph.node(id).pc, index })?;
            self.found.bad_indexes.insert(id, finding);
        }
        Ok(())
    }

    /// The path has come back to the stage at `place`.
    pub(super) fn note_endless_loop(&mut self, place: usize) -> Result<(), Exhausted> {
        let id = self.path[place].node;
        if self.found.endless_loops.contains_key(&id) {
            return Ok(());
        }
        let runs = self.path[place..].iter().map(|stage| self.runs.lists.get(stage.run));
        self.effort.spend(runs.clone().map(<[u32]>::len).sum())?;
        let jumps = runs.flatten().map(|edge| self.graph.edges[*edge as usize].back_jump());
        // The outermost loop is the one that never ends: those inside it may well be counted.
        let at = jumps.min().map_or(self.graph.node(id).pc, BackJump::at);
        let finding = self.finding(Fault::EndlessLoop { at })?;
        self.found.endless_loops.insert(id, finding);
        Ok(())
    }
}

/// False if an unknown that has no variable was given two values when it can have only one.
fn hold_still(choices: &[Choice]) -> bool {
    let mut values = BTreeMap::new();
    choices.iter().all(|choice| {
        let frame = matches!(choice.unknown, Unknown::Input(_)).then_some(choice.frame);
        *values.entry((choice.unknown, frame)).or_insert(choice.value) == choice.value
    })
}
