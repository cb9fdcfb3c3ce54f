//! An emulated console and random programs, for the tests of vcsnd.
//!
//! The CPU is the `mos6502` crate, so that what runs the drivers shares no code with what builds and times them.

#![deny(missing_docs)]

mod agreement;
mod console;
mod cpu;
mod game;
pub mod random;
pub mod soak;

pub use agreement::{agrees_with_model, cartridge_agrees_with_model, driver_agrees_with_model, every_layout_agrees};
pub use console::{Console, Joystick, TvFrame};
pub use game::Game;

use vcsnd_core::{Backend, Frame, Optimize, Program, Registers, Settings};
use vcsnd_lang::Sources;

/// Compiles one source, which must be right.
#[track_caller]
pub fn compile(text: &str, settings: &Settings) -> Program {
    let mut sources = Sources::new();
    sources.add_text("test.vcsnd", text);
    vcsnd_lang::compile(&sources, settings).unwrap_or_else(|errors| panic!("{errors}in:\n{text}"))
}

/// The default settings, but for these two.
pub fn settings(backend: Backend, optimize: Optimize) -> Settings {
    let mut settings = Settings::default();
    settings.backend = Some(backend);
    settings.optimize = Some(optimize);
    settings
}

/// What two traces must agree on.
pub fn audible(frame: Frame) -> Frame {
    frame.map(Registers::audible)
}
