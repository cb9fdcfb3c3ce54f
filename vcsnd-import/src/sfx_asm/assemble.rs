//! Assembles just the bytes, labels and constants of a source file for dasm or ca65.

use crate::remark::{Remark, quoted};
use crate::text::{Constants, Definition, Expression, Word, lines};

const BYTES: [&str; 6] = ["byte", "byt", "db", "dc", "dc.b", "hex"];
const RESERVE: [&str; 3] = ["ds", "ds.b", "res"];
/// Directives that put nothing in the ROM.
const SILENT: [&str; 14] = [
    "if",
    "ifconst",
    "ifnconst",
    "ifdef",
    "ifndef",
    "else",
    "endif",
    "eif",
    "echo",
    "err",
    "assert",
    "error",
    "out",
    "subroutine",
];
/// The two tables have 256 bytes each at most, and the file may hold a whole game.
const MAX_STEPS: usize = 2_000_000;

/// A byte, or the reason why it has no value.
pub(super) struct Byte<'a> {
    pub value: Result<u8, Remark>,
    pub word: Word<'a>,
}

/// Addresses count the bytes of data alone.
#[derive(Default)]
pub(super) struct Assembly<'a> {
    /// `None` stands for code, or for anything else that ends a table.
    pub items: Vec<Option<Byte<'a>>>,
    pub labels: Vec<(Word<'a>, usize)>,
    pub definitions: Vec<Definition<'a>>,
    pub constants: Constants<'a>,
}

fn is_directive(word: Word<'_>, names: &[&str]) -> bool {
    names.iter().any(|name| word.text.trim_start_matches('.').eq_ignore_ascii_case(name))
}

fn is_keyword(word: Word<'_>) -> bool {
    [&BYTES[..], &RESERVE, &SILENT, &["repeat", "repend", "endrepeat", "endrep"]]
        .iter()
        .any(|names| is_directive(word, names))
}

/// A line's label, and the rest of it.
pub(super) fn split<'w, 'a>(line: &'w [Word<'a>]) -> (Option<Word<'a>>, &'w [Word<'a>]) {
    match line {
        [name, colon, rest @ ..] if colon.is(":") => (Some(*name), rest),
        [name, sign, ..] if sign.is("=") || is_directive(*sign, &["equ"]) => (Some(*name), &line[1..]),
        [name, rest @ ..] if name.column == 1 && !is_keyword(*name) => (Some(*name), rest),
        _ => (None, line),
    }
}

fn definition<'a>(line: &[Word<'a>], address: Option<i64>) -> Option<Definition<'a>> {
    match split(line) {
        (Some(name), [sign, value @ ..]) if sign.is("=") || is_directive(*sign, &["equ"]) => {
            Some(Definition { name, value: Expression::whole(value)?, address })
        }
        _ => None,
    }
}

pub(super) fn assemble(text: &str) -> Result<Assembly<'_>, Remark> {
    let lines: Vec<Vec<Word>> = lines(text).collect();
    let mut assembly = Assembly::default();
    let plain: Vec<Definition> = lines.iter().filter_map(|line| definition(line, None)).collect();
    assembly.constants.define(&plain);

    // Each open `REPEAT`, with its first line and its turns from this one on.
    let mut repeats: Vec<(usize, i64)> = Vec::new();
    // For each open `IF`, whether its present side is assembled, where that is known.
    let mut conditions: Vec<Option<bool>> = Vec::new();
    let (mut next, mut steps) = (0, 0);
    while let Some(line) = lines.get(next) {
        next += 1;
        steps += line.len();
        if steps + assembly.items.len() > MAX_STEPS {
            let message = format!("the file assembles to more than the limit of {MAX_STEPS} words and bytes");
            return Err(line[0].place().remark(message));
        }
        let (label, words) = split(line);
        let (keyword, operands) = words.split_first().map_or((None, words), |(first, rest)| (Some(*first), rest));
        let is = |names: &[&str]| keyword.is_some_and(|keyword| is_directive(keyword, names));
        let first_operand = Expression::parse(operands).and_then(|(it, _)| assembly.constants.evaluate(&it, None).ok());
        let is_skipped = conditions.last() == Some(&Some(false)) || repeats.last().is_some_and(|(_, turns)| *turns < 1);
        if is(&SILENT[..5]) {
            conditions.push(if is_skipped {
                Some(false)
            } else {
                first_operand.filter(|_| is(&["if"])).map(|it| it != 0)
            });
        } else if is(&["else"]) {
            // Of two sides whose condition is not known, the first is taken.
            let was_taken = conditions.pop().flatten().unwrap_or(true);
            conditions.push(Some(!was_taken && conditions.last() != Some(&Some(false))));
        } else if is(&["endif", "eif"]) {
            conditions.pop();
        } else if is(&["repend", "endrepeat", "endrep"]) {
            if let Some((first, turns @ 2..)) = repeats.pop() {
                repeats.push((first, turns - 1));
                next = first;
            }
        } else if is(&["repeat"]) {
            repeats.push((next, if is_skipped { 0 } else { first_operand.unwrap_or(1) }));
            if let (None, Some(word), false) = (first_operand, keyword, is_skipped) {
                let fault = word.place().remark("the count of this repeat is not a constant");
                assembly.items.push(Some(Byte { value: Err(fault), word }));
            }
        } else if is_skipped {
        } else if let Some(definition) = definition(line, Some(assembly.items.len() as i64)) {
            assembly.definitions.push(definition);
        } else {
            assembly.labels.extend(label.map(|label| (label, assembly.items.len())));
            if let Some(keyword) = keyword.filter(|_| !is(&SILENT)) {
                assembly.emit(keyword, operands);
            }
        }
    }
    for (label, address) in &assembly.labels {
        assembly.constants.insert(label.text, *address as i64);
    }
    assembly.constants.define(&assembly.definitions);
    Ok(assembly)
}

impl<'a> Assembly<'a> {
    fn emit(&mut self, keyword: Word<'a>, operands: &[Word<'a>]) {
        let constants = &self.constants;
        let byte = |words: &[Word<'a>]| match words.first() {
            // dasm takes what follows a last comma for a 0.
            None => Ok(0),
            Some(_) => constants.byte(words).and_then(|(byte, rest)| match rest.first() {
                Some(word) => Err(word.place().remark(format!("a comma is missing before {}", quoted(word.text)))),
                None => Ok(byte),
            }),
        };
        let mut fields = operands.split(|word| word.is(","));
        if is_directive(keyword, &["hex"]) {
            for &word in operands {
                let pairs =
                    word.text.as_bytes().chunks(2).map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
                let fault = || word.place().remark(format!("{} is not hexadecimal", quoted(word.text)));
                self.items.extend(pairs.map(|value| Some(Byte { value: value.ok_or_else(fault), word })));
            }
        } else if is_directive(keyword, &BYTES) {
            self.items.extend(
                fields.map(|field| Some(Byte { value: byte(field), word: *field.first().unwrap_or(&keyword) })),
            );
        } else if is_directive(keyword, &RESERVE)
            && let Some(Ok(count)) = fields.next().map(byte)
        {
            let value = byte(fields.next().unwrap_or_default());
            self.items.extend((0..count).map(|_| Some(Byte { value: value.clone(), word: keyword })));
        } else {
            self.items.push(None);
        }
    }
}
