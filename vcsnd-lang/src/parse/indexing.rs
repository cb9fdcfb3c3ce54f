//! How the grammar tells the [`Index`](crate::index::Index) what its tokens are.

use super::{Cursor, Parsed};
use crate::index::{Expect, NameKind, PLACEHOLDER, Role};
use crate::lex::{Kind, Register, Token};
use vcsnd_core::Span;

impl<'a> Cursor<'a> {
    /// The name that a definition gives.
    pub fn define(&mut self, kind: NameKind, what: &str) -> Parsed<Token<'a>> {
        let name = self.name(what)?;
        self.index.define(name.text, name.span, kind, self.scope);
        Ok(name)
    }

    /// Notes that `name` refers to a definition, if there is one.
    pub fn mention(&mut self, name: Token<'a>, expect: Expect) -> Token<'a> {
        if name.kind == Kind::Word
            && Register::named(name.text).is_none()
            && let Some(token) = self.index.token_mut(name.span)
            && token.role == Role::Plain
        {
            token.role = Role::Undefined(expect, self.scope);
        }
        name
    }

    /// Notes that one of `words` could stand here.
    pub(super) fn offer(&mut self, words: &[&str]) {
        if self.peek().text == PLACEHOLDER {
            self.index.expected.extend(words.iter().copied().map(String::from));
        }
    }

    /// Notes the statement that started at `first` and has just ended. It made the definitions from `earlier` on.
    pub(super) fn end_statement(&mut self, first: Span, earlier: usize) {
        if let Some(token) = self.index.token_mut(first) {
            token.starts_statement = true;
        }
        let extent = first.to(self.previous().span);
        for definition in &mut self.index.definitions[earlier..] {
            // Those of inner statements have their extents already.
            if definition.extent == definition.span && definition.kind != NameKind::Parameter {
                definition.extent = extent;
            }
        }
    }
}
