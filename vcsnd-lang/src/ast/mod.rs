//! A program as it is written, with its names not yet looked up.

mod expr;
pub mod music;

pub use expr::{Expr, Operator, Term};

use crate::lex::{Register, Token};
use music::Score;
use std::collections::HashSet;
use vcsnd_core::ir::Stated;
use vcsnd_core::ir::mnemonic::Mnemonic;
use vcsnd_core::{Backend, Call, CartridgeSize, Channel, FileId, Lint, Optimize, Span, Tv};

/// All the files together.
#[derive(Default)]
pub struct Tree<'a> {
    /// Scripts, routines and songs, in source order.
    pub items: Vec<Item<'a>>,
    pub tables: Vec<Table<'a>>,
    pub constants: Vec<Constant<'a>>,
    pub inputs: Vec<Input<'a>>,
    pub outputs: Vec<Token<'a>>,
    pub banks: Vec<Bank<'a>>,
    pub choices: Choices,
    /// The budgets and allowances of the whole program.
    pub attributes: Attributes<'a>,
    pub score: Score<'a>,
    /// Words in text that could not be parsed. That text may have defined them.
    pub doubtful: HashSet<&'a str>,
}

/// Every statement of a setting.
#[derive(Default)]
pub struct Choices {
    pub tv: Vec<Stated<Tv>>,
    pub size: Vec<Stated<CartridgeSize>>,
    pub backend: Vec<Stated<Backend>>,
    pub optimize: Vec<Stated<Optimize>>,
    pub song_channel: Vec<Stated<Channel>>,
    pub script_channel: Vec<Stated<Channel>>,
    pub calls: Vec<Call>,
    /// A macro's own tokens, which win over the files that it reads, as a command's options do.
    pub overriding: Option<FileId>,
}

impl Choices {
    /// Those of `statements` that are not overridden.
    pub fn deciding<'s, T>(&self, statements: &'s [Stated<T>]) -> &'s [Stated<T>] {
        let mut by_file = statements.chunk_by(|a, b| a.span.file == b.span.file);
        let overriding = by_file.find(|run| Some(run[0].span.file) == self.overriding);
        overriding.unwrap_or(statements)
    }
}

/// The block that a name belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope(pub u32);

impl Scope {
    /// Outside every script, routine and song.
    pub const GLOBAL: Scope = Scope(0);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Cycles,
    Scanlines,
    RamBytes,
    RomBytes,
}

#[derive(Default)]
pub struct Attributes<'a> {
    /// What they belong to, or `None` for the whole program.
    pub owner: Option<ItemKind>,
    pub title: Option<Stated<String>>,
    pub author: Option<Stated<String>>,
    pub priority: Option<Stated<Expr<'a>>>,
    pub holds_song: Option<Stated<()>>,
    pub background: Option<Stated<()>>,
    pub budgets: Vec<(Expr<'a>, Stated<Unit>)>,
    pub allowed: Vec<Lint>,
    pub constants: Vec<Constant<'a>>,
}

pub struct Item<'a> {
    pub name: Token<'a>,
    pub kind: ItemKind,
    pub scope: Scope,
    /// All of its source.
    pub extent: Span,
    /// An index into [`Tree::banks`].
    pub bank: Option<usize>,
    pub attributes: Attributes<'a>,
    pub parameters: Vec<Token<'a>>,
    pub instructions: Vec<Instruction<'a>>,
    /// Each label with the index of the instruction that it stands before.
    pub labels: Vec<(Token<'a>, usize)>,
    /// Whether it was parsed without an error.
    pub intact: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    Script,
    /// A file's bare instructions. Its name is not in the source.
    BareScript,
    Routine,
    Song,
    Effect,
}

impl ItemKind {
    /// Whether its body is written as a song's is.
    pub fn is_music(self) -> bool {
        matches!(self, ItemKind::Song | ItemKind::Effect)
    }
}

pub struct Instruction<'a> {
    /// `None` if it could not be parsed.
    pub mnemonic: Option<Mnemonic>,
    pub operands: Vec<Operand<'a>>,
    pub span: Span,
}

pub enum Operand<'a> {
    Register(Register, Token<'a>),
    /// A name that stands alone, which need not be a constant's.
    Name(Token<'a>),
    Expr(Expr<'a>),
    /// `{EXPR}`, with the range that follows its `in`.
    Rust(Span, Option<Box<(Expr<'a>, Expr<'a>)>>),
}

impl Operand<'_> {
    pub fn span(&self) -> Span {
        match self {
            Operand::Register(_, token) | Operand::Name(token) => token.span,
            Operand::Expr(expr) => expr.span,
            Operand::Rust(span, _) => *span,
        }
    }
}

pub struct Bank<'a> {
    pub number: Expr<'a>,
    /// The amount of each `budget N bytes rom` in its braces.
    pub room: Vec<Expr<'a>>,
}

pub struct Table<'a> {
    pub name: Token<'a>,
    pub scope: Scope,
    pub bank: Option<usize>,
    /// The waveform on which a note's name stands for its AUDF.
    pub wave: Option<Expr<'a>>,
    pub entries: Vec<TableEntry<'a>>,
    pub intact: bool,
}

pub enum TableEntry<'a> {
    Value(Operand<'a>),
    /// `15..=8`, or `15..=8*2` with each value twice.
    Ramp(Operand<'a>, Expr<'a>, Option<Expr<'a>>),
    /// `[9, 8]*4`.
    Repeat(Vec<TableEntry<'a>>, Expr<'a>),
}

pub struct Constant<'a> {
    pub name: Token<'a>,
    pub scope: Scope,
    /// `None` if it could not be parsed.
    pub value: Option<Expr<'a>>,
}

pub struct Input<'a> {
    pub name: Token<'a>,
    /// `None` if it could not be parsed.
    pub range: Option<(Expr<'a>, Expr<'a>)>,
    pub first: Option<Expr<'a>>,
}
