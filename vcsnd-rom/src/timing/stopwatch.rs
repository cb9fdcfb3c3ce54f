//! Longest paths through assembled code.

use super::Machine;
use super::execute::Outcome;
use crate::asm::{Image, Label, Ram};
use std::collections::HashMap;
use vcsnd_core::Cycles;

/// Up to this many, following every fork is quicker than remembering where paths meet.
const FEW_FORKS: usize = 16;

/// Where the timed code may end up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Exactly where it was assembled.
    Fixed,
    /// Anywhere: each taken branch, and each indexed read of ROM, is charged for crossing a page.
    /// For that to be a bound, no branch may depend on an address, as one on the carry out of a pointer does.
    Anywhere,
}

/// One way through the code.
pub struct Path<K> {
    /// What it stopped at, or `None` if it returned to the caller. That `RTS` is counted.
    pub stop: Option<K>,
    pub cycles: Cycles,
    pub machine: Machine,
    /// The most bytes that were on the stack.
    pub deepest: usize,
}

#[derive(Clone, Copy)]
pub struct Stopwatch<'a> {
    pub image: &'a Image,
    pub placement: Placement,
    /// Whether a byte that a const expression will change counts as unknown.
    pub(super) doubts_patches: bool,
}

impl<'a> Stopwatch<'a> {
    /// Far more than any path between two stops takes, so a longer one is a loop on an unknown value.
    pub const ENDLESS: Cycles = Cycles(100_000);

    pub fn new(image: &'a Image, placement: Placement) -> Stopwatch<'a> {
        Stopwatch { image, placement, doubts_patches: true }
    }

    /// For code whose path is the same for every value that a const expression may add to a byte.
    pub fn ignoring_patches(self) -> Stopwatch<'a> {
        Stopwatch { doubts_patches: false, ..self }
    }

    pub fn address(&self, label: Label) -> u16 {
        self.image.address(label)
    }

    /// A machine at `label`, with nothing else known.
    pub fn at(&self, label: Label) -> Machine {
        Machine::at(self.address(label))
    }

    pub fn get(&self, machine: &Machine, ram: Ram) -> Option<u8> {
        machine.read(self.image.zero_page(ram))
    }

    pub fn set(&self, machine: &mut Machine, ram: Ram, value: impl Into<Option<u8>>) {
        machine.write(self.image.zero_page(ram), value.into());
    }

    /// Runs from `start` until it returns or until `stop`, which is asked after each instruction, gives a value.
    /// Of paths that meet in the same state, a shorter one may be left out.
    pub fn paths<K>(&self, start: Machine, mut stop: impl FnMut(&Machine) -> Option<K>) -> Vec<Path<K>> {
        let mut paths = Vec::new();
        let mut beaten_below: HashMap<Machine, Cycles> = HashMap::new();
        let mut forks = 0;
        let mut pending = vec![(start, Cycles(0), 0)];
        while let Some((mut machine, mut cycles, mut deepest)) = pending.pop() {
            loop {
                assert!(cycles < Self::ENDLESS, "the code at ${:04X} loops on an unknown value", machine.pc);
                let stop = match self.execute(&mut machine, &mut cycles) {
                    Outcome::Ran => {
                        deepest = machine.stack.len().max(deepest);
                        let Some(stop) = stop(&machine) else { continue };
                        Some(stop)
                    }
                    Outcome::Returned => None,
                    Outcome::Undecided(flag) => {
                        forks += 1;
                        if forks > FEW_FORKS {
                            let beaten = beaten_below.entry(machine.clone()).or_default();
                            if cycles < *beaten {
                                break;
                            }
                            *beaten = cycles + Cycles(1);
                        }
                        *flag(&mut machine) = Some(true);
                        pending.push((machine.clone(), cycles, deepest));
                        *flag(&mut machine) = Some(false);
                        continue;
                    }
                };
                paths.push(Path { stop, cycles, machine, deepest });
                break;
            }
        }
        paths
    }

    /// Every way from `start` to a return, or to `end` if that comes first.
    pub fn paths_to(&self, start: Machine, end: Option<Label>) -> Vec<Path<()>> {
        let end = end.map(|label| self.address(label));
        if end == Some(start.pc) {
            return vec![Path { stop: Some(()), cycles: Cycles(0), machine: start, deepest: 0 }];
        }
        self.paths(start, |machine| (Some(machine.pc) == end).then_some(()))
    }

    /// The cycles of the longest of [`paths_to`](Self::paths_to).
    pub fn longest(&self, start: Machine, end: Option<Label>) -> Cycles {
        self.paths_to(start, end).iter().map(|path| path.cycles).max().unwrap_or_default()
    }
}
