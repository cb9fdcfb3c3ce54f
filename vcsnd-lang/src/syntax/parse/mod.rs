//! From tokens to a [`Tree`].

mod attributes;
mod body;
mod file;
mod instruction;
mod items;
mod settings;

pub use attributes::{Attributes, Unit};

use super::ast::{Item, ItemKind, Tree};
use super::cursor::Scope;
use super::{Cursor, Kind, Token};
use crate::music::Score;
use vcsnd_core::ir::mnemonic::Mnemonic;

const KEYWORDS: &[&str] = &[
    "script",
    "routine",
    "song",
    "table",
    "bank",
    "input",
    "publish",
    "tv",
    "size",
    "backend",
    "optimize",
    "calls",
    "song_channel",
    "script_channel",
];

const ALL_KEYWORDS: [&[&str]; 3] = [KEYWORDS, attributes::KEYWORDS, Score::KEYWORDS];

/// Whether this is a mnemonic or a keyword.
pub fn is_statement_word(token: Token<'_>) -> bool {
    let is_among = |words: &&[&str]| words.iter().any(|word| token.is_keyword(word));
    token.kind == Kind::Word && (Mnemonic::named(token.text).is_some() || ALL_KEYWORDS.iter().any(is_among))
}

/// Where to go on after an error.
fn at_statement(cursor: &Cursor<'_>) -> bool {
    let (before, word) = (cursor.previous(), cursor.peek());
    let is_operand =
        matches!(before.kind, Kind::Punct(mark) if !"}):;".contains(mark)) || cursor.peek_at(1).starts_line;
    word.kind == Kind::Word
        && (word.starts_line
            || cursor.peek_at(1).is(':')
            || (!is_operand && is_statement_word(word) && !cursor.recovery.is_defined(word.text)))
}

#[derive(Default)]
pub struct Parser<'a> {
    tree: Tree<'a>,
    scopes: u32,
    /// The `bank` block that is being read.
    bank: Option<usize>,
}

impl<'a> Parser<'a> {
    pub fn finish(mut self) -> Tree<'a> {
        let tree = &mut self.tree;
        tree.constants.append(&mut tree.attributes.constants);
        for item in &mut tree.items {
            tree.constants.append(&mut item.attributes.constants);
        }
        self.tree
    }

    fn new_item(&mut self, kind: ItemKind, name: Token<'a>) -> Item<'a> {
        self.scopes += 1;
        Item {
            name,
            kind,
            scope: Scope(self.scopes),
            extent: name.span,
            bank: self.bank,
            attributes: Attributes { owner: Some(kind), ..Attributes::default() },
            parameters: Vec::new(),
            instructions: Vec::new(),
            labels: Vec::new(),
            intact: true,
        }
    }
}
