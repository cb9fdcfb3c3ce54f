//! Splits source into lines of words, without its comments.

use crate::remark::Place;

const SIGNS: &str = ",:=;/()[]{}+-*&|^<>!~#";
const DOUBLE_SIGNS: [&str; 11] = ["&&", "||", "<>", "<=", ">=", "<<", ">>", "==", "!=", "**", "//"];

/// A name, a number or a sign.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub line: usize,
    pub column: usize,
}

impl Word<'_> {
    pub fn place(self) -> Place {
        Place::Text { line: self.line, column: self.column }
    }

    pub fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn is_any(self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.is(keyword))
    }

    pub fn is_sign(self) -> bool {
        self.text.starts_with(|first| SIGNS.contains(first))
    }
}

/// The words of each line that has any.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Vec<Word<'_>>> {
    let mut in_block_comment = false;
    let numbered = text.lines().zip(1..);
    numbered.map(move |(line, number)| words(line, number, &mut in_block_comment)).filter(|words| !words.is_empty())
}

fn words<'a>(mut rest: &'a str, line: usize, in_block_comment: &mut bool) -> Vec<Word<'a>> {
    let ends_word =
        |letter: char| !letter.is_ascii_alphanumeric() && (letter.is_whitespace() || SIGNS.contains(letter));
    let mut words = Vec::new();
    let mut column = 1;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if rest.starts_with(if *in_block_comment { "*/" } else { "/*" }) {
            *in_block_comment = !*in_block_comment;
            length = 2;
        } else if !*in_block_comment && !first.is_whitespace() {
            if !ends_word(first) {
                length = rest.find(ends_word).unwrap_or(rest.len());
            } else if rest.get(..2).is_some_and(|pair| DOUBLE_SIGNS.contains(&pair)) {
                length = 2;
            }
            let word = Word { text: &rest[..length], line, column };
            if word.is(";") || word.is("rem") {
                break;
            }
            words.push(word);
        }
        column += rest[..length].chars().count();
        rest = &rest[length..];
    }
    words
}
