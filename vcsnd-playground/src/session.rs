//! Sound that is made while it is heard, so that effects and inputs can change it.

use crate::document::compile;
use std::cell::RefCell;
use std::rc::Rc;
use vcsnd_audio::{Recording, SampleRate};
use vcsnd_core::{Channel, Frame, Model, Program};

struct Console<'a> {
    /// The recording updates it as it needs frames, and the page makes calls on it in between.
    model: Rc<RefCell<Model<'a>>>,
    recording: Recording<Box<dyn ExactSizeIterator<Item = Frame> + 'a>>,
}

self_cell::self_cell! {
    struct Running {
        owner: Program,
        #[not_covariant]
        dependent: Console,
    }
}

/// A program on the model, heard as `vcsnd render` would give it at 48 kHz. Names that it lacks are ignored.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub struct Session(Running);

#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
impl Session {
    /// Silence, so far.
    pub fn new(name: &str, text: &str) -> Result<Session, String> {
        Ok(Session(Running::new(compile(name, text)?, |program| {
            let model = Rc::new(RefCell::new(Model::new(program)));
            let updated = Rc::clone(&model);
            let frames = (0..u32::MAX).map(move |_| updated.borrow_mut().update());
            Console { model, recording: Recording::new(Box::new(frames), program.tv(), SampleRate::default()) }
        })))
    }

    fn call(&self, call: impl FnOnce(&Program, &mut Model<'_>) -> Option<()>) {
        self.0.with_dependent(|program, console| call(program, &mut console.model.borrow_mut()));
    }

    /// Starts a sound on channel 0, and leaves out its frames before `from`.
    pub fn play(&self, sound: &str, from: u32) {
        self.call(|program, model| {
            model.play(program.sound(sound)?, Channel::Zero);
            (0..from).for_each(|_| _ = model.update());
            Some(())
        });
    }

    /// Starts a sound over whatever is playing, as `vcsnd_play_any` does.
    pub fn fire(&self, sound: &str) {
        self.call(|program, model| program.sound(sound).map(|sound| model.play_any(sound)));
    }

    /// Sets an input, from the next frame on.
    pub fn set_input(&self, input: &str, value: u8) {
        self.call(|program, model| program.input(input).map(|input| model.set_input(input, value)));
    }

    /// Whether every sound has ended.
    pub fn is_idle(&self) -> bool {
        self.0.with_dependent(|_, console| console.model.borrow().is_idle())
    }

    /// The next samples.
    pub fn samples(&mut self, count: usize) -> Vec<i16> {
        self.0.with_dependent_mut(|_, console| console.recording.by_ref().take(count).collect())
    }
}
