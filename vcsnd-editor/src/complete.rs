//! What could stand at the cursor.
//!
//! The word at the cursor is replaced by a placeholder, and the source is parsed again. What the parser took the
//! placeholder for says what belongs there, so no second grammar is kept here.

use crate::analysis::{Edit, Position, edited, noun};
use crate::highlight::Class;
use crate::keywords::KEYWORDS;
use crate::place::Place;
use std::collections::HashSet;
use std::ops::Range;
use vcsnd_core::Span;
use vcsnd_core::ir::mnemonic::{Mnemonic, Slot};
use vcsnd_core::ir::{Cond, Reg, TiaReg};
use vcsnd_lang::Sources;
use vcsnd_lang::index::{Expect, Index, NameKind, PLACEHOLDER, Role, Scope};
use vcsnd_lang::music::Note;

/// C1 to B7, which the TIA's waveforms cover between them.
const NOTES: Range<i32> = 24..108;

/// The words that suit one place, whatever has been typed of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// The word at the cursor, which a completion replaces. It may be empty.
    pub span: Span,
    /// The likeliest come first.
    pub items: Vec<Completion>,
}

/// A word to offer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The word.
    pub label: String,
    /// What it is.
    pub class: Class,
    /// In Markdown: how it is used and what it does. It may be empty.
    pub description: String,
}

impl Completion {
    fn new(label: impl ToString, class: Class) -> Completion {
        Completion { label: label.to_string(), class, description: String::new() }
    }

    fn described(self, description: String) -> Completion {
        Completion { description, ..self }
    }
}

/// What could stand at `position`. In a comment, a string or a new name there is nothing to offer.
pub fn complete(sources: &Sources, position: Position) -> Completions {
    let span = Span::new(position.file, word_around(sources.text(position.file), position.offset));
    let sources = &edited(sources, &[Edit { span, text: PLACEHOLDER.to_owned() }]);
    let index = &vcsnd_lang::index(sources);
    let mut items = Site::find(span, index, sources).map(|site| site.completions()).unwrap_or_default();
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.label.clone()));
    Completions { span, items }
}

fn word_around(text: &str, offset: usize) -> Range<usize> {
    let is_part = |character: char| character.is_alphanumeric() || character == '_';
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let mut before = before.trim_end_matches(is_part);
    if let Some(letter) = before.strip_suffix('#')
        && let Some(rest) = letter.strip_suffix(|letter| matches!(letter, 'A'..='G' | 'a'..='g'))
    {
        before = rest;
    }
    before.len()..text.len() - after.trim_start_matches(is_part).len()
}

/// The placeholder, as the parser found it.
struct Site<'a> {
    index: &'a Index,
    span: Span,
    role: Role,
    starts_statement: bool,
    place: Place,
    /// The token before it.
    previous: &'a str,
}

