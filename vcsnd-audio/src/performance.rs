//! The calls that a game would make, each with its frame.

use crate::length::{self, Length};
use crate::{Recording, SampleRate};
use vcsnd_core::{Channel, Frame, InputId, Model, Program, SoundId};

#[derive(Clone, Copy, Debug)]
enum Cue {
    Play(SoundId, Channel),
    Set(InputId, u8),
}

/// Which sounds of a program start in which frames.
///
/// Calls for one frame take effect in the order in which they were added. As with a [`Model`], a sound or an input
/// that the program does not have is a panic.
#[derive(Clone, Debug)]
pub struct Performance<'a> {
    program: &'a Program,
    /// Sorted by frame.
    cues: Vec<(u32, Cue)>,
}

impl<'a> Performance<'a> {
    /// Silence, so far.
    pub fn new(program: &'a Program) -> Performance<'a> {
        Performance { program, cues: Vec::new() }
    }

    /// Starts `sound` in `frame`. A song takes both channels.
    pub fn play(&mut self, sound: SoundId, channel: Channel, frame: u32) -> &mut Self {
        self.add(frame, Cue::Play(sound, channel))
    }

    /// Gives `input` this value, clamped to its range, from `frame` on.
    pub fn set_input(&mut self, input: InputId, value: u8, frame: u32) -> &mut Self {
        self.add(frame, Cue::Set(input, value))
    }

    fn add(&mut self, frame: u32, cue: Cue) -> &mut Self {
        let place = self.cues.partition_point(|(other, _)| *other <= frame);
        self.cues.insert(place, (frame, cue));
        self
    }

    /// The registers at the end of each of the first `count` frames.
    pub fn frames(&self, count: u32) -> impl ExactSizeIterator<Item = Frame> + use<'a> {
        let mut update = self.updater();
        let mut model = Model::new(self.program);
        (0..count).map(move |frame| update(&mut model, frame))
    }

    /// The sound of the first `frames` frames, on the program's TV standard.
    pub fn record(&self, frames: u32, rate: SampleRate) -> Recording<impl ExactSizeIterator<Item = Frame> + use<'a>> {
        Recording::new(self.frames(frames), self.program.tv(), rate)
    }

    /// How long it takes until every call is made, and every sound has ended or been once through its loop.
    pub fn length(&self) -> Length {
        let last_call = self.cues.last().map_or(0, |(frame, _)| *frame);
        let mut update = self.updater();
        let mut model = Model::new(self.program);
        for frame in 0..=last_call {
            update(&mut model, frame);
        }
        let scripts = Channel::BOTH.map(|channel| length::of_script(&model, channel).after(last_call));
        let song = self.cues.iter().rev().find_map(|(frame, cue)| match cue {
            Cue::Play(sound, _) => Some(length::of_song(self.program.module()[*sound].song()?).after(*frame)),
            Cue::Set(..) => None,
        });
        song.into_iter().fold(scripts[0].with(scripts[1]), Length::with)
    }

    /// Makes a frame's calls on a model and plays that frame. Frames must come in order.
    fn updater(&self) -> impl FnMut(&mut Model<'_>, u32) -> Frame + use<> {
        let mut cues = self.cues.clone().into_iter().peekable();
        move |model, frame| {
            while let Some((_, cue)) = cues.next_if(|(due, _)| *due == frame) {
                match cue {
                    Cue::Play(sound, channel) => model.play(sound, channel),
                    Cue::Set(input, value) => model.set_input(input, value),
                }
            }
            model.update()
        }
    }
}
