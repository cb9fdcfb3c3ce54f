//! The vcsnd language: source in, a checked [`Program`] out, and a [`Model`] that plays it a frame at a time.
//!
//! The model is the meaning of a program. A 6502 back end is right when its trace is the same as the model's.
//!
//! Modules that are hidden from this documentation serve the other vcsnd crates and may change in any release.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

mod compile;
mod diagnostic;
mod settings;
mod source;
mod units;

#[doc(hidden)]
pub mod bytecode;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod lean;
#[doc(hidden)]
pub mod music;
#[doc(hidden)]
pub mod syntax;
#[doc(hidden)]
pub mod vm;

pub use compile::{Program, compile};
#[doc(hidden)]
pub use diagnostic::Lint;
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use settings::{Backend, Call, CartridgeSize, Optimize, Settings, Tv};
#[doc(hidden)]
pub use source::{FileId, Span};
pub use source::{Location, Sources};
pub use units::{Channel, Cycles, InputId, OutputId, SoundId};
pub use vm::{Frame, Model, Registers};
