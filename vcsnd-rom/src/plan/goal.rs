//! What makes one driver better than another.

use vcsnd_core::{Backend, Cycles, Optimize};

/// The bytes of ROM that a byte of RAM is worth. A 4K game has 32 times as much ROM as RAM, and runs out of RAM first.
const RAM_PRICE: usize = 64;

/// What a whole driver takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The bytes of ROM, in all its banks together. A cartridge's jukebox does not count.
    pub rom: usize,
    /// The bytes of RAM that it owns.
    pub ram: usize,
    /// The bytes of RAM that it borrows during a call.
    pub scratch: usize,
    /// The bytes that it pushes, beyond the caller's return address.
    pub stack: usize,
    /// A frame's updates, whatever is playing.
    pub worst_frame: Cycles,
}

/// Another driver for the same program, which keeps to the same budgets and takes less of something.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alternative {
    /// The setting that asks for it.
    pub optimize: Optimize,
    /// Its back end.
    pub backend: Backend,
    /// What it takes.
    pub totals: Totals,
}

/// By how much a driver passes its budgets. Of drivers that miss as many, one that keeps to the RAM's comes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Excess {
    pub ram: usize,
    pub rom: usize,
    pub time: Cycles,
}

/// The better of two drivers has the lower rank. No rank falls when a figure rises.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    missed: usize,
    excess: Excess,
    price: [usize; 3],
}

impl Totals {
    /// Its RAM with its scratch bytes and its stack.
    pub fn all_ram(&self) -> usize {
        self.ram + self.scratch + self.stack
    }

    /// Whether it takes no more of anything.
    pub(super) fn is_as_good_as(&self, other: &Totals) -> bool {
        self.rom <= other.rom && self.all_ram() <= other.all_ram() && self.worst_frame <= other.worst_frame
    }
}

impl Rank {
    /// Above every driver that keeps to its budgets, and below every other.
    pub fn least_miss() -> Rank {
        Rank { missed: 1, ..Rank::default() }
    }

    pub fn new(goal: Optimize, totals: Totals, excess: Excess) -> Rank {
        let (rom, ram, cycles) = (totals.rom, totals.all_ram(), totals.worst_frame.0 as usize);
        let memory = rom + RAM_PRICE * ram;
        // A 4K game has about as many cycles of blanking time as bytes of ROM, so one is worth the other.
        let balance = memory + cycles;
        let price = match goal {
            Optimize::Speed => [cycles, balance, ram],
            Optimize::Balanced => [balance, ram, cycles],
            Optimize::Ram => [memory, ram, cycles],
            _ => [rom, ram, cycles],
        };
        let misses = [excess.ram > 0, excess.rom > 0, excess.time > Cycles(0)];
        Rank { missed: misses.into_iter().map(usize::from).sum(), excess, price }
    }

    pub fn keeps_to_budgets(&self) -> bool {
        self.missed == 0
    }
}
