//! The VM model: what a program means, a frame at a time.

mod model;
mod music;
mod script;
mod song;

pub use crate::ir::{Exit, Frame, Registers, Step};
pub use model::Model;
pub use script::{Fault, ScriptState, Surroundings, Write};
pub use song::SongState;
