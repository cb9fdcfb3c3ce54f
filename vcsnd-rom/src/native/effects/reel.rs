//! All the effects' frames in one list, so that one byte says where a channel is.

use super::recording::Recording;
use vcsnd_core::Registers;

/// A frame, or `None` for the end of an effect.
pub(super) type Slot = Option<Registers>;

/// A channel's position counts down, so each effect lies backwards, with its end first.
pub(super) struct Reel {
    /// The position of the first slot. It is 1 if position 0 has to mean "idle" and nothing else.
    pub first: usize,
    pub slots: Vec<Slot>,
    /// Whether the effects lie in order and share nothing, so that each one's end can hold its start in place of a
    /// pitch. That saves a table of starts, and makes starting an effect slower.
    pub is_chained: bool,
    /// Where each effect's frame 0 is.
    pub starts: Vec<u8>,
    /// Each effect that has slots of its own, with their number, in the order of the slots.
    pub owners: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Winding {
    /// An effect that is the tail of another takes no slots.
    Shared,
    Chained,
}

impl Reel {
    /// Returns `None` if a byte cannot number the slots.
    pub fn new(recordings: &[Recording], is_watched: bool, winding: Winding) -> Option<Reel> {
        let backwards = |recording: &Recording| {
            let mut slots = vec![None];
            for frame in recording.iter().rev() {
                // Unless something watches the channel, a last silence is as good as the end.
                if let Some(registers) = frame.registers
                    && (is_watched || registers.audv > 0 || slots.len() > 1)
                {
                    slots.push(Some(registers));
                }
            }
            slots
        };
        let effects: Vec<Vec<Slot>> = recordings.iter().map(backwards).collect();
        let mut order: Vec<usize> = (0..effects.len()).collect();
        let is_chained = winding == Winding::Chained;
        if !is_chained {
            order.sort_by_key(|effect| std::cmp::Reverse(effects[*effect].len()));
        }
        let first = usize::from(is_watched);
        let mut reel =
            Reel { first, slots: Vec::new(), is_chained, starts: vec![0; effects.len()], owners: Vec::new() };
        for effect in order {
            let slots = &effects[effect];
            let shared = reel.slots.windows(slots.len()).position(|window| window == slots).filter(|_| !is_chained);
            let end = shared.unwrap_or_else(|| {
                reel.owners.push((effect, slots.len()));
                reel.slots.extend(slots);
                reel.slots.len() - slots.len()
            });
            reel.starts[effect] = u8::try_from(first + end + slots.len() - 1).ok()?;
        }
        Some(reel)
    }

    /// The position of an effect in each of its frames, up to its end.
    pub fn positions(&self, effect: usize) -> impl Iterator<Item = u8> {
        let start = self.starts[effect];
        let frames = self.slots[..=usize::from(start) - self.first].iter().rev().take_while(|slot| slot.is_some());
        (start - frames.count() as u8..=start).rev()
    }
}
