//! Plays short scripts at compile time.

use crate::engine::Context;
use vcsnd_core::ir::{ExternId, Module, Pc};
use vcsnd_core::vm::{Exit, ScriptState, Step, Surroundings, Write};
use vcsnd_core::{InputId, Registers};

/// Half a minute. A script that plays for longer is left as code, which waits in far fewer bytes.
const MOST_FRAMES: usize = 1800;
/// Of all the scripts together. A script that works harder than this for so few frames is left as code.
const MOST_STEPS: usize = 50_000;

#[derive(Clone, Debug)]
pub(super) struct Frame {
    /// As they are heard, or `None` in the frame in which the script stops.
    pub registers: Option<Registers>,
    /// None in a frame that only counts down a `WAIT`.
    pub steps: Vec<Step>,
    /// The instruction that ends it.
    pub ender: Pc,
}

/// All that a script plays, up to the frame in which it stops.
pub(super) type Recording = Vec<Frame>;

/// Each stretch of equal frames before the stop, with its length.
pub(super) fn runs(recording: &Recording) -> impl Iterator<Item = (Registers, usize)> {
    let runs = recording.chunk_by(|frame, next| frame.registers == next.registers);
    runs.filter_map(|run| Some((run[0].registers?, run.len())))
}

#[derive(Default)]
struct Recorder {
    registers: Registers,
    /// Set once the script reads or publishes a value, which a recording cannot do.
    is_interactive: bool,
}

impl Surroundings for Recorder {
    fn input(&mut self, _: InputId) -> u8 {
        self.is_interactive = true;
        0
    }

    fn external(&mut self, _: ExternId) -> u8 {
        self.is_interactive = true;
        0
    }

    fn apply(&mut self, write: Write) {
        match write {
            Write::Tia(register, value) => self.registers.write(register, value),
            Write::Output(..) => self.is_interactive = true,
        }
    }
}

/// Returns `None` unless every script is short, always plays the same, and publishes nothing.
pub(super) fn record_all(context: &Context<'_>) -> Option<Vec<Recording>> {
    let module = context.program.module();
    let mut steps_left = MOST_STEPS;
    context.sounds.iter().map(|sound| record(module, module.entry(*sound)?, &mut steps_left)).collect()
}

fn record(module: &Module, entry: Pc, steps_left: &mut usize) -> Option<Recording> {
    let mut state = ScriptState::new(entry);
    let mut recorder = Recorder::default();
    let mut recording = Recording::new();
    let mut steps = Vec::new();
    loop {
        *steps_left = steps_left.checked_sub(1)?;
        let step = state.step(module, &mut recorder).ok().filter(|_| !recorder.is_interactive)?;
        steps.push(step);
        let registers = match step.exit {
            Exit::To(_) => continue,
            Exit::Yield(_) => Some(recorder.registers.audible()),
            Exit::Stop => None,
        };
        let frames = 1 + usize::from(std::mem::take(&mut state.waiting));
        if registers.is_some() && recording.len() + frames > MOST_FRAMES {
            return None;
        }
        recording.extend((0..frames).map(|_| Frame { registers, steps: std::mem::take(&mut steps), ender: step.at }));
        if registers.is_none() {
            return Some(recording);
        }
    }
}
