//! Errors and warnings about one song, each given once however often its notes are played.

use crate::resolve::music::piece::Piece;
use std::collections::HashSet;
use vcsnd_core::{Diagnostic, Diagnostics, Lint, Severity, Span};

/// Steps of work on all the songs of a program. A song of five minutes takes about 30,000.
const MAX_EFFORT: u64 = 5_000_000;

/// Of one kind, in one song.
pub const MAX_WARNINGS: usize = 5;

#[derive(Default)]
pub struct Effort(u64);

impl Effort {
    /// `None` once the program's music has taken too much work.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.0 += steps as u64;
        (self.0 <= MAX_EFFORT).then_some(())
    }
}

/// Where a note is written.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub span: Span,
    /// The item of the channel that leads to it: itself, a group, or the name of a pattern.
    pub site: Span,
    /// The cents by which its patterns and groups transpose it.
    pub shift: i32,
}

impl Origin {
    pub fn at(span: Span) -> Origin {
        Origin { span, site: span, shift: 0 }
    }
}

pub struct Report<'r> {
    piece: &'r Piece,
    effort: &'r mut Effort,
    diagnostics: &'r mut Diagnostics,
    places: HashSet<(Option<Span>, Option<Lint>)>,
    warned: Vec<Lint>,
    has_failed: bool,
}

impl<'r> Report<'r> {
    pub fn new(piece: &'r Piece, effort: &'r mut Effort, diagnostics: &'r mut Diagnostics) -> Self {
        Report { piece, effort, diagnostics, places: HashSet::new(), warned: Vec::new(), has_failed: false }
    }

    /// The song's name in the source.
    pub fn song(&self) -> Span {
        self.piece.name.span
    }

    pub fn is_sound(&self) -> bool {
        !self.has_failed
    }

    /// For a fault that has been reported already.
    pub fn fail(&mut self) {
        self.has_failed = true;
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.has_failed |= diagnostic.severity == Severity::Error;
        if self.places.insert((diagnostic.span, diagnostic.lint)) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn stop<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.push(error);
        None
    }

    /// Reports what `describe` says of a note, given the place to point at. That place is always in the song, even
    /// for a note of a shared pattern, so that the song's `allow` covers it.
    pub fn warn(&mut self, origin: Origin, lint: Lint, describe: impl FnOnce(Span) -> Diagnostic) {
        let given = self.warned.iter().filter(|given| **given == lint).count();
        if given >= MAX_WARNINGS || !self.places.insert((Some(origin.span), Some(lint))) {
            return;
        }
        self.warned.push(lint);
        self.diagnostics.push(match self.piece.span.contains(origin.span) {
            true => describe(origin.span),
            false => describe(origin.site).related(origin.span, "the note is here"),
        });
    }

    /// `None` once the program's songs have taken too much work.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        let was_within = self.effort.0 <= MAX_EFFORT;
        if self.effort.spend(steps).is_some() {
            return Some(());
        }
        self.fail();
        if was_within {
            let message = format!("`{}` is too long to write out", self.piece.name.value);
            let note = format!("the songs of a program may take {MAX_EFFORT} steps of work in all");
            let help = "look for nested repeats, or for two loops that meet only after very many turns";
            self.push(Diagnostic::error(self.song(), message).note(note).help(help));
        }
        None
    }
}