impl<'a> Site<'a> {
    fn find(word: Span, index: &'a Index, sources: &'a Sources) -> Option<Site<'a>> {
        let tokens = index.tokens_of(word.file);
        let found = tokens.binary_search_by_key(&word.start, |token| token.span.start).ok()?;
        let token = tokens[found];
        let previous = found.checked_sub(1).map_or("", |before| sources.slice(tokens[before].span));
        let place = Place::of(token.span, index, sources);
        Some(Site {
            index,
            span: token.span,
            role: token.role,
            starts_statement: token.starts_statement,
            place,
            previous,
        })
    }

    fn completions(&self) -> Vec<Completion> {
        let mut items = match self.role {
            Role::Defines(_) => return Vec::new(),
            // What was being typed is a number.
            _ if matches!(self.previous, "$" | "%") => return Vec::new(),
            Role::Undefined(Expect::Constant, scope) => self.names(scope, &[NameKind::Constant]),
            Role::Undefined(Expect::Operand(slot), scope) => self.operands(slot, scope),
            Role::Undefined(Expect::Envelope, scope) => self.names(scope, &[NameKind::Envelope]),
            Role::Undefined(Expect::Music, scope) => self.music(scope),
            _ if !self.starts_statement && !self.index.expected.is_empty() => Vec::new(),
            // After an error the parser skips words, and the likeliest thing to follow is another statement.
            Role::Undefined(Expect::Anything, scope) if self.place == Place::Notes => self.music(scope),
            _ => self.statements(),
        };
        // The parser takes `1 cycle` too, but the manual writes the plural.
        let expected = &self.index.expected;
        let words = expected.iter().filter(|word| !expected.contains(&format!("{word}s")));
        items.extend(words.map(|word| Completion::new(word, Class::Keyword)));
        items
    }

    fn statements(&self) -> Vec<Completion> {
        let has_script_block =
            || self.index.definitions.iter().any(|it| it.kind == NameKind::Script && it.span.file == self.span.file);
        let takes_code = match self.place {
            Place::Top => !has_script_block(),
            place => matches!(place, Place::Script | Place::Routine),
        };
        let mnemonics = Mnemonic::ALL.iter().filter(|_| takes_code).map(|mnemonic| {
            let description = format!("`{}`\n\n{}", mnemonic.usage(), mnemonic.meaning());
            Completion::new(mnemonic.name(), Class::Mnemonic).described(description)
        });
        let keywords = KEYWORDS.iter().filter(|line| line.places.contains(&self.place)).flat_map(|line| {
            line.words().map(|word| Completion::new(word, Class::Keyword).described(line.to_string()))
        });
        mnemonics.chain(keywords).collect()
    }

    /// The names of these kinds that `scope` can see, its own first.
    fn names(&self, scope: Scope, kinds: &[NameKind]) -> Vec<Completion> {
        let of_scope =
            |scope| self.index.definitions.iter().filter(move |it| it.scope == scope && kinds.contains(&it.kind));
        let visible = of_scope(scope).chain(of_scope(Scope::GLOBAL));
        visible.map(|it| Completion::new(&it.name, Class::Name(it.kind)).described(noun(it.kind).to_owned())).collect()
    }

    fn music(&self, scope: Scope) -> Vec<Completion> {
        let notes = NOTES.map(|number| Completion::new(Note(number), Class::Note));
        if matches!(self.previous, "~" | ">") {
            return notes.collect();
        }
        if self.place != Place::Notes {
            // This follows `from`.
            return self.names(scope, &[NameKind::Instrument, NameKind::Drum]);
        }
        let names = self.names(scope, &[NameKind::Instrument, NameKind::Drum, NameKind::Pattern]);
        names.into_iter().chain(self.statements()).chain(notes).collect()
    }

    fn operands(&self, slot: Slot, scope: Scope) -> Vec<Completion> {
        use NameKind::*;
        let (kinds, tia, takes_registers): (&[NameKind], &[TiaReg], bool) = match slot {
            Slot::Changed => (&[Parameter], &[], true),
            Slot::Written => (&[Parameter, Published], &TiaReg::ALL, true),
            Slot::Truncated => (&[], &[TiaReg::Audf, TiaReg::Audv], false),
            Slot::Read => (&[Parameter, Input], &[], true),
            Slot::Arguments => (&[Parameter, Input, Constant], &[], true),
            Slot::Byte | Slot::Frames => (&[Constant], &[], false),
            Slot::Label if self.place == Place::Routine => (&[Label], &[], false),
            Slot::Label => (&[Label, Script, BareScript], &[], false),
            Slot::Table => (&[Table], &[], false),
            Slot::Routine => (&[Routine], &[], false),
            Slot::Condition => return Cond::ALL.map(|it| Completion::new(it.name(), Class::Keyword)).into(),
        };
        let general = (0..Reg::COUNT).filter(|_| takes_registers).map(|number| format!("REG{number}"));
        let registers = tia.iter().map(|register| register.name().to_owned()).chain(general);
        let mut items = self.names(scope, kinds);
        items.extend(registers.map(|name| Completion::new(name, Class::Register)));
        items
    }
}
