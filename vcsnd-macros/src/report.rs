//! Errors as `compile_error!`, and warnings as uses of something deprecated.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

#[derive(Default)]
pub struct Report {
    /// Each is a `compile_error!`, which may stand for an expression or a statement.
    pub errors: Vec<TokenStream>,
    /// Statements.
    pub warnings: TokenStream,
}

impl Report {
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(syn::Error::new(span, message.into()).into_compile_error());
    }

    /// Stable Rust gives a macro no other way to warn than to use something deprecated.
    pub fn warning(&mut self, span: Span, message: String) {
        let name = Ident::new("Warning", span);
        self.warnings.extend(quote!({ #[deprecated(note = #message)] struct #name; let _ = #name; }));
    }
}
