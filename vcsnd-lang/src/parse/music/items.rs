//! What a channel or a pattern holds.
//!
//! No item starts with a number or with `(`. That lets a word before one of those be a command, and any other word a
//! name, so that no name is reserved.

use super::{amount, slips};
use crate::ast::Expr;
use crate::ast::music::{Amount, Item, ItemKind, Length, Pitch, Suffixes, Tempo, TempoKind};
use crate::index::Expect;
use crate::lex::{Kind, Token};
use crate::parse::{Cursor, Parsed};
use vcsnd_core::Diagnostic;

pub fn block<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vec<Item<'a>>> {
    let mut items = Vec::new();
    cursor.block(|_| false, |cursor| item(cursor).map(|item| items.push(item)))?;
    Ok(items)
}

fn before_value(cursor: &Cursor<'_>) -> bool {
    let next = cursor.peek_at(1);
    next.kind == Kind::Number || next.is('(')
}

fn eat_command(cursor: &mut Cursor<'_>, word: &str) -> bool {
    before_value(cursor) && cursor.eat_keyword(word)
}

fn item<'a>(cursor: &mut Cursor<'a>) -> Parsed<Item<'a>> {
    let first = cursor.peek();
    let kind = kind(cursor)?;
    let suffixes = match kind {
        ItemKind::Bar | ItemKind::Step(_) | ItemKind::Meter(_) | ItemKind::Tempo(_) => None,
        _ => suffixes(cursor)?,
    };
    Ok(Item { span: first.span.to(cursor.previous().span), kind, suffixes })
}

fn kind<'a>(cursor: &mut Cursor<'a>) -> Parsed<ItemKind<'a>> {
    let first = cursor.peek();
    Ok(if eat_command(cursor, "tempo") {
        ItemKind::Tempo(Box::new(tempo(cursor, first)?))
    } else if eat_command(cursor, "step") {
        ItemKind::Step(Box::new(length(cursor)?))
    } else if eat_command(cursor, "meter") {
        ItemKind::Meter(Box::new(meter(cursor)?))
    } else if first.kind == Kind::Word || first.is('@') {
        ItemKind::Play(pitch(cursor)?)
    } else if cursor.eat('~') {
        ItemKind::Slur(pitch(cursor)?)
    } else if cursor.eat('>') {
        ItemKind::Slide(pitch(cursor)?)
    } else if cursor.eat('-') {
        ItemKind::Tie
    } else if cursor.eat('.') {
        ItemKind::Rest
    } else if cursor.eat('!') {
        ItemKind::Cut
    } else if cursor.eat('|') {
        ItemKind::Bar
    } else if cursor.eat('[') {
        ItemKind::Group(cursor.nested(|cursor| group(cursor, first))?)
    } else {
        return Err(slips::among_notes(cursor));
    })
}

fn group<'a>(cursor: &mut Cursor<'a>, opening: Token<'a>) -> Parsed<Vec<Item<'a>>> {
    let mut items = Vec::new();
    while !cursor.eat(']') {
        if cursor.peek().is('}') || cursor.peek().kind == Kind::End {
            let error = Diagnostic::error(opening.span, "this `[` is never closed");
            return Err(cursor.report(error.help("end the group with `]`")));
        }
        items.push(item(cursor)?);
    }
    Ok(items)
}

