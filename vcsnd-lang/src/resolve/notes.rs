//! A note's name where a script, a table or a drum needs an AUDF.

use super::{Constants, Resolver};
use crate::ast::{Expr, Scope, Term};
use crate::lex::Token;
use crate::music::{DEFAULT_TOLERANCE, Note, Scale, Tuning, describe_error};
use vcsnd_core::ir::{Instr, Operand, Target, TiaReg, Value};
use vcsnd_core::{Diagnostic, Diagnostics, Lint, Tv};

impl Constants<'_> {
    /// Whether `name` spells a note, and no definition hides it.
    pub fn is_note(&self, name: Token<'_>, scope: Scope) -> bool {
        Note::parse(name.text).is_some() && self.names.find(name.text, scope).is_none()
    }

    /// The note that `expr` consists of, if it does.
    pub fn note_in<'e>(&self, expr: &Expr<'e>) -> Option<Token<'e>> {
        match expr.terms[..] {
            [Term::Name(name)] if self.is_note(name, expr.scope) => Some(name),
            _ => None,
        }
    }
}

impl Resolver<'_, '_> {
    /// The AUDF of a note in a script or a table.
    pub(super) fn note(&mut self, name: Token<'_>) -> Option<i64> {
        let Some(wave) = self.wave else {
            let message = format!("`{}` has an AUDF only on a waveform, and none is stated here", name.text);
            let help =
                "put `MOVI AUDC, 4` or another waveform before it, or give its table one: `table NAME wave 4 { ... }`";
            return self.fail(Diagnostic::error(name.span, message).help(help));
        };
        let tv = self.module.settings.tv.unwrap_or(Tv::Ntsc);
        divider(name, wave, tv, DEFAULT_TOLERANCE, self.diagnostics).map(i64::from)
    }

    /// Follows what the last instruction that was resolved does to AUDC. One that may be skipped states no waveform.
    pub(super) fn follow_wave(&mut self) {
        const AUDC: Target = Target::Tia(TiaReg::Audc);
        let mut latest = self.module.code.iter().rev().map(|op| &op.instr);
        let (last, is_sure) = (latest.next(), !latest.next().is_some_and(Instr::is_test));
        match last {
            Some(Instr::Move(AUDC, Operand::Value(Value::Known(wave)))) if is_sure => self.wave = Some(*wave),
            Some(Instr::Move(AUDC, _) | Instr::Lkup(AUDC, ..)) => self.wave = None,
            _ => {}
        }
    }
}

/// The AUDF that comes nearest to the note `name` on waveform `wave`, with A4 at 440 Hz.
pub fn divider(name: Token<'_>, wave: u8, tv: Tv, tolerance: u16, diagnostics: &mut Diagnostics) -> Option<u8> {
    let pitch = f64::from(Note::parse(name.text)?.pitch());
    let Some(scale) = Scale::new(&[wave]) else {
        let error = Diagnostic::error(name.span, format!("waveform {wave} has no pitch, so it has no {}", name.text));
        diagnostics.push(error.help("write an AUDF from 0 to 31, or use waveform 1, 4, 6, 7, 12, 14 or 15"));
        return None;
    };
    let tuning = Tuning::new(tv, Tuning::CONCERT);
    let (tone, cents) = scale.nearest(pitch, tuning);
    if cents.abs().round() > f64::from(tolerance) {
        let message = format!("{} is {} on {}", name.text, describe_error(cents), tv.name().to_uppercase());
        let (low, high) = scale.range(tuning);
        let (low, high, audf) = (Note::nearest(low), Note::nearest(high), tone.audf);
        diagnostics.push(
            Diagnostic::warning(Lint::OutOfTune, name.span, message)
                .note(format!("waveform {wave} reaches from {low} to {high}, and its nearest is AUDF {audf}"))
                .help(format!("choose another note or waveform, or write `{audf}` to keep this tone"))
                .replace_with(audf.to_string()),
        );
    }
    Some(tone.audf)
}
