//! The values that a byte may have.

use std::ops::{BitAnd, BitOr, Not};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByteSet {
    low: u128,
    high: u128,
}

impl ByteSet {
    pub const EMPTY: ByteSet = ByteSet { low: 0, high: 0 };
    pub const ALL: ByteSet = ByteSet { low: !0, high: !0 };

    pub fn only(value: u8) -> ByteSet {
        let mut set = ByteSet::EMPTY;
        set.insert(value);
        set
    }

    /// The values that are less than `limit`.
    pub fn below(limit: usize) -> ByteSet {
        let ones = |count: usize| if count >= 128 { !0 } else { (1 << count) - 1 };
        ByteSet { low: ones(limit), high: ones(limit.saturating_sub(128)) }
    }

    /// Returns whether `value` is new.
    pub fn insert(&mut self, value: u8) -> bool {
        let half = if value < 128 { &mut self.low } else { &mut self.high };
        let bit = 1 << (value & 127);
        let is_new = *half & bit == 0;
        *half |= bit;
        is_new
    }

    pub fn is_empty(self) -> bool {
        self.low | self.high == 0
    }

    pub fn len(self) -> usize {
        (self.low.count_ones() + self.high.count_ones()) as usize
    }

    pub fn least(self) -> Option<u8> {
        match (self.low, self.high) {
            (0, 0) => None,
            (0, high) => Some(128 + high.trailing_zeros() as u8),
            (low, _) => Some(low.trailing_zeros() as u8),
        }
    }

    pub fn greatest(self) -> Option<u8> {
        match (self.low, self.high) {
            (0, 0) => None,
            (low, 0) => Some(low.ilog2() as u8),
            (_, high) => Some(128 + high.ilog2() as u8),
        }
    }

    /// Each value plus `addend`, wrapping.
    pub fn plus(self, addend: u8) -> ByteSet {
        let (low, high) = if addend < 128 { (self.low, self.high) } else { (self.high, self.low) };
        let shift = u32::from(addend & 127);
        ByteSet {
            low: low << shift | high.unbounded_shr(128 - shift),
            high: high << shift | low.unbounded_shr(128 - shift),
        }
    }

    /// In rising order.
    pub fn values(self) -> Values {
        Values(self)
    }
}

pub struct Values(ByteSet);

impl Iterator for Values {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        let value = self.0.least()?;
        let half = if value < 128 { &mut self.0.low } else { &mut self.0.high };
        *half &= *half - 1;
        Some(value)
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<I: IntoIterator<Item = u8>>(values: I) -> ByteSet {
        let mut set = ByteSet::EMPTY;
        for value in values {
            set.insert(value);
        }
        set
    }
}

impl BitOr for ByteSet {
    type Output = ByteSet;
    fn bitor(self, other: ByteSet) -> ByteSet {
        ByteSet { low: self.low | other.low, high: self.high | other.high }
    }
}

impl BitAnd for ByteSet {
    type Output = ByteSet;
    fn bitand(self, other: ByteSet) -> ByteSet {
        ByteSet { low: self.low & other.low, high: self.high & other.high }
    }
}

impl Not for ByteSet {
    type Output = ByteSet;
    fn not(self) -> ByteSet {
        ByteSet { low: !self.low, high: !self.high }
    }
}
