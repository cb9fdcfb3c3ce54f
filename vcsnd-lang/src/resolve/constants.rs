//! Works out constant expressions, in 64 bits and with Rust's rounding.

use super::names::{Meaning, Names, Wanted};
use crate::ast::{Constant, Expr, Operator, Scope, Term};
use crate::lex::Token;
use std::ops::RangeInclusive;
use vcsnd_core::{Diagnostic, Diagnostics, Span};

pub const CONSTANT: Wanted = Wanted {
    noun: "constant",
    suits: |meaning| matches!(meaning, Meaning::Constant(_)),
    reserved: &[],
    remedy: "define it with `const NAME = ...`",
};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    /// The constants that it uses are being worked out.
    Open,
    /// `None` after an error.
    Known(Option<i64>),
}

/// The value of every `const`, and what every other name means.
pub struct Constants<'a> {
    pub(super) names: Names<'a>,
    states: Vec<State>,
}

impl<'a> Constants<'a> {
    /// A constant may use a later one, so they are visited depth first. The stack is explicit because a chain
    /// of them may be as long as the source.
    pub(super) fn new(names: Names<'a>, definitions: &[Constant<'a>], diagnostics: &mut Diagnostics) -> Constants<'a> {
        let mut constants = Constants { names, states: vec![State::Waiting; definitions.len()] };
        let mut pending: Vec<(usize, bool)> = (0..definitions.len()).rev().map(|index| (index, false)).collect();
        while let Some((index, is_ready)) = pending.pop() {
            let expr = definitions[index].value.as_ref();
            if is_ready {
                let value = expr.and_then(|expr| constants.value(expr, diagnostics));
                constants.states[index] = State::Known(value);
            } else if constants.states[index] == State::Waiting {
                constants.states[index] = State::Open;
                pending.push((index, true));
                for term in expr.iter().flat_map(|expr| &expr.terms) {
                    if let Term::Name(name) = term
                        && let Some(used) = constants.names.find(name.text, definitions[index].scope)
                        && let Meaning::Constant(used) = used.meaning
                    {
                        pending.push((used, false));
                    }
                }
            }
        }
        constants
    }

    /// The value of each constant in turn, or `None` where it has an error.
    pub(super) fn values(&self) -> impl Iterator<Item = Option<i64>> {
        self.states.iter().map(|state| if let State::Known(value) = state { *value } else { None })
    }

    /// `None` if there is an error, here or in a constant that `expr` uses.
    pub fn value(&self, expr: &Expr<'_>, diagnostics: &mut Diagnostics) -> Option<i64> {
        let mut stack: Vec<Option<i64>> = Vec::new();
        for &term in &expr.terms {
            let (operator, span, left, right) = match term {
                Term::Number(value) => {
                    stack.push(Some(value));
                    continue;
                }
                Term::Name(name) => {
                    stack.push(self.named(name, expr.scope, diagnostics));
                    continue;
                }
                Term::Negate(span) => (Operator::Subtract, span, Some(0), stack.pop()?),
                Term::Apply(operator, span) => {
                    let right = stack.pop()?;
                    (operator, span, stack.pop()?, right)
                }
            };
            stack.push(left.zip(right).and_then(|(left, right)| {
                apply(operator, span, left, right).map_err(|error| diagnostics.push(error)).ok()
            }));
        }
        stack.pop()?
    }

    /// The same, but a value outside `range` is reported as one that `what` does not take.
    pub fn within(
        &self,
        expr: &Expr<'_>,
        range: RangeInclusive<i64>,
        what: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<i64> {
        let value = self.value(expr, diagnostics)?;
        if !range.contains(&value) {
            diagnostics.push(out_of_range(expr.span, value, &range, what));
            return None;
        }
        Some(value)
    }

    pub(super) fn named(&self, name: Token<'_>, scope: Scope, diagnostics: &mut Diagnostics) -> Option<i64> {
        let found = self.names.require(name, scope, CONSTANT, diagnostics)?;
        let error = match found.meaning {
            Meaning::Constant(index) => match self.states[index] {
                State::Known(value) => return value,
                _ => Diagnostic::error(name.span, format!("`{}` is defined in terms of itself", name.text))
                    .related(found.name.span, "defined here")
                    .help("give one constant of the circle a value that does not depend on the others"),
            },
            _ => self.names.mismatch(name, found, "a constant")?.help("only numbers and constants make a value"),
        };
        diagnostics.push(error);
        None
    }
}

pub fn out_of_range(span: Span, value: i64, range: &RangeInclusive<i64>, what: &str) -> Diagnostic {
    let (low, high) = (*range.start(), *range.end());
    let nearest = value.min(high).max(low);
    Diagnostic::error(span, format!("{what} takes {low} to {high}, but this is {value}"))
        .help(format!("the nearest value in range is {nearest}"))
        .replace_with(nearest.to_string())
}

fn apply(operator: Operator, span: Span, left: i64, right: i64) -> Result<i64, Diagnostic> {
    let shift = || {
        let bits = u32::try_from(right).ok().filter(|bits| *bits < i64::BITS);
        bits.ok_or_else(|| {
            let mut error = out_of_range(span, right, &(0..=63), "a shift");
            // It points at the operator, which a number must not replace.
            error.fixes.clear();
            error
        })
    };
    let result = match operator {
        Operator::Divide if right == 0 => {
            return Err(Diagnostic::error(span, "this divides by zero").help("change the divisor"));
        }
        Operator::Divide => left.checked_div(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::ShiftLeft => i64::try_from(i128::from(left) << shift()?).ok(),
        Operator::ShiftRight => Some(left >> shift()?),
        Operator::And => Some(left & right),
        Operator::Or => Some(left | right),
    };
    result.ok_or_else(|| Diagnostic::error(span, "this overflows 64 bits").help("use smaller numbers"))
}
