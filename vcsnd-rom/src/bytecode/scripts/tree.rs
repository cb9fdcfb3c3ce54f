//! The shape of the tree of compares that leads from an opcode to its handler.
//!
//! A table would cost 21 cycles, the X register and two more scratch bytes, and would have holes for the handlers
//! that are left out. A level of the tree costs 4 or 5 cycles, or 2 less where a flag already tells the halves apart.

use super::bias::{FIRST_CARRY, FIRST_NEGATIVE, UPPER_HALF};
use super::design::Design;
use super::usage::Handler;
use crate::asm::Mnemonic;
use std::ops::Range;
use vcsnd_core::bytecode::script::{Form, Sink};
use vcsnd_core::ir::Cond;

/// The first byte that sets the N flag.
const NEGATIVE: u8 = 0x80;

/// How much a cycle on the way to this handler counts.
fn weight(handler: &Handler) -> usize {
    match handler.form() {
        Form::Set(Sink::Tia(_)) => 64,
        Form::SetVolumeAndDone | Form::Done | Form::Go => 16,
        // A call takes one of these for each argument.
        Form::SetArgument | Form::Copy(Sink::Cell) if !handler.is_pair() => 16,
        Form::CompareValue(condition) | Form::CompareSource(condition) if condition != Cond::Eq => 2,
        Form::Stop | Form::WaitByte | Form::WaitWord | Form::GoFar | Form::OngoFar => 1,
        Form::Set(Sink::Output) | Form::Copy(Sink::Output) | Form::Lookup(Sink::Output) => 2,
        Form::Set(_) | Form::Trunc(_) | Form::Copy(_) | Form::Lookup(Sink::Tia(_)) | Form::WaitShort => 4,
        _ => 8,
    }
}

/// The best way to cut each run of handlers in two.
pub struct Tree<'p> {
    pub handlers: &'p [Handler],
    x_roams: bool,
    /// The runs that the bias cuts, where, and the branch to the upper half.
    biased: Vec<(Range<usize>, usize, Mnemonic)>,
    /// The first so many handlers have two registers, and the first so many have a register in the opcode.
    pairs: usize,
    positive: usize,
    /// The handlers of `MOVI` to the TIA start here, and are the last.
    first_movi: usize,
    /// By a handler's position: the weight of those before it.
    weights: Vec<usize>,
    /// By a run's start and end: the weighted cycles of its subtree, and where the second half starts.
    best: Vec<Vec<(usize, usize)>>,
}

