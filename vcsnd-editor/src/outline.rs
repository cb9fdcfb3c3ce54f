//! A file's definitions as a tree.

use crate::analysis::{Analysis, has_scope, noun};
use std::cmp::Reverse;
use vcsnd_core::{FileId, Span};
use vcsnd_lang::index::NameKind;

/// A definition, with those that it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: NameKind,
    /// The same in words, such as "published register".
    pub detail: &'static str,
    /// Where its name stands.
    pub span: Span,
    /// All of its source.
    pub extent: Span,
    /// Its labels, patterns and other local names.
    pub children: Vec<Symbol>,
}

impl Analysis {
    /// The definitions of `file`, in source order.
    pub fn outline(&self, file: FileId) -> Vec<Symbol> {
        let mut definitions: Vec<_> = self.index.definitions.iter().filter(|it| it.span.file == file).collect();
        definitions.sort_by_key(|it| (it.extent.start, Reverse(it.extent.end), it.kind != NameKind::BareScript));
        let mut outline = Vec::new();
        for definition in definitions {
            let (name, kind, span, extent) =
                (definition.name.clone(), definition.kind, definition.span, definition.extent);
            insert(Symbol { name, kind, detail: noun(kind), span, extent, children: Vec::new() }, &mut outline);
        }
        outline
    }
}

fn insert(symbol: Symbol, siblings: &mut Vec<Symbol>) {
    match siblings.last_mut() {
        Some(last) if has_scope(last.kind) && last.extent.contains(symbol.extent) => insert(symbol, &mut last.children),
        _ => siblings.push(symbol),
    }
}
