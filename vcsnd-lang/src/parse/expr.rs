//! Constant expressions.

use super::{Cursor, Parsed};
use crate::ast::{Expr, Operator, Term};
use crate::index::Expect;
use crate::lex::{Kind, Register};
use vcsnd_core::Diagnostic;

/// Each operator with its spelling and how tightly it binds, which is as in Rust.
const OPERATORS: [(Operator, &str, u8); 8] = [
    (Operator::Multiply, "*", 5),
    (Operator::Divide, "/", 5),
    (Operator::Add, "+", 4),
    (Operator::Subtract, "-", 4),
    (Operator::ShiftLeft, "<<", 3),
    (Operator::ShiftRight, ">>", 3),
    (Operator::And, "&", 2),
    (Operator::Or, "|", 1),
];

impl<'a> Cursor<'a> {
    /// As long an expression as stands here.
    pub fn expr(&mut self) -> Parsed<Expr<'a>> {
        self.collect_terms(|cursor, terms| cursor.binary(0, terms))
    }

    /// A number, a name or an expression in parentheses, with any signs before it.
    pub fn atom(&mut self) -> Parsed<Expr<'a>> {
        self.collect_terms(Cursor::unary)
    }

    /// `a..=b`.
    pub fn range(&mut self) -> Parsed<(Expr<'a>, Expr<'a>)> {
        let low = self.expr()?;
        let has_dots = self.eat('.') && self.eat('.');
        if !(has_dots && self.eat('=')) {
            let help = "a range includes both its ends, as in `0..=31`";
            let gap = self.previous().span.after();
            return Err(self.expected_by("`..=`", |error| {
                if has_dots { error.help(help).fix(gap, "=") } else { error.help(help) }
            }));
        }
        Ok((low, self.expr()?))
    }

    fn collect_terms(&mut self, parse: fn(&mut Cursor<'a>, &mut Vec<Term<'a>>) -> Parsed<()>) -> Parsed<Expr<'a>> {
        let first = self.peek().span;
        let mut terms = Vec::with_capacity(1);
        parse(self, &mut terms)?;
        Ok(Expr { span: first.to(self.previous().span), scope: self.scope, terms })
    }

    pub(super) fn operator(&self) -> Option<(Operator, &'static str, u8)> {
        OPERATORS.iter().copied().find(|(_, spelling, _)| {
            let mut marks = spelling.chars().enumerate();
            marks.all(|(ahead, mark)| self.peek_at(ahead).is(mark))
        })
    }

    /// Operands joined by operators that bind more tightly than `outer`.
    fn binary(&mut self, outer: u8, terms: &mut Vec<Term<'a>>) -> Parsed<()> {
        self.unary(terms)?;
        while let Some((operator, spelling, strength)) = self.operator()
            && strength > outer
        {
            let first = self.peek().span;
            self.position += spelling.len();
            let span = first.to(self.previous().span);
            self.binary(strength, terms)?;
            terms.push(Term::Apply(operator, span));
        }
        Ok(())
    }

    fn unary(&mut self, terms: &mut Vec<Term<'a>>) -> Parsed<()> {
        let mut negations = Vec::new();
        while let Kind::Punct(prefix @ ('-' | '+' | '#')) = self.peek().kind {
            let span = self.advance().span;
            negations.extend((prefix == '-').then_some(Term::Negate(span)));
        }
        let token = self.peek();
        match token.kind {
            Kind::Number => terms.push(Term::Number(self.integer()?.value)),
            Kind::Word if Register::named(token.text).is_some() => {
                self.advance();
                let message = format!("{} is a register, not a constant", token.describe());
                let help = "an expression is worked out before the script runs; \
                    use `ADDI`, `ADDR` and their like to compute with registers";
                return Err(self.report(Diagnostic::error(token.span, message).help(help)));
            }
            Kind::Word if !self.at_next_statement() => {
                self.advance();
                terms.push(Term::Name(self.mention(token, Expect::Constant)));
            }
            Kind::Punct('(') => self.nested(|cursor| {
                cursor.advance();
                cursor.binary(0, terms)?;
                cursor.expect(')').map(drop)
            })?,
            Kind::Punct('{') if !self.previous().is_keyword("bank") => {
                let help = "in a macro's tokens, `{EXPR}` may stand for a whole one-byte operand \
                    or table entry, and for nothing else";
                return Err(self.expected_with("a value", help));
            }
            _ => return Err(self.expected("a value")),
        }
        terms.extend(negations.into_iter().rev());
        Ok(())
    }

    /// Whether the word here can only be the start of the next statement, so that an operand is missing.
    pub(super) fn at_next_statement(&self) -> bool {
        let word = self.peek();
        word.starts_line && super::is_statement_word(word) && !self.recovery.is_defined(word.text)
    }
}
