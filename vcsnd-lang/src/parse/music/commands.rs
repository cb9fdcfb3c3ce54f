//! Words that take a value. Most stand among notes, and some are statements of a song too.

use super::items::before_value;
use super::{amount, shape, slips};
use crate::ast::Expr;
use crate::ast::music::{Amount, Command, ItemKind, Length, Tempo, TempoKind};
use crate::lex::Token;
use crate::parse::{Cursor, Parsed};
use vcsnd_core::Diagnostic;

/// Among notes each of these is a command before a value, and otherwise a name.
pub const COMMAND_WORDS: &[&str] =
    &["step", "meter", "pickup", "tempo", "volume", "staccato", "wave", "arpeggio", "vibrato", "sweep", "cue"];

pub fn eat_command(cursor: &mut Cursor<'_>, word: &str) -> bool {
    before_value(cursor) && cursor.eat_keyword(word)
}

/// The command that starts here among notes, if one does.
pub fn command<'a>(cursor: &mut Cursor<'a>) -> Parsed<Option<ItemKind<'a>>> {
    let word = cursor.peek();
    let Some(&name) = COMMAND_WORDS.iter().find(|name| eat_command(cursor, name)) else {
        return Ok(None);
    };
    let command = match name {
        "step" => {
            let step = length(cursor)?;
            slips::dot_after_step(&step, cursor);
            Command::Step(step)
        }
        "meter" => Command::Meter(meter(cursor)?),
        "pickup" => Command::Pickup(dotted_length(cursor)?),
        "tempo" => Command::Tempo(tempo(cursor, word)?),
        "volume" => Command::Volume(cursor.atom()?, shape::ramp_end(cursor)?),
        "staccato" => Command::Staccato(cursor.atom()?),
        "cue" => Command::Cue(cursor.atom()?),
        "wave" => Command::Wave(shape::list_among_notes(cursor)?),
        "arpeggio" => Command::Arpeggio(shape::list_among_notes(cursor)?),
        "vibrato" => Command::Vibrato(shape::vibrato(cursor, eat_command)?),
        _ => {
            let length = dotted_length(cursor)?;
            if cursor.peek().is_keyword("frames") {
                let help =
                    "among notes a sweep's length is in rows, as in `sweep 4`, or a note value, as in `sweep 1/4`";
                return Err(slips::refuse(cursor, "cannot stand here among notes", help));
            }
            return Ok(Some(ItemKind::Sweep(Box::new((length, shape::read(cursor, shape::SWEEP)?)))));
        }
    };
    Ok(Some(ItemKind::Command(Box::new(command))))
}

/// `3` or `3/8`.
pub fn length<'a>(cursor: &mut Cursor<'a>) -> Parsed<Length<'a>> {
    let count = cursor.atom()?;
    let per = cursor.eat('/').then(|| cursor.atom()).transpose()?;
    Ok(Length { span: count.span.to(cursor.previous().span), count: Some(count), per, is_dotted: false })
}

/// `3`, `3/8` or `1/4.`.
pub fn dotted_length<'a>(cursor: &mut Cursor<'a>) -> Parsed<Length<'a>> {
    let length = length(cursor)?;
    let is_dotted = length.per.is_some() && slips::touches_dot(cursor) && cursor.eat('.');
    Ok(Length { span: length.span.to(cursor.previous().span), is_dotted, ..length })
}

pub fn meter<'a>(cursor: &mut Cursor<'a>) -> Parsed<Length<'a>> {
    let meter = length(cursor)?;
    if meter.per.is_none() {
        let error = Diagnostic::error(meter.span, "a meter is a fraction");
        return Err(cursor.report(error.help("write it like `meter 3/4`")));
    }
    Ok(meter)
}

/// What follows the word `tempo`.
pub fn tempo<'a>(cursor: &mut Cursor<'a>, word: Token<'a>) -> Parsed<Tempo<'a>> {
    slips::before_value(cursor)?;
    let first = amount(cursor)?;
    let mut more: Vec<Expr<'a>> = Vec::new();
    while cursor.eat(',') {
        more.push(cursor.expr()?);
    }
    let is_bpm = cursor.choice("the unit of a tempo", &["bpm", "frames", "frame"])? == 0;
    let span = word.span.to(cursor.previous().span);
    let swing = eat_command(cursor, "swing").then(|| cursor.atom()).transpose()?;
    if cursor.peek().is('%') {
        return Err(slips::leave_out(cursor, "is not needed"));
    }
    let (message, help) = match first {
        bpm if is_bpm && more.is_empty() => return Ok(Tempo { span, kind: TempoKind::Bpm { bpm, swing } }),
        Amount::Whole(first) if !is_bpm && swing.is_none() => {
            more.insert(0, first);
            return Ok(Tempo { span, kind: TempoKind::Frames(more) });
        }
        _ if is_bpm => ("a tempo in BPM is one number", "for swing, write `tempo 120 bpm swing 60`"),
        _ => (
            "a tempo in frames is a list of whole numbers",
            "for swing or an average of 5.5, let rows take turns: `tempo 6, 5 frames`",
        ),
    };
    Err(cursor.report(Diagnostic::error(span, message).help(help)))
}
