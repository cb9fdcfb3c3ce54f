//! The numbering of all that a script remembers.

use crate::check::calls::MAX_STACK_BYTES;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not};
use vcsnd_core::ir::Reg;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Var(pub u8);

// The variables are the cells of the stack from its bottom, a flag for each call depth, the volume, and the unknowns.
const FIRST_FLAG: u8 = Reg::COUNT + MAX_STACK_BYTES as u8 - 2;
const VOLUME: u8 = FIRST_FLAG + MAX_STACK_BYTES as u8 / 2 + 1;
const FIRST_UNKNOWN: u8 = VOLUME + 1;

impl Var {
    pub const COUNT: usize = 128;
    pub const VOLUME: Var = Var(VOLUME);

    /// `register` while the stack has `height` cells.
    pub fn cell(height: u8, register: Reg) -> Var {
        Var(height - 1 - register.0)
    }

    pub fn flag(depth: u8) -> Var {
        Var(FIRST_FLAG + depth)
    }

    pub fn of_unknown(number: usize) -> Option<Var> {
        let var = usize::from(FIRST_UNKNOWN) + number;
        (var < Var::COUNT).then_some(Var(var as u8))
    }

    pub fn unknown(self) -> Option<usize> {
        self.0.checked_sub(FIRST_UNKNOWN).map(usize::from)
    }
}

/// A set of variables. As an iterator, it gives them in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Vars(u128);

impl Vars {
    pub const NONE: Vars = Vars(0);
    pub const ALL: Vars = Vars(!0);
    pub const UNKNOWNS: Vars = Vars(!0 << FIRST_UNKNOWN);

    pub fn only(var: Var) -> Vars {
        Vars(1 << var.0)
    }

    pub fn has(self, var: Var) -> bool {
        self.0 >> var.0 & 1 != 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Iterator for Vars {
    type Item = Var;

    fn next(&mut self) -> Option<Var> {
        if self.0 == 0 {
            return None;
        }
        let var = Var(self.0.trailing_zeros() as u8);
        self.0 &= self.0 - 1;
        Some(var)
    }
}

impl BitOr for Vars {
    type Output = Vars;
    fn bitor(self, other: Vars) -> Vars {
        Vars(self.0 | other.0)
    }
}

impl BitOrAssign for Vars {
    fn bitor_assign(&mut self, other: Vars) {
        self.0 |= other.0;
    }
}

impl BitAnd for Vars {
    type Output = Vars;
    fn bitand(self, other: Vars) -> Vars {
        Vars(self.0 & other.0)
    }
}

impl Not for Vars {
    type Output = Vars;
    fn not(self) -> Vars {
        Vars(!self.0)
    }
}
