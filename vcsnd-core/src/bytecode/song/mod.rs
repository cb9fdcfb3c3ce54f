//! The portable form of a song, which `docs/bytecode.md` specifies.
//!
//! A song is cut into pages of 256 bytes, counted from its first byte, and nothing in it crosses from one into the
//! next. So a player needs no 16-bit arithmetic: it adds a page to the song's address, and indexes from there.
//!
//! A track is a list of phrases, a phrase is a run of codes, a code names an event, and an event names an envelope.

mod encode;
pub mod format;
mod phrases;
mod write;

pub use encode::{Encoded, Section, TooLarge, encode, lay_out};
pub use format::MAX_BYTES;
