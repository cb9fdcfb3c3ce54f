//! The vcsnd language: source or stored bytecode in, a checked [`Program`] out.
//!
//! It is apart from `vcsnd-core` so that cargo can compile it beside `vcsnd-rom`, which does not need it.
//!
//! Modules that are hidden from this documentation serve the other vcsnd crates and may change in any release.

// The stages are `source`, `lex`, `parse` (which builds an `ast`), `resolve`, `lower` and `check`. Each may use
// those before it, and `limits`, `suggest` and `music`.
mod ast;
mod load;
mod lower;
mod parse;
mod resolve;
mod source;

#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod lex;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod music;
#[doc(hidden)]
pub mod stored;
#[doc(hidden)]
pub mod suggest;

pub use source::{Location, Sources};

use vcsnd_core::ir::Module;
use vcsnd_core::{Diagnostic, Diagnostics, Program, Settings, Span};

/// Parses, resolves and checks `sources`. What `settings` states wins over what the source states.
///
/// Budgets are checked by `vcsnd-rom`, which knows what the 6502 code costs.
pub fn compile(sources: &Sources, settings: &Settings) -> Result<Program, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let module = read(sources, settings, &mut diagnostics);
    check::prove(module, diagnostics)
}

/// Every stage before the checker. After an error the module is still well formed, with the damaged blocks marked.
#[doc(hidden)]
pub fn read(sources: &Sources, settings: &Settings, diagnostics: &mut Diagnostics) -> Module {
    let Ok(tokens) = lex::lex(sources).map_err(|error| diagnostics.push(error)) else {
        return Module::default();
    };
    let bare_names: Vec<String> = sources.files().map(|file| parse::name_of_stem(sources.name(file))).collect();
    let Some(tree) = parse::parse(sources, tokens, &bare_names, diagnostics) else {
        return Module::default();
    };
    let resolved = resolve::resolve(tree, settings, diagnostics);
    let module = lower::lower(resolved, diagnostics);
    if module.sounds.is_empty() && !diagnostics.has_errors() {
        let start = sources.files().next().map(|file| Span::new(file, 0..0));
        let error = Diagnostic::error(start, "the program has no sound");
        diagnostics.push(error.help("write some instructions, a `script NAME { ... }` or a `song NAME { ... }`"));
    }
    module
}
