//! The statements of a lowered song.

use super::{LOWERED_WORDS, at_keyword, channel, keyword, once, shape};
use crate::ast::Expr;
use crate::ast::music::{CueOp, Lowered, Op};
use crate::index::{Expect, NameKind};
use crate::parse::{Cursor, Parsed};
use vcsnd_core::ir::Stated;

const MNEMONICS: &[&str] = &["NOTE", "SLUR", "HOLD", "REST", "TEMPO", "LOOP"];
const CUE_MNEMONICS: &[&str] = &["CUE", "HOLD", "LOOP"];

pub fn statement<'a>(cursor: &mut Cursor<'a>, song: &mut Lowered<'a>) -> Parsed<()> {
    let word = cursor.peek();
    match keyword(cursor, "a statement of a song", LOWERED_WORDS)? {
        "rate" => {
            let rate = cursor.expr()?;
            once(cursor, word, &mut song.rate, rate)
        }
        "pace" => {
            let input = cursor.atom()?;
            once(cursor, word, &mut song.pace, input)
        }
        "cues" => {
            let mut value = Vec::new();
            let starts = |cursor: &Cursor<'_>| at_keyword(cursor, CUE_MNEMONICS);
            cursor.block(starts, |cursor| cue_op(cursor).map(|op| value.push(op)))?;
            once(cursor, word, &mut song.cues, Stated { value, span: word.span })
        }
        "envelope" => {
            let name = cursor.define(NameKind::Envelope, "the envelope's name")?;
            let shape = shape::read(cursor, shape::ENVELOPE)?;
            song.envelopes.push((name, shape));
            Ok(())
        }
        _ => {
            let track = &mut song.tracks[channel(cursor)?.index()];
            let span = word.span.to(cursor.previous().span);
            let mut value = Vec::new();
            let starts = |cursor: &Cursor<'_>| at_keyword(cursor, MNEMONICS);
            cursor.block(starts, |cursor| op(cursor).map(|op| value.push(op)))?;
            once(cursor, word, track, Stated { value, span })
        }
    }
}

fn next<'a>(cursor: &mut Cursor<'a>) -> Parsed<Expr<'a>> {
    cursor.expect(',')?;
    cursor.expr()
}

fn op<'a>(cursor: &mut Cursor<'a>) -> Parsed<Stated<Op<'a>>> {
    let first = cursor.peek().span;
    let value = match keyword(cursor, "an instruction of a track", MNEMONICS)? {
        "NOTE" => {
            let envelope = cursor.name("an envelope's name")?;
            cursor.mention(envelope, Expect::Envelope);
            let second = next(cursor)?;
            if cursor.peek().is(',') {
                Op::Note(envelope, Some([second, next(cursor)?]), next(cursor)?)
            } else {
                Op::Note(envelope, None, second)
            }
        }
        "SLUR" => Op::Slur([cursor.expr()?, next(cursor)?], next(cursor)?),
        "HOLD" => Op::Hold(cursor.expr()?),
        "REST" => Op::Rest(cursor.expr()?),
        "TEMPO" => Op::Tempo(cursor.expr()?),
        _ => Op::Loop,
    };
    Ok(Stated { value, span: first.to(cursor.previous().span) })
}

fn cue_op<'a>(cursor: &mut Cursor<'a>) -> Parsed<Stated<CueOp<'a>>> {
    let first = cursor.peek().span;
    let value = match keyword(cursor, "an instruction of `cues`", CUE_MNEMONICS)? {
        "CUE" => CueOp::Cue(cursor.expr()?),
        "HOLD" => CueOp::Hold(cursor.expr()?),
        _ => CueOp::Loop,
    };
    Ok(Stated { value, span: first.to(cursor.previous().span) })
}
