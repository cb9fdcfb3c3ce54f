//! The facade: the macros, the builder, and diagnostics as text. Errors in macros are in `vcsnd-macros/tests/ui`.
#![cfg(feature = "build")]
#![deny(warnings)]

mod builder;
mod driver;
mod errors;
mod manual;
mod notation;
mod rendering;
mod script;
mod values;
