//! Puts each of the compiler's diagnostics on the tokens that it is about.

use crate::input::{Input, Origin};
use crate::report::Report;
use crate::spell::Position;
use proc_macro2::{Ident, Span};
use quote::quote;
use vcsnd_core::{Diagnostic, Diagnostics, Severity};
use vcsnd_lang::parsed::Excerpt;

impl Report {
    pub fn add(&mut self, diagnostics: &Diagnostics, input: &Input) {
        let (shown, rest) = diagnostics.digest();
        for diagnostic in shown {
            let message = input.message(diagnostic);
            let ends = diagnostic.span.and_then(|span| input.ends(span));
            let (first, last) = ends.unwrap_or((Span::call_site(), Span::call_site()));
            if diagnostic.severity == Severity::Warning {
                self.warning(first, message);
            } else {
                // Stable Rust cannot join spans, but an error about two tokens underlines all between them.
                let [first, last] = [first, last].map(|span| Ident::new("_", span));
                self.errors.push(syn::Error::new_spanned(quote!(#first #last), message).into_compile_error());
            }
        }
        match rest {
            Some(rest) if diagnostics.has_errors() => self.error(Span::call_site(), rest),
            Some(rest) => self.warning(Span::call_site(), rest),
            None => {}
        }
    }
}

impl Input {
    fn ends(&self, span: vcsnd_core::Span) -> Option<(Span, Span)> {
        match *self.origins.get(span.file.0 as usize)? {
            Origin::Tokens => self.spelling.ends(span.bytes()),
            Origin::String(literal) | Origin::File(literal) => Some((literal, literal)),
        }
    }

    fn is_tokens(&self, span: vcsnd_core::Span) -> bool {
        matches!(self.origins.get(span.file.0 as usize), Some(Origin::Tokens))
    }

    /// An error has one span and one text, so the text holds all that the span cannot show.
    fn message(&self, diagnostic: &Diagnostic) -> String {
        let mut lines = vec![diagnostic.message.clone()];
        lines.extend(diagnostic.span.filter(|span| !self.is_tokens(*span)).and_then(|span| self.excerpt(span)));
        for (span, role) in diagnostic.related.iter().take(Diagnostics::MAX_RELATED) {
            let text = Excerpt::new(&self.sources, *span).map(|excerpt| excerpt.text).unwrap_or_default();
            let place = self.place(*span).map(|place| format!(" at {place}")).unwrap_or_default();
            lines.push(format!("note: `{text}`{place}: {role}"));
        }
        lines.extend(diagnostic.notes.iter().map(|note| format!("note: {note}")));
        lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
        lines.extend(diagnostic.lint.map(|lint| format!("note: `allow {}` silences this", lint.name())));
        lines.join("\n")
    }

    fn place(&self, span: vcsnd_core::Span) -> Option<String> {
        let location = self.sources.locate(span)?;
        Some(match self.origins.get(span.file.0 as usize)? {
            Origin::Tokens => {
                let Position { line, column } = Position::of(self.ends(span)?.0)?;
                format!("line {line}, column {column}")
            }
            Origin::String(_) => format!("line {}, column {} of the string", location.line, location.column),
            Origin::File(_) => location.to_string(),
        })
    }

    /// The place of `span`, its line, and a mark under it.
    fn excerpt(&self, span: vcsnd_core::Span) -> Option<String> {
        Some(format!("at {}\n{}", self.place(span)?, Excerpt::new(&self.sources, span)?))
    }
}
