//! Small types that carry a unit or a range.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub};

/// Time on the 6507, in CPU cycles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cycles(pub u32);

impl Cycles {
    /// The length of one scanline.
    pub const SCANLINE: Cycles = Cycles(76);

    /// This time in scanlines.
    pub fn scanlines(self) -> f64 {
        f64::from(self.0) / f64::from(Self::SCANLINE.0)
    }
}

impl Add for Cycles {
    type Output = Cycles;
    fn add(self, other: Cycles) -> Cycles {
        Cycles(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Cycles {
    fn add_assign(&mut self, other: Cycles) {
        *self = *self + other;
    }
}

impl Sub for Cycles {
    type Output = Cycles;
    fn sub(self, other: Cycles) -> Cycles {
        Cycles(self.0.saturating_sub(other.0))
    }
}

impl Mul<u32> for Cycles {
    type Output = Cycles;
    fn mul(self, times: u32) -> Cycles {
        Cycles(self.0.saturating_mul(times))
    }
}

impl Sum for Cycles {
    fn sum<I: Iterator<Item = Cycles>>(parts: I) -> Cycles {
        parts.fold(Cycles(0), Add::add)
    }
}

impl fmt::Display for Cycles {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// One of the TIA's two audio channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Channel {
    /// `AUDC0`, `AUDF0` and `AUDV0`.
    Zero,
    /// `AUDC1`, `AUDF1` and `AUDV1`.
    One,
}

impl Channel {
    /// Both channels, in order.
    pub const BOTH: [Channel; 2] = [Channel::Zero, Channel::One];

    /// 0 or 1.
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.index().fmt(formatter)
    }
}

macro_rules! numbered {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(#[doc(hidden)] pub usize);

        impl $name {
            /// Its number, counted from 0 in source order.
            pub const fn index(self) -> usize {
                self.0
            }
        }
    )*};
}

numbered! {
    /// A script or a song of one program.
    SoundId;
    /// A value that the game sets and scripts read.
    InputId;
    /// A register that scripts publish and the game reads.
    OutputId;
}