impl<'p> Tree<'p> {
    pub fn new(design: &'p Design<'_>) -> Tree<'p> {
        let handlers = &design.handlers[..];
        let count = handlers.len();
        let weights = (0..=count).map(|end| handlers[..end].iter().map(weight).sum()).collect();
        let mut tree = Tree {
            handlers,
            x_roams: design.x_roams(),
            biased: Vec::new(),
            pairs: handlers.partition_point(Handler::is_pair),
            positive: handlers.partition_point(|one| one.row.opcode < NEGATIVE),
            first_movi: handlers.partition_point(|one| !matches!(one.form(), Form::Set(Sink::Tia(_)))),
            weights,
            best: vec![vec![(0, 0); count + 1]; count],
        };
        if design.bias > 0 {
            tree.cut_by_bias();
        }
        for length in 2..=count {
            for start in 0..=count - length {
                let run = start..start + length;
                let cuts = tree.cuts(&run).map(|cut| (tree.cycles(&run, cut), cut));
                tree.best[start][run.end] = cuts.min().unwrap_or_default();
            }
        }
        tree
    }

    /// These cuts come before any compare, which would change the flags that they read.
    fn cut_by_bias(&mut self) {
        let (handlers, pairs) = (self.handlers, self.pairs);
        let opcode = |first| handlers.partition_point(|one| one.row.opcode < first);
        let second = |first| handlers[..pairs].partition_point(|one| one.row.second_byte() < Some(first));
        let (half, negative, carry) = (opcode(UPPER_HALF), second(FIRST_NEGATIVE), second(FIRST_CARRY));
        for (run, cut, branch) in [
            (0..self.positive, half, Mnemonic::Bmi),
            (0..half, opcode(FIRST_NEGATIVE / 2), Mnemonic::Bmi),
            (half..self.positive, opcode(FIRST_CARRY / 2), Mnemonic::Bcs),
            (0..pairs, carry, Mnemonic::Bcs),
            (0..carry, negative, Mnemonic::Bmi),
            // The sum of two positive bytes overflowed to become negative.
            (negative..carry, second(NEGATIVE), Mnemonic::Bvc),
        ] {
            if run.start < cut && cut < run.end {
                self.biased.push((run, cut, branch));
            }
        }
    }

    fn biased_cut(&self, run: &Range<usize>) -> Option<(usize, Mnemonic)> {
        self.biased.iter().find(|one| one.0 == *run).map(|&(_, cut, branch)| (cut, branch))
    }

    /// Whether `run` is cut by the sign of twice the opcode, before the bias is added.
    pub fn doubles_first(&self, run: &Range<usize>) -> bool {
        !self.biased.is_empty() && *run == (0..self.positive)
    }

    /// Where the second half of `run` starts.
    pub fn cut(&self, run: &Range<usize>) -> usize {
        self.best[run.start][run.end].1
    }

    pub fn weight(&self, run: &Range<usize>) -> usize {
        self.weights[run.end] - self.weights[run.start]
    }

    /// Whether only the second byte tells the handlers of `run` apart.
    pub fn is_of_pairs(&self, run: &Range<usize>) -> bool {
        run.end <= self.pairs
    }

    /// The cuts that `run` may have.
    fn cuts(&self, run: &Range<usize>) -> Range<usize> {
        let only = |cut| cut..cut + 1;
        if let Some((cut, _)) = self.biased_cut(run) {
            return only(cut);
        }
        if self.is_of_pairs(run) {
            return run.start + 1..run.end;
        }
        if self.x_roams && run.start < self.positive && self.positive < run.end {
            return only(self.positive);
        }
        // A MOVI that has to load the channel stays within 30 cycles only under the sign and two compares.
        if self.x_roams && run.start < self.first_movi && self.first_movi < run.end {
            return match run.end - self.first_movi {
                3 => only(self.first_movi + 1),
                _ => self.first_movi..run.end,
            };
        }
        self.pairs.max(run.start + 1)..run.end
    }

    /// The branch that leads to the handlers from `cut` on, if it needs no compare to tell them from the rest of `run`.
    pub fn free_branch(&self, run: &Range<usize>, cut: usize) -> Option<Mnemonic> {
        match self.biased_cut(run) {
            Some((_, branch)) => Some(branch),
            None => self.is_cut_by_sign(run, cut).then_some(Mnemonic::Bmi),
        }
    }

    fn is_cut_by_sign(&self, run: &Range<usize>, cut: usize) -> bool {
        let rows = [cut - 1, cut].map(|side| self.handlers[side].row);
        let [below, above] = match run.end {
            _ if run.start > 0 => return false,
            end if end == self.pairs => rows.map(|row| row.second_byte().unwrap_or(0)),
            end if end == self.positive && self.decodes(run) => rows.map(|row| 2 * row.opcode),
            end if end == self.handlers.len() => rows.map(|row| row.opcode),
            _ => return false,
        };
        below < NEGATIVE && above >= NEGATIVE
    }

    /// Whether all of `run` decode their opcodes, so that the tree may do it for them.
    pub fn decodes(&self, run: &Range<usize>) -> bool {
        self.handlers[run.clone()].iter().all(Handler::decodes_opcode)
    }

    /// The lighter half takes the branch, which costs a cycle more.
    fn cycles(&self, run: &Range<usize>, cut: usize) -> usize {
        let [low, high] = [run.start..cut, cut..run.end].map(|half| self.weight(&half));
        let level = if self.free_branch(run, cut).is_some() { 2 } else { 4 };
        let halves = self.best[run.start][cut].0 + self.best[cut][run.end].0;
        halves + level * (low + high) + low.min(high)
    }

    /// Whether the branch at `cut` should lead to the upper half. A `MOVI` has a cycle to spare for that at the root.
    pub fn branches_up(&self, run: &Range<usize>, cut: usize) -> bool {
        (self.x_roams && cut == self.positive) || self.weight(&(cut..run.end)) < self.weight(&(run.start..cut))
    }
}
