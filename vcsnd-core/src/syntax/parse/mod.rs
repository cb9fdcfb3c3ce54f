//! From tokens to a [`Tree`].

mod attributes;
mod body;
mod instruction;

pub use attributes::{Attributes, Unit};

use super::ast::{Input, Item, ItemKind, Tree};
use super::cursor::Scope;
use super::instructions::Mnemonic;
use super::{Cursor, Kind, Parsed, Token};
use crate::ir::{Reg, Stated};
use crate::music::Score;
use crate::{Backend, Call, CartridgeSize, Diagnostic, Optimize, Tv};

const KEYWORDS: &[&str] = &[
    "script", "routine", "song", "table", "bank", "input", "publish", "tv", "size", "backend",
    "optimize", "calls",
];

fn keywords() -> impl Iterator<Item = &'static str> {
    let lists = [KEYWORDS, attributes::KEYWORDS, Score::KEYWORDS];
    lists.into_iter().flatten().copied()
}

/// Whether this is a mnemonic or a keyword.
pub fn is_statement_word(token: Token<'_>) -> bool {
    token.kind == Kind::Word
        && (Mnemonic::named(token.text).is_some() || keywords().any(|word| token.is_keyword(word)))
}

/// Where to go on after an error.
fn at_statement(cursor: &Cursor<'_>) -> bool {
    let (before, word) = (cursor.previous(), cursor.peek());
    let is_operand = matches!(before.kind, Kind::Punct(mark) if !"}):;".contains(mark));
    let is_operand = is_operand || cursor.peek_at(1).starts_line;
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

/// The script that a file's bare instructions make.
struct Bare<'a> {
    item: Item<'a>,
    /// Its place among the items, once it has an instruction or a label.
    place: Option<usize>,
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

    /// Reads one file, whose bare instructions would be the script `bare_name`.
    pub fn file(&mut self, bare_name: &'a str, cursor: &mut Cursor<'a>) {
        let first = cursor.peek();
        let first_item = self.tree.items.len();
        let mut bare = Bare {
            item: self.new_item(
                ItemKind::BareScript,
                Token {
                    text: bare_name,
                    ..first
                },
            ),
            place: None,
        };
        while cursor.peek().kind != Kind::End {
            cursor.statement(at_statement, |cursor| self.top_statement(&mut bare, cursor));
        }

        let Bare { mut item, place } = bare;
        let mut others = self.tree.items[first_item..].iter();
        let script = others.find(|other| other.kind == ItemKind::Script);
        let Some(place) = place else {
            let Attributes {
                title,
                author,
                priority,
                ..
            } = item.attributes;
            let spans = [
                title.map(|it| it.span),
                author.map(|it| it.span),
                priority.map(|it| it.span),
            ];
            for span in spans.into_iter().flatten() {
                let error = Diagnostic::error(span, "this describes no sound");
                cursor.report(error.help("move it inside the braces of a script or a song"));
            }
            return;
        };
        if let Some(script) = script {
            if item.intact && cursor.faults() == 0 {
                let error = Diagnostic::error(item.name.span, "this stands outside any script")
                    .related(
                        script.name.span,
                        "a file with a `script` block can have no bare instructions",
                    );
                cursor.report(error.help("move it into a script: `script NAME { ... }`"));
            }
            item.intact = false;
        }
        item.extent = first.span.to(cursor.previous().span);
        self.tree.items.insert(place, item);
    }

    fn new_item(&mut self, kind: ItemKind, name: Token<'a>) -> Item<'a> {
        self.scopes += 1;
        Item {
            name,
            kind,
            scope: Scope(self.scopes),
            extent: name.span,
            bank: self.bank,
            attributes: Attributes {
                owner: Some(kind),
                ..Attributes::default()
            },
            parameters: Vec::new(),
            instructions: Vec::new(),
            labels: Vec::new(),
            intact: true,
        }
    }

    fn top_statement(&mut self, bare: &mut Bare<'a>, cursor: &mut Cursor<'a>) -> Parsed<()> {
        let word = cursor.peek();
        let faults = cursor.faults();
        let outcome = if body::at_code(cursor) {
            if bare.place.is_none() {
                bare.place = Some(self.tree.items.len());
                bare.item.name.span = word.span;
            }
            cursor.scope = bare.item.scope;
            let outcome = body::code(&mut bare.item, cursor);
            cursor.scope = Scope::GLOBAL;
            outcome
        } else if ["title", "author", "priority"]
            .iter()
            .any(|keyword| word.is_keyword(keyword))
        {
            bare.item.attributes.accept(cursor).map(drop)
        } else if is_statement_word(word) {
            return self.item(cursor);
        } else {
            bare.item.instructions.push(body::unparsed(cursor));
            Err(if word.is('}') {
                let error = Diagnostic::error(word.span, "this `}` closes nothing");
                cursor.report(error.help("remove it, or add the `{` that it should close"))
            } else {
                body::unknown_statement("an instruction or a definition", cursor)
            })
        };
        bare.item.intact &= cursor.faults() == faults;
        outcome
    }

    /// A definition or a setting, at the top level or in a bank.
    fn item(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        let word = cursor.peek();
        let choices = &mut self.tree.choices;
        match word.text.to_ascii_lowercase().as_str() {
            _ if body::at_code(cursor) => {
                let error = Diagnostic::error(word.span, "this stands outside any script");
                cursor
                    .report(error.help("in a bank, instructions go inside `script NAME { ... }`"));
                cursor.skip_until(|cursor| {
                    is_statement_word(cursor.peek()) && !body::at_code(cursor)
                });
            }
            "script" => self.block_item(ItemKind::Script, cursor)?,
            "routine" => self.block_item(ItemKind::Routine, cursor)?,
            "song" => self.block_item(ItemKind::Song, cursor)?,
            "table" => self.table(cursor)?,
            "bank" => self.bank(cursor)?,
            "input" => self.input(cursor)?,
            "publish" => list(cursor, |cursor| {
                self.tree
                    .outputs
                    .push(cursor.name("the published register's name")?);
                Ok(())
            })?,
            "tv" => choices
                .tv
                .push(setting("a TV standard", Tv::ALL, Tv::name, cursor)?),
            "size" => choices.size.push(setting(
                "a cartridge's size",
                CartridgeSize::ALL,
                CartridgeSize::name,
                cursor,
            )?),
            "backend" => {
                choices
                    .backend
                    .push(setting("a back end", Backend::ALL, Backend::name, cursor)?)
            }
            "optimize" => choices.optimize.push(setting(
                "what to optimize",
                Optimize::ALL,
                Optimize::name,
                cursor,
            )?),
            "calls" => list(cursor, |cursor| {
                choices
                    .calls
                    .push(choice("the name of a call", Call::ALL, Call::name, cursor)?);
                Ok(())
            })?,
            "title" | "author" | "priority" => {
                let error = Diagnostic::error(word.span, "this describes no sound");
                return Err(
                    cursor.report(error.help("move it inside the braces of a script or a song"))
                );
            }
            _ if self.tree.attributes.accept(cursor)? => {}
            _ if is_statement_word(word) => self.tree.score.item(cursor)?,
            _ => return Err(body::unknown_statement("a definition", cursor)),
        }
        Ok(())
    }

    fn block_item(&mut self, kind: ItemKind, cursor: &mut Cursor<'a>) -> Parsed<()> {
        let keyword = cursor.advance();
        let faults = cursor.faults();
        let name = cursor.name(&format!("the {}'s name", keyword.text.to_ascii_lowercase()))?;
        let mut item = self.new_item(kind, name);
        if kind == ItemKind::Routine {
            item.parameters =
                parameters(cursor).inspect_err(|_| cursor.recovery.doubt(name.text))?;
        }
        if !cursor.peek().is('{') {
            cursor.recovery.doubt(name.text);
            return Err(cursor.expected("`{`"));
        }
        cursor.scope = item.scope;
        if kind == ItemKind::Song {
            self.tree.score.song(name, cursor, &mut item.attributes);
        } else {
            // It fails only past the nesting limit, which leaves nothing to go on with.
            let _ = cursor.block(at_statement, |cursor| {
                self.body_statement(&mut item, cursor)
            });
        }
        cursor.scope = Scope::GLOBAL;
        item.extent = keyword.span.to(cursor.previous().span);
        item.intact = cursor.faults() == faults;
        self.tree.items.push(item);
        Ok(())
    }

    fn bank(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        let keyword = cursor.advance();
        if let Some(outer) = self.bank {
            let error = Diagnostic::error(keyword.span, "a bank cannot stand inside a bank")
                .related(self.tree.banks[outer].span, "inside this one");
            cursor.report(error.help("move it out of the braces"));
        }
        self.tree.banks.push(cursor.expr()?);
        let outer = self.bank.replace(self.tree.banks.len() - 1);
        let braces = cursor.block_before(&["bank"], at_statement, |cursor| self.item(cursor));
        self.bank = outer;
        braces.map(drop)
    }

    fn input(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        cursor.advance();
        let name = cursor.name("the input's name")?;
        let mut input = Input {
            name,
            range: None,
            first: None,
        };
        let mut rest = || {
            if !cursor.eat_keyword("in") {
                let help = format!(
                    "give its range and its first value: `input {} in 0..=31 = 8`",
                    name.text
                );
                return Err(cursor.expected_with("`in`", help));
            }
            let range = cursor.range()?;
            input.first = cursor.eat('=').then(|| cursor.expr()).transpose()?;
            input.range = Some(range);
            Ok(())
        };
        let outcome = rest();
        self.tree.inputs.push(input);
        outcome
    }
}

/// A routine's `(a, b)`, which may be left out.
fn parameters<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vec<Token<'a>>> {
    let mut parameters = Vec::new();
    if !cursor.eat('(') {
        return Ok(parameters);
    }
    while !cursor.eat(')') {
        let name = cursor.name("a parameter's name")?;
        if parameters.len() == usize::from(Reg::COUNT) {
            let message = format!("a routine has at most {} parameters", Reg::COUNT);
            let help = "they are its registers, and there are no more of those";
            return Err(cursor.report(Diagnostic::error(name.span, message).help(help)));
        }
        parameters.push(name);
        if !cursor.eat(',') && !cursor.peek().is(')') {
            return Err(cursor.expected("`,` or `)`"));
        }
    }
    Ok(parameters)
}

/// A keyword, and entries with commas between them.
fn list<'a>(
    cursor: &mut Cursor<'a>,
    mut entry: impl FnMut(&mut Cursor<'a>) -> Parsed<()>,
) -> Parsed<()> {
    cursor.advance();
    entry(cursor)?;
    while cursor.eat(',') {
        entry(cursor)?;
    }
    Ok(())
}

fn choice<T: Copy>(
    what: &str,
    all: &[T],
    name: fn(T) -> &'static str,
    cursor: &mut Cursor<'_>,
) -> Parsed<T> {
    let names: Vec<&str> = all.iter().copied().map(name).collect();
    Ok(all[cursor.choice(what, &names)?])
}

/// A keyword and its choice.
fn setting<T: Copy>(
    what: &str,
    all: &[T],
    name: fn(T) -> &'static str,
    cursor: &mut Cursor<'_>,
) -> Parsed<Stated<T>> {
    cursor.advance();
    let value = choice(what, all, name, cursor)?;
    Ok(Stated {
        value,
        span: cursor.previous().span,
    })
}
