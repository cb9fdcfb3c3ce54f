//! The vcsnd language: source or stored bytecode in, a checked [`Program`] out.
//!
//! It is apart from `vcsnd-core` so that cargo can compile it beside `vcsnd-rom`, which does not need it.
//!
//! Modules that are hidden from this documentation serve the other vcsnd crates and may change in any release.

#![deny(missing_docs)]

// The stages are `source`, `lex`, `parse` (which builds an `ast` and an `index`), `resolve`, `lower` and `check`.
// Each may use those before it, and `limits`, `suggest` and `music`.
mod ast;
mod load;
mod lower;
mod parse;
mod resolve;
mod source;

#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod index;
#[doc(hidden)]
pub mod lex;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod link;
#[doc(hidden)]
pub mod music;
#[doc(hidden)]
pub mod parsed;
#[doc(hidden)]
pub mod stored;
#[doc(hidden)]
pub mod suggest;

pub use source::{Location, Sources};

use index::Index;
use parsed::Parsed;
use vcsnd_core::ir::Module;
use vcsnd_core::{Diagnostic, Diagnostics, Origin, Program, Settings, Span};

/// Parses, resolves and checks `sources`. What `settings` states wins over what the source states.
///
/// Budgets are checked by `vcsnd-rom`, which knows what the 6502 code costs.
pub fn compile(sources: &Sources, settings: &Settings) -> Result<Program, Diagnostics> {
    analyze(sources, settings).prove(sources)
}

/// All that could be understood of a program, whether or not it has errors.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// After an error it is still well formed: damaged blocks are marked, and damaged songs are left out.
    pub module: Module,
    pub index: Index,
    pub diagnostics: Diagnostics,
}

#[doc(hidden)]
impl Analysis {
    /// Runs the checker. The result keeps a copy of `sources`, which are those that were analysed.
    pub fn prove(self, sources: &Sources) -> Result<Program, Diagnostics> {
        let origin = Origin::new(Parsed { sources: sources.clone(), index: self.index });
        let proved = check::prove(self.module, self.diagnostics);
        proved.map(|program| program.within(&origin)).map_err(|errors| errors.within(&origin))
    }
}

/// Runs every stage before the checker.
#[doc(hidden)]
pub fn analyze(sources: &Sources, settings: &Settings) -> Analysis {
    let tokens = match lex::lex(sources) {
        Ok(tokens) => tokens,
        Err(error) => return Analysis { diagnostics: error.into(), ..Analysis::default() },
    };
    let (bare_names, mut diagnostics) = (parse::bare_names(sources), Diagnostics::default());
    let (tree, mut index) = parse::parse(sources, tokens, &bare_names, &mut diagnostics);
    let resolved = tree.map(|tree| resolve::resolve(tree, settings, &mut index, &mut diagnostics));
    let module = lower::lower(resolved.unwrap_or_default(), &mut diagnostics);
    if module.sounds.is_empty() && !diagnostics.has_errors() {
        let start = sources.files().next().and_then(|file| sources.nth_line(file, 0)).map(Span::before);
        let error = Diagnostic::error(start, "the program has no sound");
        diagnostics.push(error.help("write some instructions, a `script NAME { ... }` or a `song NAME { ... }`"));
    }
    Analysis { module, index, diagnostics }
}

/// The module of [`analyze`], with its diagnostics added to `diagnostics`.
#[doc(hidden)]
pub fn read(sources: &Sources, settings: &Settings, diagnostics: &mut Diagnostics) -> Module {
    let analysis = analyze(sources, settings);
    diagnostics.append(analysis.diagnostics);
    analysis.module
}

/// The index of [`analyze`] without the values of constants. It takes only the parser.
#[doc(hidden)]
pub fn index(sources: &Sources) -> Index {
    let tokens = lex::lex(sources).unwrap_or_default();
    parse::parse(sources, tokens, &parse::bare_names(sources), &mut Diagnostics::default()).1
}
