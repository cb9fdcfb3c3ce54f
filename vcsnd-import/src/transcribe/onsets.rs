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
    fn starts_note(self, frames: &[Registers], at: usize) -> bool {
        let (before, now) = (frames[at - 1], frames[at]);
        let was_rising = at > 1 && frames[at - 2].audv < before.audv;
        let is_steady = |ahead: &[Registers]| ahead.iter().all(|frame| frame.audv > 0 && tone(*frame) == tone(now));
        now.audv > 0
            && (before.audv == 0
                || now.audv >= before.audv + self.rise && !was_rising
                || tone(now) != tone(before) && frames[at..].get(..self.steady).is_some_and(is_steady))
    }

    /// Cuts one channel's frames before each note, and wherever a piece would pass `longest`.
    pub fn cut(self, frames: &[Registers], longest: usize) -> Vec<&[Registers]> {
        let mut pieces = Vec::new();
        let mut start = 0;
        for at in 1..=frames.len() {
            if at == frames.len() || at - start == longest || self.starts_note(frames, at) {
                pieces.push(&frames[start..at]);
                start = at;
            }
        }
        pieces
    }
}
