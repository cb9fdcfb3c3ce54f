//! What each frame of one sound takes.

use super::Driver;
use crate::asm::Label;
use crate::runtime::{INIT, PLAY, UPDATE};
use crate::timing::{JSR, Machine, Placement, Stopwatch};
use vcsnd_core::{Cycles, SoundId};

/// The cycles that a profile runs for: an hour of a typical song. Later frames get the sound's bound.
const PROFILE_EFFORT: Cycles = Cycles(40_000_000);

impl Driver<'_> {
    /// The bound on each of the first `frames` updates when `sound` plays alone, on channel 0, with each input at its
    /// first value.
    ///
    /// Panics if the program has no such sound.
    pub fn profile(&self, sound: SoundId, frames: usize) -> Vec<Cycles> {
        let image = self.plan.image_in(self.plan.position_of(sound), &self.host);
        let watch = Stopwatch::new(&image, Placement::Anywhere);
        let mut machine = Machine::at(0);
        (0x80..=0xFF).for_each(|address| machine.write(address, Some(0)));
        let mut call = |entry: Label| {
            let start = machine.called_at(watch.address(entry)).with_a(sound.0 as u8).with_x(0);
            let paths = watch.paths_to(start, None).into_iter();
            let longest = paths.max_by_key(|path| path.cycles).expect("a call returns");
            machine = longest.machine;
            JSR + longest.cycles
        };
        call(INIT);
        call(PLAY);
        let worst = self.plan.alone(sound);
        let mut effort = if worst < Stopwatch::ENDLESS { PROFILE_EFFORT } else { Cycles(0) };
        let bound = |_| {
            let cycles = if effort > Cycles(0) { call(UPDATE) } else { worst };
            effort = effort - cycles;
            cycles
        };
        (0..frames).map(bound).collect()
    }
}
