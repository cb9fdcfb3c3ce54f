//! Cuts text into tokens. A macro spells its Rust tokens out as text, so there is no second lexer.

use super::{Kind, Token};
use crate::source::Dialect;
use vcsnd_core::{FileId, Span};

/// The tokens of `text`, without the [`Kind::End`] that follows them.
pub fn tokens(text: &str, file: FileId, dialect: Dialect) -> impl Iterator<Item = Token<'_>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let gap = &text[offset..][..gap_length(&text[offset..], dialect)];
        let starts_line = offset == 0 || gap.contains('\n');
        let start = offset + gap.len();
        let (kind, length) = first_token(&text[start..])?;
        offset = start + length;
        Some(Token { kind, text: &text[start..offset], span: Span::new(file, start..offset), starts_line })
    })
}

/// Files that were joined end to end have byte-order marks in the middle.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{FEFF}'
}

/// The length of the blanks and comments that `text` starts with.
fn gap_length(text: &str, dialect: Dialect) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(is_blank);
        let comment = match rest.as_bytes() {
            [b';', after @ ..] if dialect == Dialect::RustTokens => {
                let ends_line = matches!(after, [] | [b'\n', ..]);
                ends_line.then_some(1)
            }
            [b';', ..] | [b'/', b'/', ..] => Some(line_length(rest)),
            [b'/', b'*', ..] => block_comment_length(rest.as_bytes()),
            _ => None,
        };
        match comment {
            Some(length) => rest = &rest[length..],
            None => return text.len() - rest.len(),
        }
    }
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// These nest, as Rust's do.
fn block_comment_length(text: &[u8]) -> Option<usize> {
    let (mut offset, mut depth) = (2, 1_usize);
    while depth > 0 {
        (offset, depth) = match text.get(offset..offset + 2)? {
            b"/*" => (offset + 2, depth + 1),
            b"*/" => (offset + 2, depth - 1),
            _ => (offset + 1, depth),
        };
    }
    Some(offset)
}

fn first_token(text: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    let word_end = |from: usize| {
        let after = text[from..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        text.len() - after.len()
    };
    Some(match text.as_bytes() {
        [b'A'..=b'G' | b'a'..=b'g', b'#', ..] => (Kind::Word, word_end(2)),
        [b'0'..=b'9', ..] => match text.as_bytes()[word_end(0)..] {
            [b'.', b'0'..=b'9', ..] => (Kind::Number, word_end(word_end(0) + 1)),
            _ => (Kind::Number, word_end(0)),
        },
        [b'$', next, ..] if next.is_ascii_alphanumeric() => (Kind::Number, word_end(1)),
        [b'%', b'0'..=b'9', ..] => (Kind::Number, word_end(1)),
        [b'"', ..] => string(text.as_bytes()),
        [b'/', b'*', ..] => (Kind::Invalid, text.len()),
        _ if first.is_alphabetic() || first == '_' => (Kind::Word, word_end(0)),
        _ if first.is_ascii_punctuation() => (Kind::Punct(first), 1),
        _ => (Kind::Invalid, first.len_utf8()),
    })
}

/// A string ends on its line, so that a missing quote spoils no more than that line.
fn string(text: &[u8]) -> (Kind, usize) {
    let mut offset = 1;
    loop {
        offset += match text[offset..] {
            [b'"', ..] => return (Kind::Text, offset + 1),
            [] | [b'\r' | b'\n', ..] => return (Kind::Invalid, offset),
            [b'\\', b'"' | b'\\', ..] => 2,
            _ => 1,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str, dialect: Dialect) -> Vec<&str> {
        let tokens = tokens(text, FileId(0), dialect);
        tokens.map(|token| token.text).collect()
    }

    #[test]
    fn music_and_numbers_are_cut_where_rust_cuts_them() {
        assert_eq!(
            texts("C#4/4. Cs4 440.5 4k 0..=3 #$1E %101 >>", Dialect::Text).join(" "),
            "C#4 / 4 . Cs4 440.5 4k 0 . . = 3 # $1E %101 > >"
        );
    }

    #[test]
    fn comments_vanish_but_not_inside_strings() {
        let text = "a ; don't\nb // c\n/* d /* e */ */ \"; \\\" //\" f";
        assert_eq!(texts(text, Dialect::Text), ["a", "b", "\"; \\\" //\"", "f"]);
    }

    #[test]
    fn among_rust_tokens_a_semicolon_only_vanishes_at_the_end_of_a_line() {
        assert_eq!(texts("a ;\nb ; c ;", Dialect::RustTokens), ["a", "b", ";", "c"]);
    }
}
