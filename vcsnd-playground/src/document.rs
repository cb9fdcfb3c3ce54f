//! The one file in the editor.

use serde_json::{Value, json};
use vcsnd_core::{Diagnostics, Program, Settings, Severity, Span};
use vcsnd_editor::{Analysis, Edit};
use vcsnd_lang::Sources;

pub fn sources(name: &str, text: &str) -> Sources {
    let mut sources = Sources::new();
    sources.add_text(name, text);
    sources
}

pub fn compile(name: &str, text: &str) -> Result<Program, String> {
    vcsnd_lang::compile(&sources(name, text), &Settings::default()).map_err(message)
}

pub fn message(errors: Diagnostics) -> String {
    errors.to_string()
}

/// Converts between the compiler's offsets, in bytes, and JavaScript's.
pub struct Offsets {
    /// For each byte and for the end, the UTF-16 units before its character.
    units: Vec<u32>,
}

impl Offsets {
    pub fn new(text: &str) -> Offsets {
        let (mut units, mut before) = (Vec::with_capacity(text.len() + 1), 0);
        for character in text.chars() {
            units.extend(std::iter::repeat_n(before, character.len_utf8()));
            before += character.len_utf16() as u32;
        }
        units.push(before);
        Offsets { units }
    }

    pub fn range(&self, span: Span) -> [u32; 2] {
        [span.start, span.end].map(|byte| self.units[byte as usize])
    }

    pub fn byte(&self, unit: u32) -> usize {
        self.units.partition_point(|before| *before < unit).min(self.units.len() - 1)
    }

    /// With an `analysis`, each also has its quick fixes.
    pub fn diagnostics(&self, diagnostics: &Diagnostics, analysis: Option<&Analysis>) -> Value {
        let each = diagnostics.digest().0.into_iter().map(|diagnostic| {
            let notes = diagnostic.notes.iter().map(|note| format!("note: {note}"));
            let help = diagnostic.help.iter().map(|help| format!("help: {help}"));
            let fixes = analysis.into_iter().flat_map(|analysis| analysis.quick_fixes(diagnostic));
            let change = |edit: &Edit| json!({ "range": self.range(edit.span), "text": edit.text });
            let fixes = fixes
                .map(|fix| json!({ "title": fix.title, "edits": fix.edits.iter().map(change).collect::<Value>() }));
            json!({
                "severity": if diagnostic.severity == Severity::Warning { "warning" } else { "error" },
                "range": diagnostic.span.map(|span| self.range(span)),
                "message": diagnostic.message,
                "details": notes.chain(help).collect::<Value>(),
                "fixes": fixes.collect::<Value>(),
            })
        });
        each.collect()
    }
}
