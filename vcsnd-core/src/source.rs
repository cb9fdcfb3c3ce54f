//! The files of a program, and places in them.

/// One file of a [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in a text file, or of token numbers in a macro's input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span {
            end: last.end.max(self.end),
            ..self
        }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}

#[derive(Clone, Debug)]
struct File {
    name: String,
    text: String,
}

/// The files that make up one program.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
}

impl Sources {
    /// No files yet.
    pub fn new() -> Sources {
        Sources::default()
    }

    /// Adds source text. Diagnostics show `name`, and bare instructions become a script named after its stem.
    pub fn add_text(&mut self, name: impl Into<String>, text: impl Into<String>) -> &mut Sources {
        self.files.push(File {
            name: name.into(),
            text: text.into(),
        });
        self
    }

    #[doc(hidden)]
    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].name
    }

    #[doc(hidden)]
    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].text
    }
}
