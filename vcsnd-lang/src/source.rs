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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// A file or a string literal, in which `;` starts a comment.
    Text,
    /// A macro's tokens, spelt out. `;` may only end a line, and `{EXPR}` is a Rust expression.
    RustTokens,
}

#[derive(Clone, Debug)]
struct File {
    name: String,
    /// With no byte-order mark, and `\n` for each line break.
    text: String,
    line_starts: Vec<u32>,
    dialect: Dialect,
}

/// The files that make up one program.
#[derive(Clone, Debug, Default)]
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
        let text = text.into();
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(&text);
        self.add(name.into(), text.replace("\r\n", "\n").replace('\r', "\n"), Dialect::Text)
    }

    /// Adds a macro's tokens, spelt out with a line break after each `;` that ends a line.
    #[doc(hidden)]
    pub fn add_tokens(&mut self, name: impl Into<String>, text: String) -> &mut Sources {
        self.add(name.into(), text, Dialect::RustTokens)
    }

    fn add(&mut self, name: String, text: String, dialect: Dialect) -> &mut Sources {
        let after_breaks = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        let line_starts: Vec<_> = std::iter::once(0).chain(after_breaks).collect();
        self.files.push(File { name, text, line_starts, dialect });
        self
    }

    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    #[doc(hidden)]
    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].name
    }

    #[doc(hidden)]
    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].text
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
        let number = file.line_starts.partition_point(|start| *start <= span.start);
        let end = file.line_starts.get(number).map_or(file.text.len() as u32, |next| next - 1);
        Some((number, Span { start: file.line_starts[number - 1], end, ..span }))
    }

    /// Where `diagnostic` points, if it has a place in these files.
    pub fn location(&self, diagnostic: &Diagnostic) -> Option<Location<'_>> {
        self.locate(diagnostic.span?)
    }

    /// Where `span` starts.
    #[doc(hidden)]
    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let (line, Span { start, .. }) = self.line(span)?;
        let before = &self.text(span.file)[start as usize..span.start as usize];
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
