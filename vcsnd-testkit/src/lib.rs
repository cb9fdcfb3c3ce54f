//! An emulated console and random programs, for the tests of vcsnd.

pub mod random;
