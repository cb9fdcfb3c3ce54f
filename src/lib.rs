//! Atari 2600 sound and music with a proven cycle bound.
#![no_std]
#![warn(missing_docs)]

#[cfg(feature = "build")]
extern crate std;

#[cfg(feature = "build")]
mod render;

#[cfg(feature = "build")]
pub use render::render_diagnostics;
#[cfg(feature = "audio")]
pub use vcsnd_audio::{Length, Performance, Recording, SampleRate};
#[cfg(feature = "build")]
pub use vcsnd_core::{
    Backend, Call, CartridgeSize, Channel, Cycles, Diagnostic, Diagnostics, Frame, InputId, Model,
    Optimize, OutputId, Program, Registers, Settings, Severity, SoundId, Sources, Tv, compile,
};
