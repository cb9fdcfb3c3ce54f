//! The rate of a recording.

use std::fmt;
use std::str::FromStr;

/// Samples in a second: from 8,000 to 384,000, and 48,000 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SampleRate(u32);

impl SampleRate {
    const LEAST: u32 = 8_000;
    const GREATEST: u32 = 384_000;

    /// `None` if `hertz` is out of range.
    pub const fn new(hertz: u32) -> Option<SampleRate> {
        match hertz {
            SampleRate::LEAST..=SampleRate::GREATEST => Some(SampleRate(hertz)),
            _ => None,
        }
    }

    /// The rate in hertz.
    pub const fn hertz(self) -> u32 {
        self.0
    }
}

impl Default for SampleRate {
    fn default() -> SampleRate {
        SampleRate(48_000)
    }
}

impl FromStr for SampleRate {
    type Err = String;

    fn from_str(text: &str) -> Result<SampleRate, String> {
        let (least, greatest) = (SampleRate::LEAST, SampleRate::GREATEST);
        let rate = text.parse().ok().and_then(SampleRate::new);
        rate.ok_or_else(|| format!("expected hertz from {least} to {greatest}, such as 44100"))
    }
}

impl fmt::Display for SampleRate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
