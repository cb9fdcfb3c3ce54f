//! What a macro is given: files, and then tokens or one string.

use crate::report::Report;
use crate::spell::{Spelling, string_value, without_docs};
use proc_macro2::{Span, TokenStream, TokenTree};
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use vcsnd_core::Diagnostics;
use vcsnd_lang::Sources;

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
        let trees: Vec<TokenTree> = without_docs(tokens.into_iter().collect::<Vec<_>>()).collect();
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

    fn add_file(&mut self, name: &str, is_foreign: bool, span: Span, report: &mut Report) {
        let path = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(name);
        let path = std::path::absolute(&path).unwrap_or(path);
        let mut bytes = Vec::new();
        let limit = Sources::MAX_FILE_BYTES as u64 + 1;
        if let Err(error) = File::open(&path).and_then(|file| file.take(limit).read_to_end(&mut bytes)) {
            let help = "a path starts at the folder that holds your crate's Cargo.toml";
            return report.error(span, format!("cannot read {name}: {error}\nhelp: {help}"));
        }
        self.paths.push(path.to_string_lossy().into_owned());

        let added: Result<_, Diagnostics> = if is_foreign {
            let Some(source) = import(name, &bytes, span, report) else {
                return;
            };
            Ok(self.sources.add_text(format!("{name} (as imported)"), source))
        } else if name.to_ascii_lowercase().ends_with(".ttt") {
            return report.error(span, format!("{name} is not vcsnd source\nhelp: write `import` in place of `file`"));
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
