//! From source text to tokens, and what single tokens mean.

pub(crate) mod literal;
mod registers;
mod scan;
mod token;

pub use literal::quote;
pub use registers::{Register, is_name, no_such_register};
pub use token::{Kind, Token};

use crate::limits;
use crate::source::{Sources, check_size};
use vcsnd_core::Diagnostic;

/// The tokens of each file.
pub(crate) fn lex(sources: &Sources) -> Result<Vec<Vec<Token<'_>>>, Diagnostic> {
    let mut allowance = limits::MAX_TOKENS;
    let lex_file = |file| {
        check_size(sources.name(file), sources.text(file).len())?;
        let mut lexer = scan::tokens(sources.text(file), file, sources.dialect(file));
        let tokens: Vec<Token<'_>> = lexer.by_ref().take(allowance).collect();
        allowance -= tokens.len();
        let Some(extra) = lexer.next() else {
            return Ok(tokens);
        };
        let message = format!("the program is longer than the limit of {} tokens", limits::MAX_TOKENS);
        Err(Diagnostic::error(extra.span, message).help("split it into programs that are built apart"))
    };
    sources.files().map(lex_file).collect()
}
