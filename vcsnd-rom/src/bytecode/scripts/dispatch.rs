//! Writes the tree of compares, with the handlers as its leaves.

use super::arrange::Weights;
use super::emitter::{Emitter, Progress, Stage};
use super::tree::Tree;
use super::usage::{Handler, common};
use crate::asm::{Label, Mnemonic, imm};
use std::ops::Range;

/// A run of handlers that a branch leads to, and that is still to be written.
struct Branch {
    run: Range<usize>,
    label: Label,
    progress: Progress,
}

impl Emitter<'_> {
    /// Writes a block for each handler, the root's first. Returns where each ends, and how much each branch counts.
    pub fn dispatch(&mut self, tree: &Tree<'_>) -> (Vec<usize>, Weights) {
        let (mut ends, mut weights, mut pending) = (Vec::new(), Weights::new(), Vec::new());
        let mut run = 0..tree.handlers.len();
        loop {
            while run.len() > 1 {
                run = self.fork(tree, run, &mut pending, &mut weights);
            }
            let handler = &tree.handlers[run.start];
            match self.shared_code(handler.form()) {
                Some(label) => _ = self.code.jmp(label),
                None => self.handler(handler),
            }
            ends.push(self.code.items.len());
            let Some(branch) = pending.pop() else {
                return (ends, weights);
            };
            self.code.label(branch.label);
            (run, self.progress) = (branch.run, branch.progress);
        }
    }

    /// Does what all the handlers of `run` would start with, or what it takes to tell them apart.
    fn prepare(&mut self, tree: &Tree<'_>, run: &Range<usize>) {
        let handlers = &tree.handlers[run.clone()];
        if !tree.is_of_pairs(run) {
            if tree.doubles_first(run) {
                self.code.asl_a();
                self.progress.stage = Stage::Doubled;
            } else if tree.decodes(run) {
                self.decode_opcode(handlers[0].row.opcode);
            } else if handlers.iter().all(Handler::starts_with_channel) {
                self.restore_x();
            }
        } else if !matches!(self.progress.stage, Stage::SecondByte | Stage::Pair) {
            if let Some(Some(Some(_))) = common(handlers.iter().map(Handler::decoded_pair)) {
                self.decode_pair(&handlers[0]);
            } else {
                self.read_byte().note("it tells these instructions apart");
                self.progress.stage = Stage::SecondByte;
            }
        }
    }

    /// Sets the carry for `handler` and those after it.
    fn compare_with(&mut self, handler: &Handler) {
        let (opcode, second) = (handler.row.opcode, handler.row.second_byte().unwrap_or(0));
        match self.progress.stage {
            Stage::Opcode => self.code.cmp(imm(opcode)),
            Stage::Doubled => unreachable!("the N flag cuts a run at this stage"),
            Stage::Decoded => self.code.cmp(imm(self.design.bias.wrapping_add(2 * opcode))),
            Stage::SecondByte => self.code.cmp(imm(second)),
            Stage::Pair => self.code.cpx(imm(self.design.bias.wrapping_add(second))),
        };
    }

    /// Writes a branch to one half of `run`, and returns the other.
    fn fork(
        &mut self,
        tree: &Tree<'_>,
        run: Range<usize>,
        pending: &mut Vec<Branch>,
        weights: &mut Weights,
    ) -> Range<usize> {
        self.prepare(tree, &run);
        let cut = tree.cut(&run);
        let (low, high) = (run.start..cut, cut..run.end);
        let up = tree.free_branch(&run, cut).unwrap_or_else(|| {
            self.compare_with(&tree.handlers[cut]);
            Mnemonic::Bcs
        });
        let down = up.opposite().expect("it is a branch");
        let mut halves = [(low, down), (high, up)];
        let shared = |half: &Range<usize>| match &tree.handlers[half.clone()] {
            [only] => self.shared_code(only.form()),
            _ => None,
        };
        // A branch straight to shared code saves a `jmp`.
        let [low_is_shared, high_is_shared] = [0, 1].map(|side| shared(&halves[side].0).is_some());
        if high_is_shared || (!low_is_shared && tree.branches_up(&run, cut)) {
            halves.swap(0, 1);
        }
        let [(taken, branch), (other, _)] = halves;
        let shared = shared(&taken);
        let label = shared.unwrap_or_else(|| self.label("opcodes"));
        self.code.emit(branch, label.into());
        self.code.note(describe(&tree.handlers[taken.clone()]));
        // Out of reach, it would take 2 cycles more, and 1 more when it is not taken.
        weights.insert(label.name, 2 * tree.weight(&taken) + tree.weight(&other));
        pending.extend(shared.is_none().then_some(Branch { run: taken, label, progress: self.progress }));
        other
    }
}

fn describe(handlers: &[Handler]) -> String {
    match handlers {
        [first, .., last] => format!("from `{}` to `{}`", first.form(), last.form()),
        _ => handlers[0].form().to_string(),
    }
}
