//! What a vcsnd program sounds like.
//!
//! A [`Performance`] says which sounds start when, and gives the registers of each frame. A [`Recording`] feeds those
//! to a model of the TIA's audio circuit and gives 16-bit samples, as they are needed.
//!
//! ```
//! use vcsnd_audio::{Length, Performance, SampleRate};
//! use vcsnd_core::{Channel, Settings};
//! use vcsnd_lang::{Sources, compile};
//!
//! let mut sources = Sources::new();
//! sources.add_text("beep.vcsnd", "MOVI AUDC, 4  MOVI AUDF, 17  MOVI AUDV, 8  WAIT 30");
//! let program = compile(&sources, &Settings::default())?;
//!
//! let mut performance = Performance::new(&program);
//! performance.play(program.sound("beep").unwrap(), Channel::Zero, 0);
//! assert_eq!(performance.length(), Length::Ends(31));
//!
//! let samples: Vec<i16> = performance.record(31, SampleRate::default()).collect();
//! assert!(samples.iter().any(|sample| *sample > 4000));
//! # Ok::<(), vcsnd_core::Diagnostics>(())
//! ```
#![deny(missing_docs)]

mod circuit;
mod length;
mod performance;
mod recording;
mod resampler;
mod sample_rate;
#[doc(hidden)]
pub mod schedule;

pub use length::Length;
pub use performance::{Action, Performance};
pub use recording::Recording;
pub use sample_rate::SampleRate;
