//! Errors and warnings, as values with a place and a suggested fix.

use crate::Span;
use std::fmt;

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The program is refused.
    Error,
    /// The program builds, but may not be what its author meant.
    Warning,
}

/// A kind of warning, which `allow NAME` silences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lint {
    Unreachable,
    Inaudible,
    UnusedValue,
    LeadingZero,
    OutOfTune,
    PitchLimit,
    UnevenChannels,
    Misdetected,
}

impl Lint {
    pub const NAMES: &[(Lint, &str)] = &[
        (Lint::Unreachable, "unreachable"),
        (Lint::Inaudible, "inaudible"),
        (Lint::UnusedValue, "unused_value"),
        (Lint::LeadingZero, "leading_zero"),
        (Lint::OutOfTune, "out_of_tune"),
        (Lint::PitchLimit, "pitch_limit"),
        (Lint::UnevenChannels, "uneven_channels"),
        (Lint::Misdetected, "misdetected"),
    ];

    pub fn name(self) -> &'static str {
        Lint::NAMES
            .iter()
            .find(|(lint, _)| *lint == self)
            .map_or("", |(_, name)| name)
    }
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the build.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Facts that explain it.
    pub notes: Vec<String>,
    /// How to fix it.
    pub help: Option<String>,
    #[doc(hidden)]
    pub lint: Option<Lint>,
    /// `None` if it concerns the whole program.
    #[doc(hidden)]
    pub span: Option<Span>,
    /// Other places that take part, each with what it does.
    #[doc(hidden)]
    pub related: Vec<(Span, String)>,
}

#[doc(hidden)]
impl Diagnostic {
    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            notes: Vec::new(),
            help: None,
            lint: None,
            span: span.into(),
            related: Vec::new(),
        }
    }

    pub fn warning(
        lint: Lint,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            lint: Some(lint),
            ..Diagnostic::error(span, message)
        }
    }

    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    pub fn related(mut self, span: Span, role: impl Into<String>) -> Diagnostic {
        self.related.push((span, role.into()));
        self
    }
}

/// Every error and warning of one compilation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Each diagnostic in turn.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }

    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of them is an error.
    pub fn has_errors(&self) -> bool {
        self.iter()
            .any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    #[doc(hidden)]
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    #[doc(hidden)]
    pub fn append(&mut self, more: Diagnostics) {
        self.0.extend(more.0);
    }

    #[doc(hidden)]
    pub fn retain(&mut self, keep: impl FnMut(&Diagnostic) -> bool) {
        self.0.retain(keep);
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Diagnostics {
        Diagnostics(vec![diagnostic])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter()
            .try_for_each(|diagnostic| writeln!(formatter, "{}", diagnostic.message))
    }
}

impl std::error::Error for Diagnostics {}
