mod circuit;
mod performance;
mod spectrum;
mod wav;

use vcsnd_audio::SampleRate;
use vcsnd_core::{Frame, Registers};

/// One channel that holds a note.
fn note(audc: u8, audf: u8, audv: u8, frames: usize) -> impl ExactSizeIterator<Item = Frame> {
    std::iter::repeat_n([Registers { audc, audf, audv }, Registers::default()], frames)
}

fn rate(hertz: u32) -> SampleRate {
    SampleRate::new(hertz).unwrap()
}
