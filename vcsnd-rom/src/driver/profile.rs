//! Plays one sound on the assembled driver, to see what each frame takes and which bytes the sound reads.

use super::Driver;
use crate::asm::{Image, Label};
use crate::runtime::{INIT, PLAY, UPDATE, setter};
use crate::timing::{JSR, Machine, Placement, Stopwatch};
use vcsnd_core::{Cycles, InputId, SoundId};

/// The cycles that a profile runs for: an hour of a typical song. Later frames get the sound's bound.
const PROFILE_EFFORT: Cycles = Cycles(40_000_000);
/// Into how many steps the range of each input is cut, to find the bytes that its first value does not reach.
const INPUT_STEPS: usize = 7;
/// How long a script is played at each of those steps, and on the other channel.
const FURTHER_FRAMES: usize = 1_200;

/// One sound, played alone.
#[derive(Clone, Debug)]
pub struct Profile {
    /// As [`Driver::profile`] gives them.
    pub cycles: Vec<Cycles>,
    /// For each byte of the sound's bank, whether it was run or read.
    pub(super) is_read: Vec<bool>,
}

/// Makes a game's calls.
struct Caller<'a> {
    watch: Stopwatch<'a>,
    machine: Machine,
    is_read: Vec<bool>,
    effort: Cycles,
}

impl<'a> Caller<'a> {
    fn new(image: &'a Image) -> Caller<'a> {
        let mut machine = Machine::at(0);
        (0x80..=0xFF).for_each(|address| machine.write(address, Some(0)));
        let watch = Stopwatch::new(image, Placement::Anywhere);
        Caller { watch, machine, is_read: vec![false; image.bytes.len()], effort: PROFILE_EFFORT }
    }

    fn call(&mut self, entry: Label, a: u8, x: u8) -> Cycles {
        let watch = self.watch;
        let start = self.machine.called_at(watch.address(entry)).with_a(a).with_x(x);
        let mut note_reads = |machine: &Machine| {
            for address in watch.addresses_used(machine).filter(|address| address & 0x1000 != 0) {
                // The 6507 has 13 address lines, and a driver may keep other things in a pointer's top bits.
                let offset = address.wrapping_sub(watch.image.origin) & 0xFFF;
                if let Some(is_read) = self.is_read.get_mut(usize::from(offset)) {
                    *is_read = true;
                }
            }
            None::<()>
        };
        note_reads(&start);
        let longest = watch.paths(start, note_reads).into_iter().max_by_key(|path| path.cycles);
        let longest = longest.expect("a call returns");
        self.machine = longest.machine;
        JSR + longest.cycles
    }

    /// Starts `sound` afresh with these values of the inputs, and times its frames for as long as the effort lasts.
    fn play(&mut self, sound: SoundId, channel: u8, inputs: &[u8], frames: usize) -> Vec<Cycles> {
        self.call(INIT, 0, 0);
        for (input, value) in inputs.iter().enumerate() {
            self.call(setter(InputId(input)), *value, 0);
        }
        self.call(PLAY, sound.0 as u8, channel);
        let update = |_| {
            let cycles = (self.effort > Cycles(0)).then(|| self.call(UPDATE, 0, 0))?;
            self.effort = self.effort - cycles;
            Some(cycles)
        };
        (0..frames).map_while(update).collect()
    }
}

impl Driver<'_> {
    /// The bound on each of the first `frames` updates when `sound` plays alone, on channel 0, with each input at its
    /// first value.
    ///
    /// Panics if the program has no such sound.
    pub fn profile(&self, sound: SoundId, frames: usize) -> Vec<Cycles> {
        self.examine(sound, frames).cycles
    }

    /// [`profile`](Self::profile), with what [`shares`](Self::shares) needs.
    #[doc(hidden)]
    pub fn examine(&self, sound: SoundId, frames: usize) -> Profile {
        let module = self.program.module();
        let image = self.plan.image_in(self.plan.position_of(sound), &self.host);
        let mut caller = Caller::new(&image);
        let worst = self.plan.alone(sound);
        if worst >= Stopwatch::ENDLESS {
            caller.effort = Cycles(0);
        }
        // One frame more takes a song round to the start of its loop.
        let mut cycles = caller.play(sound, 0, &[], frames + 1);
        let transfer = self.plan.transfer_cycles(UPDATE);
        cycles.iter_mut().for_each(|cycles| *cycles += transfer);
        cycles.resize(frames, worst);

        if module[sound].song().is_none() {
            let frames = frames.min(FURTHER_FRAMES);
            caller.play(sound, 1, &[], frames);
            for step in (0..=INPUT_STEPS).filter(|_| !module.inputs.is_empty()) {
                let ranges = module.inputs.iter().map(|input| input.range.clone());
                let inputs = ranges.filter_map(|mut range| range.nth((range.len() - 1) * step / INPUT_STEPS));
                caller.play(sound, (step % 2) as u8, &inputs.collect::<Vec<_>>(), frames);
            }
        }
        Profile { cycles, is_read: caller.is_read }
    }
}