fn pitch<'a>(cursor: &mut Cursor<'a>) -> Parsed<Pitch<'a>> {
    if cursor.peek().kind == Kind::Word {
        let name = cursor.advance();
        cursor.mention(name, Expect::Music);
        // No expression goes on like `(C4 E4` or `(C4:`, so that is meant as a group.
        let third = cursor.peek_at(2);
        let is_group = cursor.peek_at(1).kind == Kind::Word && (third.kind == Kind::Word || third.is(':'));
        let has_cents = cursor.peek().is('(') && !is_group;
        let cents = has_cents.then(|| cursor.atom()).transpose()?;
        return Ok(Pitch::Named { name, cents });
    }
    if !cursor.eat('@') {
        return Err(cursor.expected("a note such as `C4`, or a raw AUDF such as `@17`"));
    }
    if cursor.peek().is('+') || cursor.peek().is('-') {
        return cursor.atom().map(Pitch::Relative);
    }
    if !cursor.eat('(') {
        return cursor.atom().map(Pitch::Divider);
    }
    let first = cursor.expr()?;
    let second = cursor.eat(',').then(|| cursor.expr()).transpose()?;
    cursor.expect(')')?;
    Ok(match second {
        Some(audf) => Pitch::Tone(first, audf),
        None => Pitch::Divider(first),
    })
}

fn suffixes<'a>(cursor: &mut Cursor<'a>) -> Parsed<Option<Box<Suffixes<'a>>>> {
    let mut suffixes: Option<Box<Suffixes<'a>>> = None;
    loop {
        let sign = cursor.peek();
        let (what, is_second) = if sign.is(':') || sign.is('/') {
            let slot = &mut suffixes.get_or_insert_default().length;
            ("length", slot.replace(length_suffix(cursor)?).is_some())
        } else if cursor.eat('*') {
            let slot = &mut suffixes.get_or_insert_default().times;
            ("repeat", slot.replace(cursor.atom()?).is_some())
        } else if sign.is('+') || sign.is('-') && before_value(cursor) {
            let slot = &mut suffixes.get_or_insert_default().shift;
            ("transposition", slot.replace(cursor.atom()?).is_some())
        } else {
            return Ok(suffixes);
        };
        if is_second {
            let span = sign.span.to(cursor.previous().span);
            let error = Diagnostic::error(span, format!("this is a second {what} for one item"));
            return Err(cursor.report(error.help("keep one")));
        }
    }
}

/// `:3`, `:3/8` or `/8`.
fn length_suffix<'a>(cursor: &mut Cursor<'a>) -> Parsed<Length<'a>> {
    let sign = cursor.advance();
    if sign.is(':') {
        return length(cursor);
    }
    let per = cursor.atom()?;
    // MML and LilyPond dot a note this way, and here it would quietly be a rest.
    let next = cursor.peek();
    if next.is('.') && next.span.start == per.span.end {
        let error = Diagnostic::error(next.span, "`.` is a rest, and does not lengthen a note");
        let help = "a dotted quarter is `:3/8`; for a rest, put a space before the `.`";
        return Err(cursor.report(error.help(help)));
    }
    Ok(Length { span: sign.span.to(per.span), count: None, per: Some(per) })
}

/// `3` or `3/8`.
pub fn length<'a>(cursor: &mut Cursor<'a>) -> Parsed<Length<'a>> {
    let count = cursor.atom()?;
    let per = cursor.eat('/').then(|| cursor.atom()).transpose()?;
    Ok(Length { span: count.span.to(cursor.previous().span), count: Some(count), per })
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
    let swing = eat_command(cursor, "swing").then(|| cursor.atom());
    let swing = swing.transpose()?;
    if cursor.peek().is('%') {
        return Err(slips::refuse(cursor, "is not needed", "leave it out"));
    }
    let (message, help) = match first {
        bpm if is_bpm && more.is_empty() => {
            let kind = TempoKind::Bpm { bpm, swing };
            return Ok(Tempo { span, kind });
        }
        Amount::Whole(first) if !is_bpm && swing.is_none() => {
            more.insert(0, first);
            let kind = TempoKind::Frames(more);
            return Ok(Tempo { span, kind });
        }
        _ if is_bpm => ("a tempo in BPM is one number", "for swing, write `tempo 120 bpm swing 60`"),
        _ => (
            "a tempo in frames is a list of whole numbers",
            "for swing or an average of 5.5, let rows take turns: `tempo 6, 5 frames`",
        ),
    };
    Err(cursor.report(Diagnostic::error(span, message).help(help)))
}
