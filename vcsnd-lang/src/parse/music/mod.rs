//! Songs and definitions.

mod items;
mod shape;
pub mod slips;
mod track;

use crate::ast::Attributes;
use crate::ast::music::{Amount, Body, Definition, Lowered, Reference, Sheet, Song, SongBody, Staff, Transpose};
use crate::index::NameKind;
use crate::lex::{Kind, Token};
use crate::parse::{Cursor, Parsed};
use vcsnd_core::ir::Stated;
use vcsnd_core::{Channel, Diagnostic, Tv};

/// What starts a definition that songs use.
pub const DEFINITION_WORDS: &[&str] = &["instrument", "drum", "pattern"];
/// What starts a statement in a song in notation.
const SHEET_WORDS: &[&str] = &[
    "channel",
    "loop",
    "instrument",
    "drum",
    "pattern",
    "tempo",
    "beat",
    "meter",
    "step",
    "transpose",
    "tuning",
    "tolerance",
    "end",
    "written_for",
];
/// And in a lowered one.
const LOWERED_WORDS: &[&str] = &["track", "envelope", "rate"];

fn keyword(cursor: &mut Cursor<'_>, what: &str, words: &[&'static str]) -> Parsed<&'static str> {
    cursor.choice(what, words).map(|index| words[index])
}

fn at_keyword(cursor: &Cursor<'_>, words: &[&str]) -> bool {
    words.iter().any(|word| cursor.peek().is_keyword(word))
}

/// Fills `slot`, which the statement that starts with `word` may do only once.
fn once<T>(cursor: &mut Cursor<'_>, word: Token<'_>, slot: &mut Option<T>, value: T) -> Parsed<()> {
    if slot.replace(value).is_none() {
        return Ok(());
    }
    let error = Diagnostic::error(word.span, format!("`{}` is stated twice", word.text));
    Err(cursor.report(error.help(if word.is_keyword("tempo") {
        "keep one; a change of tempo goes among the notes of channel 0"
    } else {
        "keep one"
    })))
}

fn amount<'a>(cursor: &mut Cursor<'a>) -> Parsed<Amount<'a>> {
    let token = cursor.peek();
    if token.kind == Kind::Number && token.text.contains('.') {
        cursor.decimal().map(Amount::Decimal)
    } else {
        cursor.expr().map(Amount::Whole)
    }
}

fn channel(cursor: &mut Cursor<'_>) -> Parsed<Channel> {
    let number = cursor.choice("a channel", &["0", "1"])?;
    Ok(Channel::BOTH[number])
}

/// Reads an instrument, a drum or a pattern, from its keyword on.
pub fn definition<'a>(cursor: &mut Cursor<'a>, definitions: &mut Vec<Definition<'a>>) -> Parsed<()> {
    let faults = cursor.faults();
    let kind = keyword(cursor, "a definition", DEFINITION_WORDS)?;
    let name_kind = match kind {
        "instrument" => NameKind::Instrument,
        "drum" => NameKind::Drum,
        _ => NameKind::Pattern,
    };
    let name = cursor.define(name_kind, &format!("the {kind}'s name"))?;
    let body = match kind {
        "instrument" => shape::read(cursor, shape::INSTRUMENT).map(Body::Instrument),
        "drum" => shape::read(cursor, shape::DRUM).map(Body::Drum),
        _ => items::block(cursor).map(Body::Pattern),
    };
    let outcome = body.as_ref().map(|_| ()).map_err(|reported| *reported);
    let body = body.ok().filter(|_| cursor.faults() == faults);
    definitions.push(Definition { name, body });
    outcome
}

#[derive(Default)]
struct Statements<'a> {
    sheet: Sheet<'a>,
    lowered: Lowered<'a>,
    /// The first statement of each spelling.
    first_in_sheet: Option<Token<'a>>,
    first_lowered: Option<Token<'a>>,
}

pub fn song<'a>(name: Token<'a>, cursor: &mut Cursor<'a>, attributes: &mut Attributes<'a>) -> Song<'a> {
    let faults = cursor.faults();
    let mut statements = Statements::default();
    let starts = |cursor: &Cursor<'_>| {
        Attributes::starts(cursor) || at_keyword(cursor, SHEET_WORDS) || at_keyword(cursor, LOWERED_WORDS)
    };
    let braces =
        cursor.block(starts, |cursor| if attributes.accept(cursor)? { Ok(()) } else { statements.read(cursor) });
    if let (Some(sheet), Some(lowered)) = (statements.first_in_sheet, statements.first_lowered) {
        let message = format!("`{}` cannot share a song with notation", lowered.text);
        cursor.report(
            Diagnostic::error(lowered.span, message)
                .related(sheet.span, "this is notation")
                .help("write the song either with `channel` blocks or with `track` blocks"),
        );
    }
    let body = match statements.first_lowered {
        Some(_) => SongBody::Lowered(statements.lowered),
        None => SongBody::Sheet(Box::new(statements.sheet)),
    };
    Song {
        name,
        span: braces.map_or(name.span, |braces| name.span.to(braces)),
        body: (braces.is_ok() && cursor.faults() == faults).then_some(body),
    }
}

