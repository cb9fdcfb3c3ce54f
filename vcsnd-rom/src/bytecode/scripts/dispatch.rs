//! The tree of compares that leads from an opcode to its handler.
//!
//! A table would cost 21 cycles, the X register and two more scratch bytes, and would have holes for the handlers
//! that are left out. A level of the tree costs 4 or 5 cycles, and the commonest forms are near its root.

use super::emitter::Emitter;
use super::usage::Handler;
use crate::asm::{Label, Mnemonic, imm};
use std::ops::Range;
use vcsnd_core::bytecode::script::{Form, Sink};
use vcsnd_core::ir::Cond;
use vcsnd_core::lean::Arrange;

/// The first opcode that sets the N flag as it is loaded, so that the root may need no compare.
const NEGATIVE: u8 = 0x80;
/// The distances at which a branch still reaches its target, but may not after one more handler.
const URGENT: Range<usize> = 80..120;

/// How much a cycle on the way to this form's handler counts.
fn weight(form: Form) -> u32 {
    match form {
        Form::Set(Sink::Tia(_)) => 64,
        Form::SetVolumeAndDone => 24,
        Form::Done | Form::Go => 12,
        Form::CompareValue(condition) | Form::CompareSource(condition) if condition != Cond::Eq => 2,
        Form::Stop | Form::WaitByte | Form::WaitWord | Form::GoFar | Form::OngoFar => 1,
        Form::Set(Sink::Output) | Form::Copy(Sink::Output) | Form::Lookup(Sink::Output) => 2,
        Form::Trunc(_) | Form::Copy(_) | Form::Lookup(_) | Form::WaitShort => 4,
        _ => 6,
    }
}

/// The best way to cut each run of handlers in two.
struct Tree<'p> {
    handlers: &'p [Handler],
    /// By a run's start and end: the weighted cycles of its subtree, and where the second half starts.
    best: Vec<Vec<(u32, usize)>>,
}

impl<'p> Tree<'p> {
    fn new(handlers: &'p [Handler]) -> Tree<'p> {
        let count = handlers.len();
        let mut tree = Tree { handlers, best: vec![vec![(0, 0); count + 1]; count] };
        for length in 2..=count {
            for start in 0..=count - length {
                let run = start..start + length;
                let cuts = (start + 1..run.end).map(|cut| (tree.cycles(&run, cut), cut));
                tree.best[start][run.end] = cuts.min().unwrap_or_default();
            }
        }
        tree
    }

    fn weight(&self, run: Range<usize>) -> u32 {
        let handlers = self.handlers[run].iter();
        handlers.map(|handler| weight(handler.form)).sum()
    }

    fn needs_compare(&self, run: &Range<usize>, cut: usize) -> bool {
        let [below, above] = [cut - 1, cut].map(|side| self.handlers[side].opcode);
        run.len() < self.handlers.len() || below >= NEGATIVE || above < NEGATIVE
    }

    /// The lighter half takes the branch, which costs a cycle more.
    fn cycles(&self, run: &Range<usize>, cut: usize) -> u32 {
        let (low, high) = (self.weight(run.start..cut), self.weight(cut..run.end));
        let level = if self.needs_compare(run, cut) { 4 } else { 2 };
        let halves = self.best[run.start][cut].0 + self.best[cut][run.end].0;
        halves + level * (low + high) + low.min(high)
    }
}

/// A run of handlers that a branch leads to, and that is still to be written.
struct Branch {
    run: Range<usize>,
    label: Label,
    /// The size of the code up to the branch.
    from: usize,
    carry_is_clear: bool,
    opcode_is_decoded: bool,
}

impl Emitter<'_> {
    /// Writes the tree with its handlers, in an order that keeps most branches within their reach.
    pub fn dispatch(&mut self) {
        let tree = Tree::new(&self.plan.handlers);
        let mut pending = Vec::new();
        self.path(&tree, 0..tree.handlers.len(), &mut pending);
        while let Some(newest) = pending.len().checked_sub(1) {
            let size = self.code.size();
            let is_urgent = |branch: &Branch| URGENT.contains(&(size - branch.from));
            // The loop over the channels closes there, so it belongs near the head.
            let ends_turn = |branch: &Branch| {
                let mut handlers = tree.handlers[branch.run.clone()].iter();
                handlers.any(|handler| Some(handler.form) == self.first_ending())
            };
            let chosen = pending.iter().position(is_urgent);
            let chosen = chosen.or_else(|| pending.iter().position(ends_turn));
            let branch = pending.remove(chosen.unwrap_or(newest));
            self.code.label(branch.label);
            self.carry_is_clear = branch.carry_is_clear;
            self.opcode_is_decoded = branch.opcode_is_decoded;
            self.path(&tree, branch.run, &mut pending);
        }
    }

    /// Writes the compares that lead to one handler of `run` with no branch taken, and that handler.
    fn path(&mut self, tree: &Tree<'_>, run: Range<usize>, pending: &mut Vec<Branch>) {
        let shared = |run: &Range<usize>| match &tree.handlers[run.clone()] {
            [only] => self.shared_code(only.form),
            _ => None,
        };
        if let Some(label) = shared(&run) {
            self.code.jmp(label);
            return;
        }
        if run.len() == 1 {
            return self.handler(&tree.handlers[run.start]);
        }
        let cut = tree.best[run.start][run.end].1;
        let compares = tree.needs_compare(&run, cut);
        let branches = match compares {
            true => [Mnemonic::Bcc, Mnemonic::Bcs],
            false => [Mnemonic::Bpl, Mnemonic::Bmi],
        };
        let mut halves = [(run.start..cut, branches[0]), (cut..run.end, branches[1])];
        halves.arrange_by_key(|(half, _)| (shared(half).is_none(), tree.weight(half.clone())));
        let [(taken, branch), (other, opposite)] = halves;
        let shared = shared(&taken);

        if tree.handlers[run].iter().all(Handler::decodes_opcode) {
            self.decode_opcode();
        }
        if compares {
            let opcode = tree.handlers[cut].opcode << u8::from(self.opcode_is_decoded);
            self.code.cmp(imm(opcode));
        }
        let label = shared.unwrap_or_else(|| self.label("opcodes"));
        self.code.emit(branch, label.into());
        self.code.note(describe(&tree.handlers[taken.clone()]));
        pending.extend(shared.is_none().then(|| Branch {
            run: taken,
            label,
            from: self.code.size(),
            carry_is_clear: branch == Mnemonic::Bcc,
            opcode_is_decoded: self.opcode_is_decoded,
        }));
        self.carry_is_clear = opposite == Mnemonic::Bcc;
        self.path(tree, other, pending);
    }
}

fn describe(handlers: &[Handler]) -> String {
    match handlers {
        [first, .., last] => format!("from `{}` to `{}`", first.form, last.form),
        _ => handlers[0].form.to_string(),
    }
}
