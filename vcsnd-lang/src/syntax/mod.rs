//! From source text to a [`Module`]: the lexer, the parser and the resolver.

mod ast;
mod cursor;
mod expr;
mod lexer;
pub mod limits;
mod literal;
mod parse;
mod recovery;
mod registers;
mod resolve;
mod suggest;
mod token;
mod unexpected;

pub use cursor::{Cursor, Parsed, Reported};
pub use expr::Expr;
pub use literal::quote;
pub use parse::Attributes;
pub use registers::is_name;
pub use resolve::Constants;
pub use suggest::{did_you_mean, one_of};
pub use token::{Kind, Token};

use crate::Sources;
use crate::source::Dialect;
use parse::Parser;
use recovery::Recovery;
use std::path::Path;
use vcsnd_core::ir::Module;
use vcsnd_core::{Diagnostic, Diagnostics, FileId, Settings, Span};

/// Parses and resolves every file. After an error the module is still well formed, with the damaged blocks marked.
pub fn read(sources: &Sources, settings: &Settings, diagnostics: &mut Diagnostics) -> Module {
    let files = match lex(sources) {
        Ok(files) => files,
        Err(error) => {
            diagnostics.push(error);
            return Module::default();
        }
    };
    let bare_names: Vec<String> = sources.files().map(|file| name_of_stem(sources.name(file))).collect();
    let mut recovery = Recovery::default();
    files.iter().for_each(|tokens| recovery.survey(tokens));

    let mut parser = Parser::default();
    for ((file, tokens), bare_name) in sources.files().zip(files).zip(&bare_names) {
        recovery.start_file(sources.text(file), &tokens);
        let mut cursor = Cursor::new(tokens, sources.dialect(file), recovery);
        parser.file(bare_name, &mut cursor);
        diagnostics.append(cursor.diagnostics);
        recovery = cursor.recovery;
        if recovery.gave_up {
            return Module::default();
        }
    }

    let mut tree = parser.finish();
    let macro_call = sources.files().find(|file| sources.dialect(*file) == Dialect::RustTokens);
    tree.choices.overriding = macro_call;
    let module = resolve::resolve(tree, recovery.doubtful, settings, diagnostics);
    if module.sounds.is_empty() && !diagnostics.has_errors() {
        let mut files = sources.files();
        let start = files.next().map(|file| Span::new(file, 0..0));
        let error = Diagnostic::error(start, "the program has no sound");
        diagnostics.push(error.help("write some instructions, a `script NAME { ... }` or a `song NAME { ... }`"));
    }
    module
}

/// The tokens of one file, for tools that show source.
pub fn tokens(sources: &Sources, file: FileId) -> impl Iterator<Item = Token<'_>> {
    lexer::tokens(sources.text(file), file, sources.dialect(file))
}

/// The tokens of each file.
fn lex(sources: &Sources) -> Result<Vec<Vec<Token<'_>>>, Diagnostic> {
    let mut allowance = limits::MAX_TOKENS;
    let lex_file = |file| {
        crate::source::check_size(sources.name(file), sources.text(file).len())?;
        let mut lexer = tokens(sources, file);
        let tokens: Vec<Token<'_>> = lexer.by_ref().take(allowance).collect();
        allowance -= tokens.len();
        let Some(extra) = lexer.next() else {
            return Ok(tokens);
        };
        let message = format!("the program is longer than the limit of {} tokens", limits::MAX_TOKENS);
        Err(Diagnostic::error(extra.span, message).help("split it into programs that are built apart"))
    };
    sources.files().map(lex_file).collect::<Result<Vec<_>, _>>()
}

/// The name of the script that a file's bare instructions make.
fn name_of_stem(file_name: &str) -> String {
    let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
    let mut name = String::new();
    for letter in stem.chars().take(limits::MAX_NAME_LENGTH - 1) {
        name.push(if letter.is_ascii_alphanumeric() { letter } else { '_' });
    }
    if is_name(&name) { name } else { format!("_{name}") }
}

/// Every value, or `None` if one is missing. It goes on after a `None`, so that every fault is reported.
pub(crate) fn all_of<T>(values: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let values: Vec<Option<T>> = values.collect();
    values.into_iter().collect()
}
