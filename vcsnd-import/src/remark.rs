//! Errors and warnings, each with its place in the imported file.

use std::fmt;

/// A place in an imported file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The file as a whole.
    File,
    /// A character of a text.
    Text {
        /// Counted from 1.
        line: usize,
        /// Counted from 1, in characters.
        column: usize,
    },
    /// A value in a JSON document, by its path: `patterns[2].notes[5]`, say.
    Json(String),
    /// A byte of a binary file, counted from 0.
    Byte(usize),
}

impl Place {
    /// The place of the byte at `offset` in `text`.
    pub(crate) fn at(text: &str, offset: usize) -> Place {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        Place::Text {
            line: before.bytes().filter(|byte| *byte == b'\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }

    pub(crate) fn remark(self, message: impl Into<String>) -> Remark {
        Remark { place: self, message: message.into(), help: None }
    }
}

/// A warning, or the cause of an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// What it is about.
    pub place: Place,
    /// What is wrong, in one line.
    pub message: String,
    /// How to fix it.
    pub help: Option<String>,
}

impl Remark {
    pub(crate) fn help(mut self, help: impl Into<String>) -> Remark {
        self.help = Some(help.into());
        self
    }

    /// Its place as `FILE:LINE:COLUMN`, as `FILE: PATH`, as `FILE: byte N`, or as `FILE` alone.
    pub fn location(&self, file_name: &str) -> String {
        match &self.place {
            Place::File => file_name.to_owned(),
            Place::Text { line, column } => format!("{file_name}:{line}:{column}"),
            Place::Json(path) => format!("{file_name}: {path}"),
            Place::Byte(offset) => format!("{file_name}: byte {offset}"),
        }
    }
}

/// Why a file cannot be imported.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImportError {
    /// As it was given to [`import`](crate::import).
    pub file_name: String,
    /// What is wrong, and where.
    pub cause: Remark,
}

impl fmt::Display for ImportError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Remark { message, help, .. } = &self.cause;
        write!(formatter, "{}: {message}", self.cause.location(&self.file_name))?;
        help.iter().try_for_each(|help| write!(formatter, "\nhelp: {help}"))
    }
}

/// The same as `Display`, since that is what a `main` that returns the error prints.
impl fmt::Debug for ImportError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for ImportError {}

/// Text from the file, in backquotes, made fit to stand in a one-line message.
pub(crate) fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 64;
    let shown: String = text.chars().take(MAX_CHARS).collect();
    let more = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{more}`", shown.escape_debug())
}
