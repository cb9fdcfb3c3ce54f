//! From `--play`, `--set` and `--frames` to a performance of a known length.

use crate::arguments::Cues;
use crate::failure::{Failure, Outcome};
use crate::terminal;
use vcsnd_audio::{Length, Performance};
use vcsnd_core::{Channel, InputId, Program, SoundId, Tv};
use vcsnd_lang::suggest::did_you_mean;

/// How much is played of a sound that neither ends nor repeats.
const ENDLESS_SECONDS: f64 = 60.0;
const AUDIBLE_SECONDS: f64 = 2.0;
const MAX_LISTED_NAMES: usize = 12;

/// How long a sound that loops is played.
#[derive(Clone, Copy)]
pub enum Loops {
    Once,
    /// Once, or for two seconds if that is longer: an engine's loop may be a single frame.
    Audibly,
}

pub struct Schedule<'a> {
    pub performance: Performance<'a>,
    pub frames: u32,
    /// The names of the sounds that start.
    pub sounds: Vec<&'a str>,
}

impl<'a> Schedule<'a> {
    pub fn new(program: &'a Program, cues: &Cues, loops: Loops) -> Outcome<Schedule<'a>> {
        let mut performance = Performance::new(program);
        let mut sounds = Vec::new();
        if cues.plays.is_empty() {
            let (first, name) = find_sound(program, "0")?;
            performance.play(first, Channel::Zero, 0);
            sounds.push(name);
        }
        for play in &cues.plays {
            let (sound, name) = find_sound(program, &play.sound)?;
            performance.play(sound, play.channel, play.frame);
            if !sounds.contains(&name) {
                sounds.push(name);
            }
        }
        for set in &cues.sets {
            performance.set_input(find_input(program, &set.input)?, set.value, set.frame);
        }

        let frames = cues.frames.unwrap_or_else(|| {
            let length = performance.length();
            if length == Length::Endless {
                terminal::warn(
                    "this neither ends nor repeats within an hour, so it stops after a minute",
                    "give a length with --frames",
                );
            }
            let last_start = cues.plays.iter().map(|play| play.frame).max();
            loops.frames(length, last_start.unwrap_or(0), program.tv())
        });
        Ok(Schedule { performance, frames, sounds })
    }
}

impl Loops {
    /// How many frames to play of sounds whose last one starts in the frame `start`.
    pub fn frames(self, length: Length, start: u32, tv: Tv) -> u32 {
        let after = |seconds: f64| start + (seconds * tv.frame_rate()).round() as u32;
        match (self, length) {
            (Loops::Audibly, Length::Loops(frames)) => frames.max(after(AUDIBLE_SECONDS)),
            _ => length.frames().unwrap_or(after(ENDLESS_SECONDS)),
        }
    }
}

fn find_input(program: &Program, wanted: &str) -> Outcome<InputId> {
    let names = program.module().inputs.iter().map(|input| &*input.name);
    program.input(wanted).ok_or_else(|| unknown("input", wanted, names))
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
