//! The portable form of a program.
