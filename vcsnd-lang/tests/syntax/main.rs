//! What a file in `tests/cases` cannot show: encodings, limits, Rust tokens, the printer, and random damage.

mod files;
mod fixes;
mod fuzz;
mod index;
mod limits;
mod printing;
mod settings;
mod tokens;

use vcsnd_core::ir::{Instr, Module};
use vcsnd_core::{Diagnostics, Settings};
use vcsnd_lang::Sources;

fn sources(text: &str) -> Sources {
    let mut sources = Sources::new();
    sources.add_text("test.vcsnd", text);
    sources
}

/// Parses and resolves, without the checker.
fn read(sources: &Sources) -> (Module, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    let module = vcsnd_lang::read(sources, &Settings::default(), &mut diagnostics);
    (module, diagnostics)
}

#[track_caller]
fn module(sources: &Sources) -> Module {
    let (module, diagnostics) = read(sources);
    assert!(diagnostics.is_empty(), "{diagnostics}");
    module
}

#[track_caller]
fn code(sources: &Sources) -> Vec<Instr> {
    module(sources).code.into_iter().map(|op| op.instr).collect()
}

/// Asserts that there is one error, and that it says `message`.
#[track_caller]
fn assert_refused(sources: &Sources, message: &str) {
    let (_, diagnostics) = read(sources);
    assert_eq!(diagnostics.error_count(), 1, "{diagnostics}");
    assert!(diagnostics.to_string().contains(message), "{diagnostics}");
}
