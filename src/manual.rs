//! Runs the Rust examples of the manual as doctests. A test fails if a page that has one is missing here.

#[doc = include_str!("../docs/rust.md")]
struct Rust;

#[doc = include_str!("../README.md")]
struct Readme;
