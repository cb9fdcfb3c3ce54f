//! A performance put together from names, and how much of it to play.

use crate::{Length, Performance};
use vcsnd_core::{Channel, Program, Tv};

/// How much is played of a sound that neither ends nor repeats.
const ENDLESS_SECONDS: f64 = 60.0;
const AUDIBLE_SECONDS: f64 = 2.0;

/// How long a sound that loops is played.
#[derive(Clone, Copy, Debug)]
pub enum Loops {
    Once,
    /// Once, or for two seconds if that is longer: an engine's loop may be a single frame.
    Audibly,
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

/// Starts a sound, which is given by its name or its number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Play {
    pub sound: String,
    pub channel: Channel,
    pub frame: u32,
}

/// Sets an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Set {
    pub input: String,
    pub value: u8,
    pub frame: u32,
}

/// A name that the program does not have.
#[derive(Clone, Debug)]
pub struct Unknown<'a> {
    /// "sound" or "input".
    pub kind: &'static str,
    pub name: String,
    /// The program's names of that kind.
    pub known: Vec<&'a str>,
}

#[derive(Clone, Debug)]
pub struct Schedule<'a> {
    pub performance: Performance<'a>,
    /// The names of the sounds that start.
    pub sounds: Vec<&'a str>,
    /// The frame in which the last of them starts.
    pub last_start: u32,
}

impl<'a> Schedule<'a> {
    /// With no `plays`, sound 0 starts at once on channel 0.
    pub fn new(program: &'a Program, plays: &[Play], sets: &[Set]) -> Result<Schedule<'a>, Unknown<'a>> {
        let first = [Play { sound: "0".to_owned(), channel: Channel::Zero, frame: 0 }];
        let mut schedule = Schedule { performance: Performance::new(program), sounds: Vec::new(), last_start: 0 };
        for Play { sound, channel, frame } in if plays.is_empty() { &first } else { plays } {
            let named = program.sounds().find(|(_, name)| name == sound);
            let (sound, name) = named.or_else(|| program.sounds().nth(sound.parse().ok()?)).ok_or_else(|| Unknown {
                kind: "sound",
                name: sound.clone(),
                known: program.sounds().map(|(_, name)| name).collect(),
            })?;
            schedule.performance.play(sound, *channel, *frame);
            schedule.last_start = schedule.last_start.max(*frame);
            if !schedule.sounds.contains(&name) {
                schedule.sounds.push(name);
            }
        }
        for Set { input, value, frame } in sets {
            let input = program.input(input).ok_or_else(|| Unknown {
                kind: "input",
                name: input.clone(),
                known: program.module().inputs.iter().map(|input| &*input.name).collect(),
            })?;
            schedule.performance.set_input(input, *value, *frame);
        }
        Ok(schedule)
    }
}
