//! What each token of a program is: which names it defines, and where it uses them.
//!
//! The parser fills the index as it reads, so a name in a faulty statement is in it too. Reports and editors use it.

pub use crate::ast::Scope;

use crate::lex::{Kind, Token};
use crate::source::Sources;
use std::collections::HashMap;
use vcsnd_core::ir::mnemonic::Slot;
use vcsnd_core::{FileId, Span};

/// An editor writes this word at its cursor, and [`Index::expected`] then lists the words that could stand there.
pub const PLACEHOLDER: &str = "__cursor__";

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// Every token of every file, in order.
    pub tokens: Vec<Lexeme>,
    /// In source order, but a file's bare script follows the file's other definitions.
    pub definitions: Vec<Definition>,
    /// Inner blocks come before those that hold them.
    pub blocks: Vec<Block>,
    /// The keywords that the parser looked for where [`PLACEHOLDER`] stands.
    pub expected: Vec<String>,
}

/// A token with its part in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lexeme {
    pub span: Span,
    pub kind: Kind,
    pub role: Role,
    /// Each note, and each entry of a table, counts as a statement.
    pub starts_statement: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A keyword, a mnemonic, a register, a literal or punctuation.
    Plain,
    Defines(DefinitionId),
    Uses(DefinitionId),
    /// A name that the program does not define: a note, a predefined word or a mistake.
    Undefined(Expect, Scope),
}

/// What the grammar calls for where a name stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Constant,
    Operand(Slot),
    /// A note, an instrument, a drum or a pattern.
    Music,
    Envelope,
    /// The parser skipped the word after an error.
    Anything,
}

/// A place in [`Index::definitions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefinitionId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    pub kind: NameKind,
    /// The name in the source. For a bare script, the start of its first instruction.
    pub span: Span,
    /// The whole statement that defines it.
    pub extent: Span,
    pub scope: Scope,
    /// A constant's value, unless it has an error.
    pub value: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Constant,
    Parameter,
    Label,
    Script,
    /// A file's bare instructions, which are named after the file.
    BareScript,
    Song,
    Effect,
    Routine,
    Table,
    Input,
    Published,
    Instrument,
    Drum,
    Pattern,
    Envelope,
}

/// Names in different namespaces never clash, so a song and its pattern may both be called `theme`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Namespace {
    Code,
    Music,
    Envelopes,
}

/// A statement that has braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its first word, such as `script` or `channel`.
    pub keyword: Span,
    /// From its `{` to its `}`, or to its last token if it is never closed.
    pub braces: Span,
}

impl NameKind {
    pub fn namespace(self) -> Namespace {
        match self {
            NameKind::Instrument | NameKind::Drum | NameKind::Pattern => Namespace::Music,
            NameKind::Envelope => Namespace::Envelopes,
            _ => Namespace::Code,
        }
    }
}

impl Expect {
    /// Where the name is looked up.
    pub fn namespaces(self) -> &'static [Namespace] {
        match self {
            Expect::Operand(Slot::Condition) => &[],
            Expect::Constant | Expect::Operand(_) => &[Namespace::Code],
            Expect::Music => &[Namespace::Music],
            Expect::Envelope => &[Namespace::Envelopes],
            Expect::Anything => &[Namespace::Envelopes, Namespace::Music, Namespace::Code],
        }
    }
}

impl Role {
    /// What the token defines or uses.
    pub fn definition(self) -> Option<DefinitionId> {
        match self {
            Role::Defines(id) | Role::Uses(id) => Some(id),
            Role::Plain | Role::Undefined(..) => None,
        }
    }
}

impl Index {
    /// The tokens of one file.
    pub fn tokens_of(&self, file: FileId) -> &[Lexeme] {
        let start = self.tokens.partition_point(|token| token.span.file < file);
        let end = self.tokens.partition_point(|token| token.span.file <= file);
        &self.tokens[start..end]
    }

    /// Each place that uses a definition, in source order.
    pub fn uses(&self, id: DefinitionId) -> impl Iterator<Item = Span> {
        self.tokens.iter().filter(move |token| token.role == Role::Uses(id)).map(|token| token.span)
    }

    /// The blocks whose braces hold `span`, from the innermost outward.
    pub fn blocks_around(&self, span: Span) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.braces.contains(span))
    }

    pub(crate) fn add_tokens(&mut self, tokens: &[Token<'_>]) {
        let plain = |&Token { span, kind, .. }| Lexeme { span, kind, role: Role::Plain, starts_statement: false };
        self.tokens.extend(tokens.iter().map(plain));
    }

    pub(crate) fn token_mut(&mut self, span: Span) -> Option<&mut Lexeme> {
        let position = self.tokens.binary_search_by_key(&span, |token| token.span).ok()?;
        Some(&mut self.tokens[position])
    }

    pub(crate) fn define(&mut self, name: &str, span: Span, kind: NameKind, scope: Scope) -> &mut Definition {
        let id = DefinitionId(self.definitions.len() as u32);
        if let Some(token) = self.token_mut(span) {
            token.role = Role::Defines(id);
        }
        self.definitions.push(Definition { name: name.to_owned(), kind, span, extent: span, scope, value: None });
        &mut self.definitions[id.0 as usize]
    }

    /// Gives the constant whose name stands at `name` its value.
    pub(crate) fn set_value(&mut self, name: Span, value: Option<i64>) {
        if let Some(&mut Lexeme { role: Role::Defines(id), .. }) = self.token_mut(name) {
            self.definitions[id.0 as usize].value = value;
        }
    }

    /// Links each name to its definition, once all are known. A block's own names hide the global ones.
    pub(crate) fn link(&mut self, sources: &Sources) {
        let mut defined = HashMap::new();
        for (id, definition) in (0..).map(DefinitionId).zip(&self.definitions) {
            let key = (definition.kind.namespace(), definition.scope, definition.name.as_str());
            let known = defined.entry(key).or_insert(id);
            // A bare script gives way to anything else that has its file's name.
            if self.definitions[known.0 as usize].kind == NameKind::BareScript {
                *known = id;
            }
        }
        for token in &mut self.tokens {
            let Role::Undefined(expect, scope) = token.role else { continue };
            let name = sources.slice(token.span);
            let find = |scope| expect.namespaces().iter().find_map(|space| defined.get(&(*space, scope, name)));
            if let Some(&id) = find(scope).or_else(|| find(Scope::GLOBAL)) {
                token.role = Role::Uses(id);
            }
        }
    }
}

impl std::ops::Index<DefinitionId> for Index {
    type Output = Definition;

    fn index(&self, id: DefinitionId) -> &Definition {
        &self.definitions[id.0 as usize]
    }
}
