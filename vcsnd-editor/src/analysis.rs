//! One version of a program, which every feature but completion reads.

use std::cmp::Reverse;
use vcsnd_core::ir::Module;
use vcsnd_core::{Diagnostics, FileId, Program, Settings, Span};
use vcsnd_lang::Sources;
use vcsnd_lang::index::{Index, Lexeme, NameKind};
use vcsnd_lang::lex::Kind;

/// A place between two bytes of a file, where a cursor stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The file.
    pub file: FileId,
    /// The bytes before it.
    pub offset: usize,
}

/// A change to the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What to replace.
    pub span: Span,
    /// What to put there.
    pub text: String,
}

/// All that could be understood of a program, whether or not it has errors.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub(crate) sources: Sources,
    pub(crate) module: Module,
    pub(crate) index: Index,
    diagnostics: Diagnostics,
}

impl Analysis {
    /// Runs every stage of the compiler before its checker.
    pub fn new(sources: Sources) -> Analysis {
        let vcsnd_lang::Analysis { module, index, mut diagnostics } =
            vcsnd_lang::analyze(&sources, &Settings::default());
        diagnostics.retain(|diagnostic| !module.allows(diagnostic));
        Analysis { sources, module, index, diagnostics }
    }

    /// The files that its spans point into.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The errors and warnings that need no proof.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// Runs the checker. The errors, or the program's warnings, include [`diagnostics`](Self::diagnostics).
    pub fn prove(&self) -> Result<Program, Diagnostics> {
        let (module, index, diagnostics) = (self.module.clone(), self.index.clone(), self.diagnostics.clone());
        vcsnd_lang::Analysis { module, index, diagnostics }.prove(&self.sources)
    }

    /// The token that `position` touches. Between two, a word wins, and then the later one.
    pub(crate) fn token_at(&self, position: Position) -> Option<Lexeme> {
        let tokens = self.index.tokens_of(position.file);
        let from_here = &tokens[tokens.partition_point(|token| token.span.bytes().end < position.offset)..];
        let touched = from_here.iter().take_while(|token| token.span.bytes().start <= position.offset);
        touched.max_by_key(|token| token.kind == Kind::Word).copied()
    }
}

/// `sources` after `edits`, which do not overlap.
pub(crate) fn edited(sources: &Sources, edits: &[Edit]) -> Sources {
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_key(|edit| Reverse(edit.span));
    let mut edited = Sources::new();
    for file in sources.files() {
        let mut text = sources.text(file).to_owned();
        for edit in edits.iter().filter(|edit| edit.span.file == file) {
            text.replace_range(edit.span.bytes(), &edit.text);
        }
        edited.add_text(sources.name(file), text);
    }
    edited
}

/// What the manual calls such a name.
pub(crate) fn noun(kind: NameKind) -> &'static str {
    match kind {
        NameKind::Constant => "constant",
        NameKind::Parameter => "parameter",
        NameKind::Label => "label",
        NameKind::Script | NameKind::BareScript => "script",
        NameKind::Song => "song",
        NameKind::Effect => "effect",
        NameKind::Routine => "routine",
        NameKind::Table => "table",
        NameKind::Input => "input",
        NameKind::Published => "published register",
        NameKind::Instrument => "instrument",
        NameKind::Drum => "drum",
        NameKind::Pattern => "pattern",
        NameKind::Envelope => "envelope",
    }
}

/// Whether a game can start it.
pub(crate) fn is_sound(kind: NameKind) -> bool {
    matches!(kind, NameKind::Script | NameKind::BareScript | NameKind::Song | NameKind::Effect)
}

/// Whether it has names and `allow` statements of its own.
pub(crate) fn has_scope(kind: NameKind) -> bool {
    is_sound(kind) || kind == NameKind::Routine
}
