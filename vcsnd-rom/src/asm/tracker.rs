//! Follows what is [`Known`] through a listing while it is being written.
//!
//! The head of a loop is written before the way back to it. So it is written on a guess, that the way back keeps all
//! that the ways in hold, and the listing is written again on weaker guesses until they are all true.

use super::{Code, Item, Known, Label, Mnemonic, Name, Operand};
use std::collections::HashMap;

/// Each draft settles at least one more level of nested loops. After this many, nothing is guessed about a loop.
const MOST_GUESSES: usize = 5;

/// Reads one listing as it grows. No instruction may hide in data, or be entered at an offset from a label.
#[derive(Default)]
pub struct Tracker {
    /// How many of the listing's items have been read.
    read: usize,
    known: Known,
    /// Whether the last instruction never runs into the next.
    has_left: bool,
    /// What holds on every jump so far to a label that is still to come.
    ahead: HashMap<Name, Known>,
    /// What the code after each label was written for.
    behind: HashMap<Name, Known>,
    /// The most that may be guessed at each label, by what earlier drafts have shown.
    limits: HashMap<Name, Known>,
    drafts: usize,
    has_guessed_wrong: bool,
}

impl Tracker {
    /// Calls `draft` until all that it was told about its listing is true, and returns the last draft.
    /// Nothing is known at the listing's start.
    pub fn write<T>(mut draft: impl FnMut(&mut Code, &mut Tracker) -> T) -> (Code, T) {
        let mut tracker = Tracker::default();
        loop {
            let mut code = Code::new();
            let result = draft(&mut code, &mut tracker);
            tracker.known(&code);
            if !tracker.has_guessed_wrong {
                return (code, result);
            }
            tracker = Tracker { limits: tracker.limits, drafts: tracker.drafts + 1, ..Tracker::default() };
        }
    }

    /// What is known at the end of `code`. An engine may add what only it can tell, such as that a sum never carries.
    pub fn known(&mut self, code: &Code) -> &mut Known {
        for item in &code.items[self.read..] {
            match item {
                Item::Label(name) => self.pass(*name),
                Item::Instruction { mnemonic, operand, .. } => self.run(*mnemonic, *operand),
                Item::Data { .. } => (self.known, self.has_left) = (Known::default(), false),
                Item::Comment(_) => {}
            }
        }
        self.read = code.items.len();
        &mut self.known
    }

    /// Declares that `label` is also reached in a way that the listing does not show, such as through a table.
    pub fn add_entry(&mut self, label: Label) {
        self.arrive(label.name, Known::default());
    }

    fn run(&mut self, mnemonic: Mnemonic, operand: Operand) {
        match (mnemonic, operand, mnemonic.opposite()) {
            (Mnemonic::Jsr, Operand::Rom(target), _) => self.add_entry(target),
            (Mnemonic::Jmp, Operand::Rom(target), _) => self.arrive(target.name, self.known.clone()),
            (_, Operand::Rom(target), Some(opposite)) => {
                // A branch is taken when its opposite is not.
                let mut taken = self.known.clone();
                taken.run(opposite, operand);
                self.arrive(target.name, taken);
            }
            _ => {}
        }
        self.known.run(mnemonic, operand);
        self.has_left = matches!(mnemonic, Mnemonic::Jmp | Mnemonic::Rts);
    }

    fn arrive(&mut self, label: Name, mut arriving: Known) {
        let Some(guess) = self.behind.get(&label) else {
            self.ahead.entry(label).and_modify(|known| known.meet(&arriving)).or_insert(arriving);
            return;
        };
        if self.drafts >= MOST_GUESSES {
            arriving = Known::default();
        }
        let mut kept = guess.clone();
        kept.meet(&arriving);
        if kept != *guess {
            self.has_guessed_wrong = true;
            self.limits.entry(label).and_modify(|limit| limit.meet(&kept)).or_insert(kept);
        }
    }

    fn pass(&mut self, label: Name) {
        match (self.ahead.remove(&label), self.has_left) {
            (Some(arriving), false) => self.known.meet(&arriving),
            (arriving, true) => self.known = arriving.unwrap_or_default(),
            (None, false) => {}
        }
        if let Some(limit) = self.limits.get(&label) {
            self.known.meet(limit);
        }
        self.has_left = false;
        self.behind.insert(label, self.known.clone());
    }
}
