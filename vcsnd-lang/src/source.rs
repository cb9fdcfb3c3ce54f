//! The files of a program, and places in them.

use crate::limits::MAX_FILE_BYTES;
use std::fmt;
use vcsnd_core::{Diagnostic, FileId, Span};

/// A place in a file. It displays as `FILE:LINE:COLUMN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location<'a> {
    /// The name that the file was added under.
    pub file: &'a str,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A file or a string literal, in which `;` starts a comment.
    Text,
    /// A macro's tokens, spelt out. `;` may only end a line, and `{EXPR}` is a Rust expression.
    RustTokens,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct File {
    name: String,
    /// As it was saved, but with `\n` for each `\r` that is a line break by itself. That moves no offset.
    text: String,
    line_starts: Vec<u32>,
    dialect: Dialect,
}

/// The files that make up one program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    files: Vec<File>,
}

impl Sources {
    /// The size of the largest file that can be compiled.
    pub const MAX_FILE_BYTES: usize = MAX_FILE_BYTES;

    /// No files yet.
    pub fn new() -> Sources {
        Sources::default()
    }

    /// Adds source text. Diagnostics show `name`, and bare instructions become a script named after its stem.
    pub fn add_text(&mut self, name: impl Into<String>, text: impl Into<String>) -> &mut Sources {
        let parts: Vec<String> = text.into().split("\r\n").map(|part| part.replace('\r', "\n")).collect();
        self.add(name.into(), parts.join("\r\n"), Dialect::Text)
    }

    /// Adds a macro's tokens, spelt out with a line break after each `;` that ends a line.
    #[doc(hidden)]
    pub fn add_tokens(&mut self, name: impl Into<String>, text: String) -> &mut Sources {
        self.add(name.into(), text, Dialect::RustTokens)
    }

    fn add(&mut self, name: String, text: String, dialect: Dialect) -> &mut Sources {
        let after_breaks = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        let byte_order_mark = text.len() - text.strip_prefix('\u{FEFF}').unwrap_or(&text).len();
        let line_starts = std::iter::once(byte_order_mark as u32).chain(after_breaks).collect();
        self.files.push(File { name, text, line_starts, dialect });
        self
    }

    /// Each file, in the order of adding.
    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// The name that `file` was added under. Panics if it is not one of these files.
    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].name
    }

    /// The text that the spans of `file` point into. Panics if it is not one of these files.
    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].text
    }

    /// The text of `span`. Panics if it belongs to other sources.
    pub fn slice(&self, span: Span) -> &str {
        &self.text(span.file)[span.bytes()]
    }

    /// Each line of `file`, without its break. If the file ends in a break, the last is empty.
    #[doc(hidden)]
    pub fn lines(&self, file: FileId) -> impl Iterator<Item = Span> {
        (0..).map_while(move |index| self.nth_line(file, index))
    }

    /// A line without its break, counted from 0.
    #[doc(hidden)]
    pub fn nth_line(&self, file: FileId, index: usize) -> Option<Span> {
        let File { text, line_starts, .. } = self.files.get(file.0 as usize)?;
        let start = *line_starts.get(index)? as usize;
        let end = line_starts.get(index + 1).map_or(text.len(), |next| *next as usize);
        Some(Span::new(file, start..start + text[start..end].trim_end_matches(['\r', '\n']).len()))
    }

    pub(crate) fn dialect(&self, file: FileId) -> Dialect {
        self.files[file.0 as usize].dialect
    }

    /// The number of the line on which `span` starts, counted from 1, and that line's span without its break.
    /// `None` if the span belongs to other sources.
    #[doc(hidden)]
    pub fn line(&self, span: Span) -> Option<(usize, Span)> {
        let file = self.files.get(span.file.0 as usize)?;
        file.text.get(span.bytes())?;
        let number = file.line_starts.partition_point(|start| *start <= span.start).max(1);
        Some((number, self.nth_line(span.file, number - 1)?))
    }

    /// Where `diagnostic` points, if it has a place in these files.
    pub fn location(&self, diagnostic: &Diagnostic) -> Option<Location<'_>> {
        self.locate(diagnostic.span?)
    }

    /// Where `span` starts, if it is a place in these files.
    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let (line, Span { start, .. }) = self.line(span)?;
        let before = self.slice(Span { start, end: span.start.max(start), ..span });
        Some(Location { file: self.name(span.file), line, column: before.chars().count() + 1 })
    }
}

pub(crate) fn check_size(name: &str, bytes: usize) -> Result<(), Diagnostic> {
    if bytes <= MAX_FILE_BYTES {
        return Ok(());
    }
    let message = format!("{name} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Err(Diagnostic::error(None, message).help("a cartridge holds a few kilobytes: is this the right file?"))
}
