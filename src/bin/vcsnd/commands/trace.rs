//! `vcsnd trace`

use crate::arguments::Trace;
use crate::failure::Outcome;
use crate::files::Compiled;
use crate::terminal;
use vcsnd_audio::schedule::Loops;
use vcsnd_core::{Registers, Settings};

pub fn run(arguments: &Trace) -> Outcome {
    let compiled = Compiled::load(&arguments.program, Settings::default())?;
    let (schedule, frames) = arguments.cues.schedule(&compiled.program, Loops::Once)?;
    terminal::print(|output| {
        writeln!(output, "frame,audc0,audf0,audv0,audc1,audf1,audv1")?;
        for (number, frame) in schedule.performance.frames(frames).enumerate() {
            write!(output, "{number}")?;
            for Registers { audc, audf, audv } in frame {
                write!(output, ",{audc},{audf},{audv}")?;
            }
            writeln!(output)?;
        }
        Ok(())
    })
}
