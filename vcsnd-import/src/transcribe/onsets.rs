//! Guesses where notes start. A wrong guess costs bytes, and never changes the sound.

use super::voices::tone;
use vcsnd_core::Registers;

/// A rule for what starts a note. Sound after silence always does.
#[derive(Clone, Copy, Debug)]
pub(super) struct Onsets {
    /// The volume starts to rise, by at least this much.
    pub rise: u8,
    /// The tone changes to one that lasts this many frames.
    pub steady: usize,
}

impl Onsets {
    pub fn starts_note(self, frames: &[Registers], at: usize) -> bool {
        let (before, now) = (frames[at - 1], frames[at]);
        let was_rising = at > 1 && frames[at - 2].audv < before.audv;
        let is_steady = |ahead: &[Registers]| ahead.iter().all(|frame| frame.audv > 0 && tone(*frame) == tone(now));
        now.audv > 0
            && (before.audv == 0
                || now.audv >= before.audv + self.rise && !was_rising
                || tone(now) != tone(before) && frames[at..].get(..self.steady).is_some_and(is_steady))
    }
}
