//! What a program keeps of its source, and short excerpts of that for messages in plain text.

use crate::index::Index;
use crate::source::Sources;
use std::fmt;
use vcsnd_core::{Quote, Span};

/// How many bytes of a line are shown of a place, and on each side of it.
const CONTEXT: usize = 40;

/// The [`Origin`](vcsnd_core::Origin) of a compiled program.
#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub sources: Sources,
    pub index: Index,
}

/// The start of a span, with a little of its line on each side. It displays as two lines: the text and a mark.
#[derive(Clone, Debug)]
pub struct Excerpt {
    before: String,
    pub text: String,
    after: String,
}

impl Excerpt {
    pub fn new(sources: &Sources, span: Span) -> Option<Excerpt> {
        let line = sources.line(span)?.1.bytes();
        let whole = sources.text(span.file);
        let within_line = |offset: usize| whole.floor_char_boundary(offset.clamp(line.start, line.end));
        let start = within_line(span.bytes().start);
        let end = within_line(span.bytes().end.min(start + CONTEXT));
        let [before, text, after] = [
            whole[within_line(start.saturating_sub(CONTEXT))..start].trim_start(),
            &whole[start..end],
            whole[end..within_line(end + CONTEXT)].trim_end(),
        ]
        .map(|part| part.replace(char::is_control, " "));
        Some(Excerpt { before, text, after })
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Excerpt { before, text, after } = self;
        let [indent, width] = [before, text].map(|part| part.chars().count());
        write!(formatter, " | {before}{text}{after}\n | {:indent$}{:^<width$}", "", "^")
    }
}

impl Quote for Parsed {
    fn quote(&self, span: Span) -> Option<String> {
        Some(format!("--> {}\n{}\n", self.sources.locate(span)?, Excerpt::new(&self.sources, span)?))
    }
}
