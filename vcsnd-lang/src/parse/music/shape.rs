//! The fields of instruments, drums and envelopes.

use super::{at_keyword, keyword, once, slips};
use crate::ast::music::{Entry, List, Shape, Vibrato};
use crate::lex::Kind;
use crate::parse::{Cursor, Parsed};
use vcsnd_core::Diagnostic;

/// What a field is called in messages, and the words for it.
type Fields = (&'static str, &'static [&'static str]);

pub const INSTRUMENT: Fields =
    ("a field of an instrument", &["wave", "volume", "pitch", "arpeggio", "vibrato", "wrap"]);
pub const DRUM: Fields = ("a field of a drum", &["wave", "volume", "pitch", "overlay"]);
pub const ENVELOPE: Fields = ("a field of an envelope", &["wave", "volume", "pitch"]);

pub fn read<'a>(cursor: &mut Cursor<'a>, (what, words): Fields) -> Parsed<Shape<'a>> {
    let mut shape = Shape::default();
    let starts = |cursor: &Cursor<'_>| at_keyword(cursor, ENVELOPE.1);
    cursor.block(starts, |cursor| {
        let word = cursor.peek();
        let field = keyword(cursor, what, words)?;
        slips::before_value(cursor)?;
        let slot = match field {
            "wave" => &mut shape.wave,
            "volume" => &mut shape.volume,
            "pitch" => &mut shape.pitch,
            "arpeggio" => &mut shape.arpeggio,
            "vibrato" => {
                let vibrato = vibrato(cursor)?;
                return once(cursor, word, &mut shape.vibrato, vibrato);
            }
            flag => {
                shape.wrap |= flag == "wrap";
                shape.overlay |= flag == "overlay";
                return Ok(());
            }
        };
        let list = list(cursor)?;
        once(cursor, word, slot, list)
    })?;
    Ok(shape)
}

fn vibrato<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vibrato<'a>> {
    let mut vibrato = Vibrato { depth: cursor.atom()?, period: None, delay: None };
    loop {
        let word = cursor.peek();
        let slot = if cursor.eat_keyword("period") {
            &mut vibrato.period
        } else if cursor.eat_keyword("delay") {
            &mut vibrato.delay
        } else {
            return Ok(vibrato);
        };
        let frames = cursor.atom()?;
        once(cursor, word, slot, frames)?;
    }
}

/// A word is the next field, unless it comes first or after a comma.
fn at_entry(cursor: &Cursor<'_>) -> bool {
    let token = cursor.peek();
    token.kind == Kind::Number || ['(', '-', '+', '!'].iter().any(|sign| token.is(*sign))
}

fn list<'a>(cursor: &mut Cursor<'a>) -> Parsed<List<'a>> {
    let first = cursor.peek().span;
    let mut entries = Vec::new();
    let mut sustain = None;
    loop {
        let opening = cursor.peek();
        if cursor.eat('[') {
            let start = entries.len();
            while entries.len() == start || !cursor.eat(']') {
                entries.push(entry(cursor)?);
                cursor.eat(',');
            }
            if sustain.replace(start..entries.len()).is_some() {
                let error = Diagnostic::error(opening.span, "a list has only one sustain");
                return Err(cursor.report(error.help("keep one pair of `[ ]`")));
            }
        } else {
            entries.push(entry(cursor)?);
        }
        let span = first.to(cursor.previous().span);
        let after_comma = cursor.eat(',') && !cursor.peek().is('}');
        if after_comma && at_keyword(cursor, INSTRUMENT.1) && !cursor.peek_at(1).is(',') {
            let next = cursor.peek_at(1);
            if next.kind == Kind::Number || next.is('[') {
                let error = Diagnostic::error(cursor.previous().span, "a comma between fields");
                return Err(cursor.report(error.help("leave it out")));
            }
        }
        if !(after_comma || at_entry(cursor) || cursor.peek().is('[')) {
            return Ok(List { span, entries, sustain });
        }
    }
}

fn entry<'a>(cursor: &mut Cursor<'a>) -> Parsed<Entry<'a>> {
    if cursor.eat('!') {
        return Ok(Entry::Cut(cursor.previous().span));
    }
    let first = cursor.atom()?;
    let mut last = None;
    if cursor.eat('.') {
        if !(cursor.eat('.') && cursor.eat('=')) {
            return Err(cursor.expected_with("`..=`", "a ramp includes both its ends, as in `15..=8`"));
        }
        last = Some(cursor.atom()?);
    }
    let times = cursor.eat('*').then(|| cursor.atom()).transpose()?;
    Ok(Entry::Values { first, last, times })
}
