//! From `--play`, `--set`, `--call` and `--frames` to a schedule and its length, with the messages that those may call for.

use crate::arguments::Cues;
use crate::failure::{Failure, Outcome};
use crate::terminal;
use vcsnd_audio::Length;
use vcsnd_audio::schedule::{Loops, Schedule, Unknown};
use vcsnd_core::Program;
use vcsnd_lang::suggest::did_you_mean;

const MAX_LISTED_NAMES: usize = 12;

impl Cues {
    /// What to play, and for how many frames.
    pub fn schedule<'a>(&self, program: &'a Program, loops: Loops) -> Outcome<(Schedule<'a>, u32)> {
        let schedule = Schedule::new(program, &self.plays, &self.sets, &self.others).map_err(wrong_name)?;
        let frames = self.frames.unwrap_or_else(|| {
            let length = schedule.performance.length();
            if length == Length::Endless {
                terminal::warn(
                    "this neither ends nor repeats within an hour, so it stops after a minute",
                    "give a length with --frames",
                );
            }
            loops.frames(length, schedule.last_start, program.tv())
        });
        Ok((schedule, frames))
    }
}

fn wrong_name(Unknown { kind, name, known }: Unknown<'_>) -> Failure {
    let failure = Failure::wrong_call(format!("the program has no {kind} `{name}`"));
    if let Some(suggestion) = did_you_mean(&name, known.iter().copied()) {
        return failure.help(suggestion);
    }
    let (listed, rest) = known.split_at(known.len().min(MAX_LISTED_NAMES));
    failure.note(match (listed.join(", "), rest.len()) {
        (list, _) if list.is_empty() => format!("it declares no {kind}s"),
        (list, 0) => format!("its {kind}s are {list}"),
        (list, more) => format!("its {kind}s are {list} and {more} more"),
    })
}
