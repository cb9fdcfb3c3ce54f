//! The calls that a game would make, each with its frame.

use crate::length::{self, Length};
use crate::{Recording, SampleRate};
use vcsnd_core::{Channel, Frame, InputId, Model, Program, SoundId};

/// Something that a game does to its driver. Each is the [`Model`]'s method of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// `vcsnd_play`
    Play(SoundId, Channel),
    /// `vcsnd_play_any`
    PlayAny(SoundId),
    /// A store to `vcsnd_request`.
    Request(SoundId),
    /// `vcsnd_set_NAME`
    SetInput(InputId, u8),
    /// `vcsnd_stop`
    Stop(Channel),
    /// `vcsnd_stop_song`
    StopSong,
    /// `vcsnd_stop_all`
    StopAll,
    /// `vcsnd_pause`
    Pause,
    /// `vcsnd_resume`
    Resume,
    /// `vcsnd_pause_song`
    PauseSong,
    /// `vcsnd_resume_song`
    ResumeSong,
    /// `vcsnd_song_volume`
    SongVolume(u8),
}

impl Action {
    fn apply(self, model: &mut Model<'_>) {
        match self {
            Action::Play(sound, channel) => model.play(sound, channel),
            Action::PlayAny(sound) => model.play_any(sound),
            Action::Request(sound) => model.request(sound),
            Action::SetInput(input, value) => model.set_input(input, value),
            Action::Stop(channel) => model.stop(channel),
            Action::StopSong => model.stop_song(),
            Action::StopAll => model.stop_all(),
            Action::Pause => model.pause(),
            Action::Resume => model.resume(),
            Action::PauseSong => model.pause_song(),
            Action::ResumeSong => model.resume_song(),
            Action::SongVolume(volume) => model.song_volume(volume),
        }
    }
}

/// Which sounds of a program start in which frames, and what else the game does.
///
/// Calls for one frame take effect in the order in which they were added. As with a [`Model`], a sound or an input
/// that the program does not have is a panic.
#[derive(Clone, Debug)]
pub struct Performance<'a> {
    program: &'a Program,
    /// Sorted by frame.
    actions: Vec<(u32, Action)>,
}

impl<'a> Performance<'a> {
    /// Silence, so far.
    pub fn new(program: &'a Program) -> Performance<'a> {
        Performance { program, actions: Vec::new() }
    }

    /// Starts `sound` in `frame`. A song takes both channels.
    pub fn play(&mut self, sound: SoundId, channel: Channel, frame: u32) -> &mut Self {
        self.add(Action::Play(sound, channel), frame)
    }

    /// Gives `input` this value, clamped to its range, from `frame` on.
    pub fn set_input(&mut self, input: InputId, value: u8, frame: u32) -> &mut Self {
        self.add(Action::SetInput(input, value), frame)
    }

    /// Does `action` before the update of `frame`.
    pub fn add(&mut self, action: Action, frame: u32) -> &mut Self {
        let place = self.actions.partition_point(|(other, _)| *other <= frame);
        self.actions.insert(place, (frame, action));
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
        let last_call = self.actions.last().map_or(0, |(frame, _)| *frame);
        let mut update = self.updater();
        let mut model = Model::new(self.program);
        for frame in 0..=last_call {
            update(&mut model, frame);
        }
        let [zero, one] = Channel::BOTH.map(|channel| length::of_script(&model, channel).after(last_call));
        let scripts = zero.with(one);
        // A script may hold the song, which then ends that much later.
        let frames = scripts.frames().unwrap_or(0).max(last_call + 1);
        let (mut song, mut end) = (None, last_call + 1);
        while let Some((sound, played)) = model.song_time() {
            song = Some((sound, end - played));
            if end == frames {
                break;
            }
            update(&mut model, end);
            end += 1;
        }
        let song = song.and_then(|(sound, start)| {
            let sound = &self.program.module()[sound];
            Some(match sound.pace {
                Some(_) => length::rest_of_paced_song(&model, sound.song()?).after(end),
                None => length::of_song(sound.song()?).after(start),
            })
        });
        song.into_iter().fold(scripts, Length::with)
    }

    /// Makes a frame's calls on a model and plays that frame. Frames must come in order.
    fn updater(&self) -> impl FnMut(&mut Model<'_>, u32) -> Frame + use<> {
        let mut actions = self.actions.clone().into_iter().peekable();
        move |model, frame| {
            while let Some((_, action)) = actions.next_if(|(due, _)| *due == frame) {
                action.apply(model);
            }
            model.update()
        }
    }
}
