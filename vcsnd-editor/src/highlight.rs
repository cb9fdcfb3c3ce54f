//! What to colour each token as.

use crate::analysis::Analysis;
use crate::keywords;
use crate::place::Place;
use vcsnd_core::ir::mnemonic::{Mnemonic, Slot};
use vcsnd_core::{FileId, Span};
use vcsnd_lang::index::{Expect, Lexeme, NameKind, Role};
use vcsnd_lang::lex::{Kind, Register};
use vcsnd_lang::limits::MAX_TOKENS;
use vcsnd_lang::music::Note;

/// What a piece of source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// One line of a comment.
    Comment,
    /// A word of the language that is no mnemonic, register or note.
    Keyword,
    /// Such as `MOVI`.
    Mnemonic,
    /// Such as `AUDV` or `REG0`.
    Register,
    /// Such as `C#4`.
    Note,
    /// In any base.
    Number,
    /// With its quotes.
    String,
    /// A name that the program defines.
    Name(NameKind),
}

/// A piece of source to colour. It never holds a line break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Highlight {
    /// Where it is.
    pub span: Span,
    /// What it is.
    pub class: Class,
    /// Whether it is a name where that is defined.
    pub is_definition: bool,
}

impl Analysis {
    /// All of `file` that has a class, in order. Punctuation and unknown names have none.
    pub fn highlights(&self, file: FileId) -> Vec<Highlight> {
        // A program that is past a limit on size has no tokens, and yet is not all comment.
        let bytes: usize = self.sources.files().map(|file| self.sources.text(file).len()).sum();
        if self.index.tokens.is_empty() && bytes > MAX_TOKENS {
            return Vec::new();
        }
        let mut highlights = Vec::new();
        let mut end = 0;
        for token in self.index.tokens_of(file) {
            highlights.extend(self.comments(Span { file, start: end, end: token.span.start }));
            let is_definition = matches!(token.role, Role::Defines(_));
            highlights.extend(self.class(token).map(|class| Highlight { span: token.span, class, is_definition }));
            end = token.span.end;
        }
        highlights.extend(self.comments(Span::new(file, end as usize..self.sources.text(file).len())));
        highlights
    }

    /// Whatever is not blank between two tokens is a comment.
    fn comments(&self, gap: Span) -> impl Iterator<Item = Highlight> {
        let mut line_start = gap.bytes().start;
        self.sources.slice(gap).split_inclusive('\n').filter_map(move |line| {
            let text = line.trim_start_matches(|blank: char| blank.is_whitespace() || blank == '\u{FEFF}');
            line_start += line.len();
            let start = line_start - text.len();
            let span = Span::new(gap.file, start..start + text.trim_end().len());
            (!text.is_empty()).then_some(Highlight { span, class: Class::Comment, is_definition: false })
        })
    }

    /// The keyword that a word among notes is, or belongs to. The parser takes those with no number for names.
    pub(crate) fn direction(&self, token: &Lexeme) -> Option<&str> {
        let word = self.sources.slice(token.span);
        let earlier = &self.index.tokens[..self.index.tokens.partition_point(|other| other.span < token.span)];
        let is_mode = ["major", "minor"].iter().any(|mode| mode.eq_ignore_ascii_case(word));
        let head = earlier.iter().nth_back(usize::from(is_mode)).filter(|head| head.role.definition().is_none());
        let key = head.map(|head| self.sources.slice(head.span)).filter(|head| head.eq_ignore_ascii_case("key"));
        key.or(keywords::lines(word, Place::Notes).next().and(Some(word)))
    }

    pub(crate) fn class(&self, token: &Lexeme) -> Option<Class> {
        let word = self.sources.slice(token.span);
        Some(match (token.kind, token.role) {
            (Kind::Number, _) => Class::Number,
            (Kind::Text, _) => Class::String,
            (_, Role::Defines(id) | Role::Uses(id)) => Class::Name(self.index[id].kind),
            (_, Role::Undefined(Expect::Operand(Slot::Condition), _)) => Class::Keyword,
            (_, Role::Undefined(..)) if Note::parse(word).is_some() => Class::Note,
            (_, Role::Undefined(Expect::Music, _)) if self.direction(token).is_some() => Class::Keyword,
            (Kind::Word, Role::Plain) if Register::named(word).is_some() => Class::Register,
            (Kind::Word, Role::Plain) if token.starts_statement && Mnemonic::named(word).is_some() => Class::Mnemonic,
            (Kind::Word, Role::Plain) => Class::Keyword,
            _ => return None,
        })
    }
}
