//! From `--play`, `--set` and `--frames` to a performance of a known length.

use crate::arguments::{Cues, Play, Set};
use crate::failure::{Failure, Outcome};
use crate::terminal;
use vcsnd_audio::Performance;
use vcsnd_core::syntax::did_you_mean;
use vcsnd_core::{Channel, Program, SoundId};

/// How much is played of a sound that neither ends nor repeats.
const ENDLESS_SECONDS: f64 = 60.0;
const MAX_LISTED_NAMES: usize = 12;

pub struct Schedule<'a> {
    pub performance: Performance<'a>,
    pub frames: u32,
    /// The names of the sounds that start.
    pub sounds: Vec<&'a str>,
}

impl<'a> Schedule<'a> {
    pub fn new(program: &'a Program, cues: &Cues) -> Outcome<Schedule<'a>> {
        let mut performance = Performance::new(program);
        let mut sounds = Vec::new();
        if cues.plays.is_empty() {
            let (first, name) = find_sound(program, "0")?;
            performance.play(first, Channel::Zero, 0);
            sounds.push(name);
        }
        for Play {
            sound,
            channel,
            frame,
        } in &cues.plays
        {
            let (sound, name) = find_sound(program, sound)?;
            performance.play(sound, *channel, *frame);
            if !sounds.contains(&name) {
                sounds.push(name);
            }
        }
        for Set {
            input,
            value,
            frame,
        } in &cues.sets
        {
            let inputs = program
                .module()
                .inputs
                .iter()
                .map(|input| input.name.as_str());
            let input = program
                .input(input)
                .ok_or_else(|| unknown("input", input, inputs))?;
            performance.set_input(input, *value, *frame);
        }

        let frames = cues.frames.or_else(|| performance.length().frames());
        let frames = frames.unwrap_or_else(|| {
            terminal::warn(
                format!("this neither ends nor repeats within an hour, so it stops after {ENDLESS_SECONDS} seconds"),
                "give a length with --frames",
            );
            let last_start = cues.plays.iter().map(|play| play.frame).max();
            last_start.unwrap_or(0) + endless_frames(program)
        });
        Ok(Schedule {
            performance,
            frames,
            sounds,
        })
    }
}

pub fn endless_frames(program: &Program) -> u32 {
    (ENDLESS_SECONDS * program.tv().frame_rate()).round() as u32
}

fn find_sound<'a>(program: &'a Program, wanted: &str) -> Outcome<(SoundId, &'a str)> {
    let named = program.sounds().find(|(_, name)| *name == wanted);
    named
        .or_else(|| program.sounds().nth(wanted.parse().ok()?))
        .ok_or_else(|| unknown("sound", wanted, program.sounds().map(|(_, name)| name)))
}

fn unknown<'a>(kind: &str, wanted: &str, names: impl Iterator<Item = &'a str>) -> Failure {
    let names: Vec<&str> = names.collect();
    let failure = Failure::wrong_call(format!("the program has no {kind} `{wanted}`"));
    if let Some(suggestion) = did_you_mean(wanted, names.iter().copied()) {
        return failure.help(suggestion);
    }
    let (listed, rest) = names.split_at(names.len().min(MAX_LISTED_NAMES));
    failure.note(match (listed.join(", "), rest.len()) {
        (list, _) if list.is_empty() => format!("it declares no {kind}s"),
        (list, 0) => format!("its {kind}s are {list}"),
        (list, more) => format!("its {kind}s are {list} and {more} more"),
    })
}
