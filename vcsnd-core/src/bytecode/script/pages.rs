//! Gives each instruction its offset in the unit, and ends each page with a jump to the next.

use super::format::{FAR_STRIDE, PAGE};
use super::select::Atom;
use super::{Field, Form, Op};
use crate::ir::{Instr, Module, Pc};
use std::collections::BTreeMap;

const LINK_SIZE: usize = 3;
/// The most `GO`s that a near `ONGO` has. With its own two bytes they fit in a page.
pub(super) const NEAR_CHOICES: u32 = 127;

/// An encoded instruction and its distance from the unit's first byte.
#[derive(Clone)]
pub struct Placed {
    pub op: Op,
    pub offset: usize,
    /// The source instruction that it is part of. For a link, the one that it leads to.
    pub at: Pc,
    /// Whether it also does the work of the next source instruction.
    pub is_fused: bool,
}

#[derive(Default)]
pub(super) struct Pages {
    pub ops: Vec<Placed>,
    /// Where each source instruction starts, unless it is fused with the one before.
    pub starts: BTreeMap<Pc, usize>,
    pub end: usize,
}

impl Atom {
    /// Where a test goes on if it holds, unless that is the next atom.
    fn skips_to(&self) -> Option<Pc> {
        (self.ops[0].form().is_test() && !self.is_fused).then(|| self.at.plus(2))
    }
}

impl Pages {
    pub fn of(module: &Module, atoms: &[Atom]) -> Pages {
        let mut pages = Pages::default();
        let mut far_choices = 0;
        for (index, atom) in atoms.iter().enumerate() {
            if far_choices > 0 {
                far_choices -= 1;
                pages.end = pages.end.next_multiple_of(FAR_STRIDE);
            } else if pages.needed_end(module, atom, atoms.get(index + 1)) > pages.page_end() {
                let skipped_to = index.checked_sub(1).and_then(|last| atoms[last].skips_to());
                pages.turn(atom.is_continued.then_some(atom.at), skipped_to);
            }
            if let (Form::OngoFar, Instr::Ongo { choices, .. }) = (atom.ops[0].form(), &module[atom.at].instr) {
                far_choices = *choices;
            }
            pages.starts.insert(atom.at, pages.end);
            for op in &atom.ops {
                pages.push(op.clone(), atom.at, atom.is_fused);
            }
        }
        pages
    }

    fn push(&mut self, op: Op, at: Pc, is_fused: bool) {
        let offset = self.end;
        self.end += op.size();
        self.ops.push(Placed { op, offset, at, is_fused });
    }

    fn page_end(&self) -> usize {
        (self.end / PAGE + 1) * PAGE
    }

    /// Where the page must reach to hold `atom`, and the links that it needs if it is the page's last.
    fn needed_end(&self, module: &Module, atom: &Atom, next: Option<&Atom>) -> usize {
        let end = self.end + atom.ops.iter().map(Op::size).sum::<usize>();
        match (atom.ops[0].form(), &module[atom.at].instr) {
            (Form::Ongo, Instr::Ongo { choices, .. }) => end + 2 * *choices as usize,
            (Form::OngoFar, _) => end.next_multiple_of(FAR_STRIDE) + FAR_STRIDE,
            _ => {
                let runs_on = next.is_some_and(|next| next.is_continued);
                end + LINK_SIZE * (usize::from(runs_on) + usize::from(atom.skips_to().is_some()))
            }
        }
    }

    /// Ends the page. The links may fill it exactly.
    fn turn(&mut self, continued: Option<Pc>, skipped_to: Option<Pc>) {
        for target in continued.into_iter().chain(skipped_to) {
            self.push(Op::new(Form::Link, [Field::Code(target)]), target, false);
        }
        self.end = self.end.next_multiple_of(PAGE);
    }

    /// The `GO`s that are written as near ones, and cannot reach their targets.
    pub fn too_far(&self, module: &Module) -> Vec<Pc> {
        let jumps = self.ops.iter().filter_map(|placed| {
            let go = match placed.op.form() {
                Form::Go => placed.at,
                form if form.is_test() && placed.is_fused => placed.at.plus(1),
                _ => return None,
            };
            let Instr::Go(target) = module[go].instr else {
                return None;
            };
            (self.starts[&target] / PAGE != placed.offset / PAGE).then_some(go)
        });
        jumps.collect()
    }
}
