//! `vcsnd render`

use crate::arguments::Render;
use crate::failure::Outcome;
use crate::files::{Compiled, Output};
use vcsnd_audio::Recording;
use vcsnd_audio::schedule::Loops;
use vcsnd_core::Settings;

pub fn run(arguments: &Render) -> Outcome {
    let output = Output::new(&arguments.output, &arguments.program.files)?;
    let compiled = Compiled::load(&arguments.program, Settings::default())?;
    let (schedule, frames) = arguments.cues.schedule(&compiled.program, Loops::Once)?;
    let (frames, tv) = (schedule.performance.frames(frames), compiled.program.tv());
    let recording = if arguments.raw { Recording::raw(frames, tv) } else { Recording::new(frames, tv, arguments.rate) };
    output.write(|file| recording.write_wav(file))
}
