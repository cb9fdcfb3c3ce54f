//! The smallest pieces of source.

use vcsnd_core::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name, a keyword, or a note such as `C#4`.
    Word,
    /// Whatever starts as a number does: `12`, `$1F`, `4k`, `440.5`.
    Number,
    /// A string, with its quotes and escapes.
    Text,
    /// One ASCII character.
    Punct(char),
    /// A character that the language has no use for, or a string or comment that is never closed.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// Guides messages and recovery only. It never changes what a correct program means.
    pub starts_line: bool,
}

impl Token<'_> {
    /// Whether it is this word, in any letter case.
    pub fn is_keyword(&self, keyword: &str) -> bool {
        self.kind == Kind::Word && self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn is(&self, punct: char) -> bool {
        self.kind == Kind::Punct(punct)
    }

    /// How a message refers to it.
    pub fn describe(&self) -> String {
        match self.kind {
            Kind::End => "the end of the source".to_owned(),
            Kind::Text => "a string".to_owned(),
            _ => backquoted(self.text),
        }
    }
}

/// Source text of any length and content, made fit to stand in a one-line message.
pub fn backquoted(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let mut shown = String::from("`");
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == MAX_CHARS => return shown + "...`",
            ' '..='~' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown + "`"
}
