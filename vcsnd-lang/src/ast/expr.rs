//! Constant expressions. They are kept in postfix order, so that a long one needs no deep recursion.

use super::Scope;
use crate::lex::Token;
use vcsnd_core::Span;

#[derive(Clone, Copy)]
pub enum Operator {
    Multiply,
    Divide,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
}

#[derive(Clone, Copy)]
pub enum Term<'a> {
    Number(i64),
    Name(Token<'a>),
    Negate(Span),
    Apply(Operator, Span),
}

pub struct Expr<'a> {
    pub span: Span,
    pub scope: Scope,
    pub terms: Vec<Term<'a>>,
}
