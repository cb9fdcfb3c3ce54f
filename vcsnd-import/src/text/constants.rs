//! Gives names and expressions their values.

use super::expression::Expression;
use super::words::Word;
use crate::remark::{Remark, quoted};
use std::collections::HashMap;

/// A constant may depend on a later one through this many others.
const MAX_PASSES: usize = 16;

/// `name = value`
pub(crate) struct Definition<'a> {
    pub name: Word<'a>,
    pub value: Expression<'a>,
    /// What `*` means there.
    pub address: Option<i64>,
}

#[derive(Default)]
pub(crate) struct Constants<'a> {
    values: HashMap<&'a str, i64>,
    /// Whether `010` is ten. To dasm it is eight.
    pub ignores_leading_zeros: bool,
}

impl<'a> Constants<'a> {
    pub fn insert(&mut self, name: &'a str, value: i64) {
        self.values.entry(name).or_insert(value);
    }

    /// Adds those that have a value, in whatever order they depend on each other.
    pub fn define<'d>(&mut self, definitions: impl IntoIterator<Item = &'d Definition<'a>>)
    where
        'a: 'd,
    {
        let mut waiting: Vec<&Definition> = definitions.into_iter().collect();
        for _ in 0..MAX_PASSES {
            let before = waiting.len();
            waiting.retain(|Definition { name, value, address }| {
                self.evaluate(value, *address).map(|value| self.insert(name.text, value)).is_err()
            });
            if waiting.len() == before {
                break;
            }
        }
    }

    /// The value of a number or of a constant's name.
    pub fn word(&self, text: &str) -> Option<i64> {
        let prefixes = [("$", 16), ("0x", 16), ("%", 2)];
        let prefixed = prefixes.iter().find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, *radix)));
        let is_octal = text.starts_with('0') && !self.ignores_leading_zeros && !text.contains(['8', '9']);
        let (digits, radix) = prefixed.unwrap_or((text, if is_octal { 8 } else { 10 }));
        i64::from_str_radix(digits, radix).ok().or_else(|| self.values.get(text).copied())
    }

    /// On failure, gives the word that has no value, if one is to blame.
    pub fn evaluate(&self, expression: &Expression<'a>, address: Option<i64>) -> Result<i64, Option<Word<'a>>> {
        match expression {
            Expression::Word(word) if word.is("*") => address.ok_or(Some(*word)),
            Expression::Word(word) => self.word(word.text).ok_or(Some(*word)),
            Expression::Number(number) => Ok(*number),
            Expression::Index(word, _) | Expression::Bit(word, _) | Expression::Call(word, _) => Err(Some(*word)),
            Expression::Binary(operator, operands) => {
                let [left, right] = &**operands;
                operator.apply(self.evaluate(left, address)?, self.evaluate(right, address)?).ok_or(None)
            }
        }
    }

    /// The byte that `words` start with, and the words after it. A negative value wraps, so -1 is 255.
    pub fn byte<'w>(&self, words: &'w [Word<'a>]) -> Result<(u8, &'w [Word<'a>]), Remark> {
        let no_number = |word: Word| {
            let remark = word.place().remark(format!("{} is not a number", quoted(word.text)));
            remark.help("write it as `31`, `$1F` or `%11111`, or define a constant of that name in this file")
        };
        let (expression, rest) = Expression::parse(words).ok_or_else(|| no_number(words[0]))?;
        let fault = |what: &str| {
            let text: String = words[..words.len() - rest.len()].iter().map(|word| word.text).collect();
            words[0].place().remark(format!("{} {what}", quoted(&text)))
        };
        match self.evaluate(&expression, None) {
            Ok(value @ -255..=255) => Ok((value as u8, rest)),
            Ok(_) => Err(fault("is not from 0 to 255")),
            Err(Some(word)) => Err(no_number(word)),
            Err(None) => Err(fault("overflows or divides by 0")),
        }
    }
}
