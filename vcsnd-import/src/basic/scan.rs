//! Finds the `data` and `sdata` tables of a BASIC program.

use super::usage::Usage;
use crate::remark::{Place, Remark, quoted};
use std::collections::HashMap;
use vcsnd_core::ir::TiaReg;

/// A name, a number or a sign.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    line: usize,
    column: usize,
}

impl Word<'_> {
    pub fn place(self) -> Place {
        Place::Text { line: self.line, column: self.column }
    }

    pub fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Value<'a> {
    pub byte: u8,
    pub word: Word<'a>,
}

impl Value<'_> {
    pub fn shares_line(&self, other: &Value<'_>) -> bool {
        self.word.line == other.word.line
    }

    /// As much of it as the TIA keeps, with a warning if that is not all.
    pub fn cut(&self, register: TiaReg, table: &Table<'_>, warnings: &mut Vec<Remark>) -> u8 {
        let (byte, kept) = (self.byte, self.byte & register.max_value());
        if kept != byte {
            let (name, bits) = (quoted(table.name.text), register.max_value().count_ones());
            let register = register.name();
            let message = format!("{register} {byte} in {name} becomes {kept}, since the TIA keeps {bits} bits of it");
            warnings.push(self.word.place().remark(message));
        }
        kept
    }

    /// A warning for a number such as `010`.
    pub fn doubt(&self) -> Option<Remark> {
        let (text, byte) = (self.word.text, self.byte);
        (text.starts_with('0') && byte >= 10).then(|| {
            let message = format!("{} is read as {byte}, but dasm takes a leading 0 for octal", quoted(text));
            self.word.place().remark(message)
        })
    }
}

#[derive(Debug)]
pub(super) struct Table<'a> {
    pub name: Word<'a>,
    /// Up to the first that is no byte.
    pub values: Vec<Value<'a>>,
    /// Why `values` is not the whole table.
    pub fault: Option<Remark>,
    /// Whether a `playsfx` statement names it.
    pub is_played: bool,
    /// The order in which the code seems to read the registers from it.
    pub read_as: Option<[TiaReg; 3]>,
}

/// The words of each line that has any, without comments.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Vec<Word<'_>>> {
    let mut in_block_comment = false;
    let numbered = text.lines().zip(1..);
    numbered.map(move |(line, number)| words(line, number, &mut in_block_comment)).filter(|words| !words.is_empty())
}

fn words<'a>(mut rest: &'a str, line: usize, in_block_comment: &mut bool) -> Vec<Word<'a>> {
    let ends_word = |letter: char| letter.is_whitespace() || ",:=;/()[]".contains(letter);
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
            }
            let text = &rest[..length];
            let word = Word { text, line, column };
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

/// The statements of a line, less a label or line number in its first column.
fn statements<'a, 'b>(line: &'b [Word<'a>]) -> impl Iterator<Item = &'b [Word<'a>]> {
    let is_keyword = |word: Word| ["data", "sdata", "const", "asm", "playsfx"].iter().any(|keyword| word.is(keyword));
    let has_label = line[0].column == 1 && !is_keyword(line[0]);
    line[usize::from(has_label)..].split(|word| word.is(":"))
}

/// The name of the table that this line opens.
pub(super) fn opened<'a>(line: &[Word<'a>]) -> Option<Word<'a>> {
    statements(line).find_map(|statement| match *statement {
        [keyword, name, ref rest @ ..]
            if (keyword.is("data") || keyword.is("sdata"))
                && !name.is("=")
                && !name.is(",")
                && rest.first().is_none_or(|sign| sign.is("=")) =>
        {
            Some(name)
        }
        _ => None,
    })
}

pub(super) fn closes(line: &[Word<'_>]) -> bool {
    matches!(line, [word] if word.is("end"))
}

fn number(text: &str) -> Option<i64> {
    let text = text.strip_prefix('#').unwrap_or(text);
    match text.split_at_checked(1)? {
        ("$", digits) => i64::from_str_radix(digits, 16).ok(),
        ("%", digits) => i64::from_str_radix(digits, 2).ok(),
        _ => text.parse().ok(),
    }
}

fn value<'a>(word: Word<'a>, constants: &HashMap<&str, i64>) -> Result<Value<'a>, Remark> {
    let fault = |what: &str| word.place().remark(format!("{} {what}", quoted(word.text)));
    let number = number(word.text).or_else(|| constants.get(word.text).copied());
    let number = number.ok_or_else(|| {
        fault("is not a number").help("write it as `31`, `$1F` or `%11111`, or name a `const` that is such a number")
    })?;
    let byte = u8::try_from(number).map_err(|_| fault("is not from 0 to 255"))?;
    Ok(Value { byte, word })
}

pub(super) fn tables(text: &str) -> Result<Vec<Table<'_>>, Remark> {
    let mut bodies = Vec::new();
    let mut constants = HashMap::new();
    let mut usage = Usage::default();
    let mut lines = lines(text);
    while let Some(line) = lines.next() {
        if let Some(name) = opened(&line) {
            bodies.push((name, body(name, &mut lines)?));
        }
        for statement in statements(&line) {
            match *statement {
                [keyword, name, sign, value] if keyword.is("const") && sign.is("=") => {
                    constants.extend(number(value.text).map(|number| (name.text, number)));
                }
                [keyword] if keyword.is("asm") => {
                    lines.find(|line| closes(line));
                }
                _ => usage.note(statement),
            }
        }
    }

    let tables = bodies.into_iter().map(|(name, words)| {
        let mut values = Vec::new();
        let fault =
            words.into_iter().try_for_each(|word| value(word, &constants).map(|value| values.push(value))).err();
        Table { name, values, fault, is_played: usage.is_played(name.text), read_as: usage.order(name.text) }
    });
    Ok(tables.collect())
}

/// The words from the next line up to `end`, less the commas.
fn body<'a>(name: Word<'a>, lines: impl Iterator<Item = Vec<Word<'a>>>) -> Result<Vec<Word<'a>>, Remark> {
    let mut body = Vec::new();
    for line in lines.take_while(|line| opened(line).is_none()) {
        if closes(&line) {
            return Ok(body);
        }
        body.extend(line.into_iter().filter(|word| !word.is(",") && !word.is(":")));
    }
    let message = format!("the table {} has no `end`", quoted(name.text));
    Err(name.place().remark(message).help("put `end` on a line of its own after the last value"))
}
