//! Makes each call on the model and on the 6502.

use crate::program;
use vcsnd_core::{Channel, Frame, Model, Program, SoundId};
use vcsnd_rom::Driver;
use vcsnd_testkit::{Game, audible};

/// The model and one layout, which must give the same frames.
pub struct Both<'a> {
    pub program: &'a Program,
    pub model: Model<'a>,
    pub game: Game,
}

impl Both<'_> {
    fn sound(&self, name: &str) -> SoundId {
        self.program.sound(name).unwrap()
    }

    pub fn play(&mut self, name: &str, channel: Channel) -> &mut Self {
        self.model.play(self.sound(name), channel);
        self.game.play(self.sound(name), channel);
        self
    }

    pub fn play_any(&mut self, name: &str) -> &mut Self {
        self.model.play_any(self.sound(name));
        self.game.play_any(self.sound(name));
        self
    }

    pub fn stop(&mut self, channel: Channel) -> &mut Self {
        self.model.stop(channel);
        self.game.call("vcsnd_stop", None, Some(channel.index() as u8));
        self
    }

    pub fn is_playing(&mut self, name: &str) -> bool {
        let is_playing = self.model.is_playing(self.sound(name));
        let answer = self.game.call("vcsnd_is_playing", Some(self.sound(name).index() as u8), None);
        assert_eq!(answer, (is_playing.into(), !is_playing));
        is_playing
    }

    pub fn frames(&mut self, count: usize) -> Vec<Frame> {
        let frames: Vec<Frame> = (0..count).map(|_| audible(self.game.update())).collect();
        assert_eq!(frames, (0..count).map(|_| audible(self.model.update())).collect::<Vec<_>>());
        frames
    }

    pub fn volumes(&mut self) -> [u8; 2] {
        self.all_volumes(1)[0]
    }

    pub fn all_volumes(&mut self, count: usize) -> Vec<[u8; 2]> {
        self.frames(count).iter().map(|frame| frame.map(|channel| channel.audv)).collect()
    }
}

pub fn in_every_layout(source: &str, test: impl Fn(&mut Both<'_>)) {
    let program = program(source);
    let drivers = Driver::every_layout(&program);
    assert!(!drivers.is_empty());
    for (seed, driver) in (0..).zip(&drivers) {
        test(&mut Both { program: &program, model: Model::new(&program), game: Game::new(driver, seed) });
    }
}
