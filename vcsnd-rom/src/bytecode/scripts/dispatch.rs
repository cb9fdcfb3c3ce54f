//! The tree of compares that leads from an opcode to its handler.
//!
//! A table would cost 21 cycles, the X register and two more scratch bytes, and would have holes for the handlers
//! that are left out. A level of the tree costs 4 or 5 cycles, and the commonest forms are near its root.

use super::emitter::Emitter;
use super::usage::Handler;
use crate::asm::{Mnemonic, imm};
use std::ops::Range;
use vcsnd_core::bytecode::script::{Form, Sink};
use vcsnd_core::ir::Cond;

/// The first opcode that sets the N flag as it is loaded, so that the root may need no compare.
const NEGATIVE: u8 = 0x80;

/// How much a cycle on the way to this form's handler counts.
fn weight(form: Form) -> u32 {
    match form {
        Form::Set(Sink::Tia(_)) => 64,
        Form::SetVolumeAndDone => 24,
        Form::Done | Form::Go => 12,
        Form::CompareValue(condition) | Form::CompareSource(condition) if condition != Cond::Eq => {
            2
        }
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
        let mut tree = Tree {
            handlers,
            best: vec![vec![(0, 0); count + 1]; count],
        };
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

impl Emitter<'_> {
    pub fn dispatch(&mut self) {
        let tree = Tree::new(&self.plan.handlers);
        self.subtree(&tree, 0..tree.handlers.len());
    }

    fn subtree(&mut self, tree: &Tree<'_>, run: Range<usize>) {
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
        halves.sort_by_key(|(half, _)| (shared(half).is_none(), tree.weight(half.clone())));
        let [(taken, branch), (other, opposite)] = halves;
        let shared = shared(&taken);

        let label = shared.unwrap_or_else(|| self.label("opcodes"));
        if compares {
            self.code.cmp(imm(tree.handlers[cut].opcode));
        }
        self.code.emit(branch, label.into());
        self.code.note(describe(&tree.handlers[taken.clone()]));
        self.carry_is_clear = opposite == Mnemonic::Bcc;
        self.subtree(tree, other);
        if shared.is_none() {
            self.code.label(label);
            self.carry_is_clear = branch == Mnemonic::Bcc;
            self.subtree(tree, taken);
        }
    }
}

fn describe(handlers: &[Handler]) -> String {
    match handlers {
        [first, .., last] => format!("from `{}` to `{}`", first.form, last.form),
        _ => handlers[0].form.to_string(),
    }
}
