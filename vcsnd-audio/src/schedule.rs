//! A performance put together from names, and how much of it to play.

use crate::{Action, Length, Performance};
use vcsnd_core::{Channel, Program, SoundId, Tv};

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

/// Any other call.
#[derive(Clone, Debug)]
pub enum Other {
    Plain(Action),
    /// One that starts the sound of this name or number.
    Start(fn(SoundId) -> Action, String),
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
    /// `others` come with their frames. If nothing starts a sound, sound 0 starts at once on channel 0.
    pub fn new(
        program: &'a Program,
        plays: &[Play],
        sets: &[Set],
        others: &[(Other, u32)],
    ) -> Result<Schedule<'a>, Unknown<'a>> {
        let first = [Play { sound: "0".to_owned(), channel: Channel::Zero, frame: 0 }];
        let has_start = !plays.is_empty() || others.iter().any(|(other, _)| matches!(other, Other::Start(..)));
        let mut schedule = Schedule { performance: Performance::new(program), sounds: Vec::new(), last_start: 0 };
        for Play { sound, channel, frame } in if has_start { plays } else { &first } {
            let sound = schedule.note_start(program, sound, *frame)?;
            schedule.performance.play(sound, *channel, *frame);
        }
        for (other, frame) in others {
            let action = match other {
                Other::Plain(action) => *action,
                Other::Start(start, sound) => start(schedule.note_start(program, sound, *frame)?),
            };
            schedule.performance.add(action, *frame);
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

    /// Finds a sound by its name or its number.
    fn note_start(&mut self, program: &'a Program, wanted: &str, frame: u32) -> Result<SoundId, Unknown<'a>> {
        let named = program.sounds().find(|(_, name)| *name == wanted);
        let (sound, name) = named.or_else(|| program.sounds().nth(wanted.parse().ok()?)).ok_or_else(|| Unknown {
            kind: "sound",
            name: wanted.to_owned(),
            known: program.sounds().map(|(_, name)| name).collect(),
        })?;
        self.last_start = self.last_start.max(frame);
        if !self.sounds.contains(&name) {
            self.sounds.push(name);
        }
        Ok(sound)
    }
}