impl<'a> Statements<'a> {
    fn read(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        let word = cursor.peek();
        if at_keyword(cursor, LOWERED_WORDS) {
            self.first_lowered.get_or_insert(word);
            track::statement(cursor, &mut self.lowered)
        } else {
            sheet_statement(cursor, &mut self.sheet)?;
            self.first_in_sheet.get_or_insert(word);
            Ok(())
        }
    }
}

fn sheet_statement<'a>(cursor: &mut Cursor<'a>, sheet: &mut Sheet<'a>) -> Parsed<()> {
    if at_keyword(cursor, DEFINITION_WORDS) {
        return definition(cursor, &mut sheet.definitions);
    }
    let word = cursor.peek();
    if !at_keyword(cursor, SHEET_WORDS) {
        slips::foreign_statement(cursor)?;
        slips::notes_in_no_channel(cursor)?;
    }
    let statement = keyword(cursor, "a statement of a song", SHEET_WORDS)?;
    slips::before_value(cursor)?;
    match statement {
        "channel" => {
            let staff = staff(cursor, word)?;
            if let Some(looped) = &sheet.looped {
                return Err(cursor.report(
                    Diagnostic::error(staff.span, "this is never played")
                        .related(looped.span, "this loop never ends")
                        .help("move it into the loop, or before it"),
                ));
            }
            sheet.intro.push(staff);
            Ok(())
        }
        "loop" => {
            let mut value = Vec::new();
            let starts = |cursor: &Cursor<'_>| cursor.peek().is_keyword("channel");
            cursor.block(starts, |cursor| {
                if !cursor.peek().is_keyword("channel") {
                    slips::notes_in_no_channel(cursor)?;
                }
                let word = cursor.expect_keyword("channel")?;
                staff(cursor, word).map(|staff| value.push(staff))
            })?;
            let span = word.span;
            once(cursor, word, &mut sheet.looped, Stated { value, span })
        }
        "tempo" => {
            let tempo = items::tempo(cursor, word)?;
            once(cursor, word, &mut sheet.tempo, tempo)
        }
        "beat" => {
            let rows = cursor.expr()?;
            cursor.choice("the unit of a beat", &["rows", "row"])?;
            once(cursor, word, &mut sheet.beat, rows)
        }
        "end" => {
            cursor.expect_keyword("after")?;
            let rows = cursor.expr()?;
            cursor.choice("the unit of a song's length", &["rows", "row"])?;
            once(cursor, word, &mut sheet.end, rows)
        }
        "meter" => {
            let meter = items::meter(cursor)?;
            once(cursor, word, &mut sheet.meter, meter)
        }
        "step" => {
            let step = items::length(cursor)?;
            once(cursor, word, &mut sheet.step, step)
        }
        "transpose" => {
            let transpose = if cursor.eat_keyword("best") {
                let span = word.span.to(cursor.previous().span);
                let range = cursor.eat_keyword("in").then(|| cursor.range());
                Transpose::Best(span, range.transpose()?)
            } else {
                Transpose::By(cursor.expr()?)
            };
            once(cursor, word, &mut sheet.transpose, transpose)
        }
        "tuning" => {
            let reference = if cursor.eat_keyword("best") {
                Reference::Best(word.span.to(cursor.previous().span))
            } else {
                let hertz = amount(cursor)?;
                cursor.expect_keyword("hz")?;
                Reference::Hertz(hertz)
            };
            once(cursor, word, &mut sheet.tuning, reference)
        }
        "tolerance" => {
            let cents = cursor.expr()?;
            cursor.choice("the unit of a tolerance", &["cents", "cent"])?;
            once(cursor, word, &mut sheet.tolerance, cents)
        }
        _ => {
            let names: Vec<&str> = Tv::ALL.iter().map(|tv| tv.name()).collect();
            let tv = Tv::ALL[cursor.choice("a TV standard", &names)?];
            once(cursor, word, &mut sheet.written_for, tv)
        }
    }
}

fn staff<'a>(cursor: &mut Cursor<'a>, word: Token<'a>) -> Parsed<Staff<'a>> {
    Ok(Staff { channel: channel(cursor)?, span: word.span.to(cursor.previous().span), items: items::block(cursor)? })
}
