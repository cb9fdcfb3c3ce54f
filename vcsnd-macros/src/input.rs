//! What a macro is given: files, and then tokens or one string.

use crate::report::Report;
use crate::spell::{Spelling, string_value, without_docs};
use proc_macro2::{Span, TokenStream, TokenTree};
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use vcsnd_core::{Diagnostic, Diagnostics};
use vcsnd_lang::Sources;
use vcsnd_lang::lex::is_name;

/// The name of the script that bare instructions make, when they are in no file.
const BARE_NAME: &str = "sound";

/// Where one of the sources came from. A span cannot point into a string or a file, so their literal stands for them.
#[derive(Clone, Copy)]
pub enum Origin {
    Tokens,
    String(Span),
    File(Span),
}

#[derive(Default)]
pub struct Input {
    pub sources: Sources,
    /// For each of the sources.
    pub origins: Vec<Origin>,
    pub spelling: Spelling,
    /// The files that were read, for cargo to watch.
    pub paths: Vec<String>,
}

impl Input {
    pub fn read(tokens: TokenStream, report: &mut Report) -> Input {
        let mut input = Input::default();
        let trees: Vec<TokenTree> = without_docs(tokens).collect();
        let mut rest = &trees[..];
        while let [TokenTree::Ident(word), literal, after @ ..] = rest
            && (word == "file" || word == "import")
            && let Some(name) = string_value(literal)
        {
            input.add_file(&name, word == "import", literal.span(), report);
            rest = match after {
                [TokenTree::Punct(mark), after @ ..] if matches!(mark.as_char(), ',' | ';') => after,
                _ => after,
            };
        }
        match rest {
            [] => {}
            [literal] if let Some(text) = string_value(literal) => {
                if text.ends_with(".vcsnd") && !text.contains(char::is_whitespace) {
                    let help = "to read a file, put `file` before its path";
                    report.error(literal.span(), format!("a string alone is source, not a path\nhelp: {help}"));
                }
                input.sources.add_text(BARE_NAME, text);
                input.origins.push(Origin::String(literal.span()));
            }
            _ => {
                input.spelling = Spelling::new(rest.to_vec());
                input.sources.add_tokens(BARE_NAME, input.spelling.text.clone());
                input.origins.push(Origin::Tokens);
            }
        }
        input
    }

    /// Replaces the errors of `cartridge!(LOW, HIGH)`, whose author takes the macro to join `Script` consts.
    pub fn clarify(&self, errors: Diagnostics) -> Diagnostics {
        let items: Vec<&str> = self.spelling.text.trim_end_matches(',').split(',').collect();
        let is_path = |item: &&str| item.split("::").map(str::trim).all(is_name);
        // One word alone may be a misspelt mnemonic.
        let is_misspelt =
            items.len() == 1 && errors.iter().flat_map(|it| &it.fixes).any(|fix| is_name(&fix.replacement));
        let file = self.sources.files().last().filter(|_| items.iter().all(is_path) && !is_misspelt);
        let Some(file) = file else { return errors };
        let span = vcsnd_core::Span::new(file, 0..self.spelling.text.len());
        Diagnostic::error(span, "expected source: a macro cannot see the value of a `Script` const")
            .help("join consts with `vcsnd::Builder` in a build script, or write each sound here as `script NAME { ... }`")
            .into()
    }

    fn add_file(&mut self, name: &str, is_import: bool, span: Span, report: &mut Report) {
        let path = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(name);
        let path = std::path::absolute(&path).unwrap_or(path);
        let mut bytes = Vec::new();
        let limit = Sources::MAX_FILE_BYTES as u64 + 1;
        if let Err(error) = File::open(&path).and_then(|file| file.take(limit).read_to_end(&mut bytes)) {
            let help = "a path starts at the folder that holds your crate's Cargo.toml";
            return report.error(span, format!("cannot read {name}: {error}\nhelp: {help}"));
        }
        self.paths.push(path.to_string_lossy().into_owned());

        let added: Result<_, Diagnostics> = if is_import || is_foreign(&path) {
            let Some(source) = import(name, &bytes, span, report) else {
                return;
            };
            Ok(self.sources.add_text(format!("{name} (as imported)"), source))
        } else {
            self.sources.add_file(name, &bytes)
        };
        match added {
            Ok(_) => self.origins.push(Origin::File(span)),
            Err(errors) => report.error(span, errors.to_string().trim_end()),
        }
    }
}

#[cfg(feature = "import")]
use vcsnd_import::is_foreign;

/// Without the importers, only the commonest kind of file is recognised, to say which feature it needs.
#[cfg(not(feature = "import"))]
fn is_foreign(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ttt"))
}

#[cfg(feature = "import")]
fn import(name: &str, bytes: &[u8], span: Span, report: &mut Report) -> Option<String> {
    let imported = vcsnd_import::import(name, bytes, &vcsnd_import::Options::default());
    let imported = imported.map_err(|error| report.error(span, error.to_string())).ok()?;
    for warning in imported.warnings {
        report.warning(span, format!("{}: {}", warning.location(name), warning.message));
    }
    Some(imported.source)
}

#[cfg(not(feature = "import"))]
fn import(_: &str, _: &[u8], span: Span, report: &mut Report) -> Option<String> {
    let help = "add `features = [\"import\"]` to the dependency, or convert the file once with `vcsnd import`";
    report.error(span, format!("`import` needs the `import` feature of vcsnd\nhelp: {help}"));
    None
}
