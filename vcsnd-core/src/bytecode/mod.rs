//! The portable form of a program.

pub mod song;
