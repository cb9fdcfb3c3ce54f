//! The bytes of scripts, with their routines and tables.
//!
//! A unit is cut into pages of 256 bytes, counted from its first byte. No instruction crosses into the next page, so
//! an interpreter needs no 16-bit arithmetic, and the bytes are the same wherever they lie.

mod encode;
pub mod format;
mod links;
mod names;
mod opcodes;
mod pages;
mod select;
mod windows;

pub use encode::{Encoded, encode_unit};
pub use format::{Field, Form, Op, Sink};
pub use links::Links;
pub use opcodes::{OPCODES, Row};
pub use pages::Placed;
pub use select::is_continued;
pub use windows::{Window, Windows};
