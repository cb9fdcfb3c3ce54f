//! From tokens to a [`Tree`].

mod attributes;
mod body;
mod cursor;
mod expr;
mod file;
mod indexing;
mod instruction;
mod items;
pub mod music;
mod recovery;
mod settings;
mod table;
mod unexpected;

use crate::ast::{Attributes, Item, ItemKind, Scope, Tree};
use crate::index::Index;
use crate::lex::{Kind, Token, is_name};
use crate::limits;
use crate::source::{Dialect, Sources};
use cursor::{Cursor, Parsed, Reported};
use recovery::Recovery;
use std::path::Path;
use vcsnd_core::Diagnostics;
use vcsnd_core::ir::mnemonic::Mnemonic;

/// Parses the tokens of every file. There is no tree if the source is past a limit.
pub fn parse<'a>(
    sources: &'a Sources,
    files: Vec<Vec<Token<'a>>>,
    bare_names: &'a [String],
    diagnostics: &mut Diagnostics,
) -> (Option<Tree<'a>>, Index) {
    let (mut recovery, mut index) = (Recovery::new(bare_names), Index::default());
    for tokens in &files {
        recovery.survey(tokens);
        index.add_tokens(tokens);
    }

    let mut parser = Parser::default();
    for ((file, tokens), bare_name) in sources.files().zip(files).zip(bare_names) {
        recovery.start_file(sources.text(file), &tokens);
        let mut cursor = Cursor::new(tokens, sources.dialect(file), recovery, index);
        parser.file(bare_name, &mut cursor);
        diagnostics.append(cursor.diagnostics);
        (recovery, index) = (cursor.recovery, cursor.index);
        if recovery.gave_up {
            break;
        }
    }
    index.link(sources);

    let mut tree = parser.finish();
    tree.choices.overriding = sources.files().find(|file| sources.dialect(*file) == Dialect::RustTokens);
    tree.doubtful = recovery.doubtful;
    ((!recovery.gave_up).then_some(tree), index)
}

/// For each file, the name of the script that its bare instructions would make.
pub fn bare_names(sources: &Sources) -> Vec<String> {
    sources.files().map(|file| name_of_stem(sources.name(file))).collect()
}

fn name_of_stem(file_name: &str) -> String {
    let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
    let letters = stem.chars().take(limits::MAX_NAME_LENGTH - 1);
    let name: String = letters.map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
    if is_name(&name) { name } else { format!("_{name}") }
}

const KEYWORDS: &[&str] = &[
    "script",
    "routine",
    "song",
    "effect",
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

const ALL_KEYWORDS: [&[&str]; 3] = [KEYWORDS, attributes::KEYWORDS, music::DEFINITION_WORDS];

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
