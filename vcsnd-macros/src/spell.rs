//! Spells Rust tokens out as text, so that the one lexer reads them, and finds the tokens again from that text.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use std::collections::BTreeMap;
use std::ops::Range;
use vcsnd_lang::lex::quote;

#[derive(Default)]
pub struct Spelling {
    pub text: String,
    /// Each token's offset in `text`, in order.
    tokens: Vec<(usize, Span)>,
    /// Each `{ }` by its offset, since any of them may turn out to be an `{EXPR}`.
    braces: BTreeMap<usize, Group>,
}

/// Where a token is in its Rust file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub fn of(span: Span) -> Option<Position> {
        let span = proc_macro::is_available().then(|| span.unwrap())?;
        Some(Position { line: span.line(), column: span.column() })
    }
}

enum Pending {
    Tree(TokenTree),
    Close(&'static str, Span),
}

impl Spelling {
    pub fn new(trees: Vec<TokenTree>) -> Spelling {
        let mut spelling = Spelling::default();
        // A stack, so that no depth of brackets can overflow the compiler's.
        let mut pending: Vec<Pending> = without_docs(trees).rev().map(Pending::Tree).collect();
        while let Some(next) = pending.pop() {
            match next {
                Pending::Close(text, span) => spelling.push(text, span),
                Pending::Tree(TokenTree::Group(group)) => spelling.open(group, &mut pending),
                Pending::Tree(tree) => spelling.push(&leaf_text(&tree), tree.span()),
            }
        }
        spelling
    }

    fn open(&mut self, group: Group, pending: &mut Vec<Pending>) {
        let inner = without_docs(group.stream());
        let (open, close) = match group.delimiter() {
            // What `macro_rules!` captured as `$x:expr` stays one operand, whatever stands around it.
            Delimiter::None if inner.len() <= 1 => return pending.extend(inner.map(Pending::Tree)),
            Delimiter::None | Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Brace => ("{", "}"),
        };
        self.push(open, group.span_open());
        pending.push(Pending::Close(close, group.span_close()));
        pending.extend(inner.rev().map(Pending::Tree));
        if group.delimiter() == Delimiter::Brace {
            self.braces.insert(self.text.len() - 1, group);
        }
    }

    fn push(&mut self, text: &str, span: Span) {
        if let Some(&(offset, before)) = self.tokens.last() {
            let (before, here) = (Position::of(before), Position::of(span));
            let is_on_same_line = before.zip(here).is_some_and(|(a, b)| a.line == b.line && a < b);
            // Where lines are unknown, as under rust-analyzer, each `;` is taken to end one.
            let gap = match &self.text[offset..] {
                "$" | "%" => "",
                ";" if !is_on_same_line => "\n",
                _ if before.map(|it| it.line) != here.map(|it| it.line) => "\n",
                _ if matches!(text, "," | ":") => "",
                _ => " ",
            };
            self.text.push_str(gap);
        }
        self.tokens.push((self.text.len(), span));
        self.text.push_str(text);
    }

    /// The first and the last token of these bytes of the text.
    pub fn ends(&self, bytes: Range<usize>) -> Option<(Span, Span)> {
        let at = |offset: usize| {
            let after = self.tokens.partition_point(|(start, _)| *start <= offset);
            Some(self.tokens.get(after.checked_sub(1)?)?.1)
        };
        at(bytes.start).zip(at(bytes.end.saturating_sub(1).max(bytes.start)))
    }

    /// The Rust expression in the braces at `offset`, without the range after it, and the span of the braces.
    pub fn expression(&self, offset: usize) -> Option<(TokenStream, Span)> {
        let group = self.braces.get(&offset)?;
        let trees = group.stream().into_iter();
        let expression = trees.take_while(|tree| !matches!(tree, TokenTree::Ident(word) if word == "in"));
        Some((expression.collect(), group.span()))
    }
}

fn leaf_text(tree: &TokenTree) -> String {
    let text = tree.to_string();
    match (tree, string_value(tree)) {
        (_, Some(value)) => quote(&value),
        (TokenTree::Ident(_), _) => text.trim_start_matches("r#").to_owned(),
        // A character or a byte string, whose contents must not be taken for braces or comments.
        (TokenTree::Literal(_), _) if text.contains(['\'', '"']) => "'".to_owned(),
        _ => text,
    }
}

/// The value of a string literal, also of one that `macro_rules!` captured.
pub fn string_value(tree: &TokenTree) -> Option<String> {
    let is_string = match tree {
        TokenTree::Literal(literal) => literal.to_string().starts_with(['"', 'r']),
        TokenTree::Group(group) => group.delimiter() == Delimiter::None,
        _ => false,
    };
    let literal = is_string.then(|| syn::parse2::<syn::LitStr>(tree.clone().into()).ok())??;
    Some(literal.value())
}

/// `///` and `//!` comments reach a macro as `#[doc = "..."]` and `#![doc = "..."]`.
pub fn without_docs(trees: impl IntoIterator<Item = TokenTree>) -> std::vec::IntoIter<TokenTree> {
    let is_mark = |tree: &TokenTree, mark| matches!(tree, TokenTree::Punct(punct) if punct.as_char() == mark);
    let mut kept: Vec<TokenTree> = Vec::new();
    for tree in trees {
        let is_doc = matches!(&tree, TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket
            && matches!(group.stream().into_iter().next(), Some(TokenTree::Ident(word)) if word == "doc"));
        match &kept[..] {
            [.., hash] if is_doc && is_mark(hash, '#') => kept.truncate(kept.len() - 1),
            [.., hash, bang] if is_doc && is_mark(hash, '#') && is_mark(bang, '!') => kept.truncate(kept.len() - 2),
            _ => kept.push(tree),
        }
    }
    kept.into_iter()
}
