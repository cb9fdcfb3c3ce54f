//! The vcsnd language: source or stored bytecode in, a checked [`Program`] out.
//!
//! It is apart from `vcsnd-core` so that cargo can compile it beside `vcsnd-rom`, which does not need it.
//!
//! Modules that are hidden from this documentation serve the other vcsnd crates and may change in any release.

mod source;

#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod music;
#[doc(hidden)]
pub mod stored;
#[doc(hidden)]
pub mod syntax;

pub use source::{Location, Sources};

use vcsnd_core::{Diagnostics, Program, Settings};

/// Parses, resolves and checks `sources`. What `settings` states wins over what the source states.
///
/// Budgets are checked by `vcsnd-rom`, which knows what the 6502 code costs.
pub fn compile(sources: &Sources, settings: &Settings) -> Result<Program, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let module = syntax::read(sources, settings, &mut diagnostics);
    check::prove(module, diagnostics)
}
