//! The top level of a file, where bare instructions may stand among the definitions.

use super::attributes::{describes_no_sound, is_description};
use super::{ALL_KEYWORDS, Cursor, Parsed, Parser, at_statement, body, is_statement_word};
use crate::ast::{Item, ItemKind, Scope};
use crate::index::NameKind;
use crate::lex::{Kind, Token};
use vcsnd_core::Diagnostic;

/// The script that a file's bare instructions make.
struct Bare<'a> {
    item: Item<'a>,
    /// Its place among the items, once it has an instruction or a label.
    place: Option<usize>,
}

impl<'a> Parser<'a> {
    /// Reads one file, whose bare instructions would be the script `bare_name`.
    pub fn file(&mut self, bare_name: &'a str, cursor: &mut Cursor<'a>) {
        let first = cursor.peek();
        let first_item = self.tree.items.len();
        let mut bare =
            Bare { item: self.new_item(ItemKind::BareScript, Token { text: bare_name, ..first }), place: None };
        while cursor.peek().kind != Kind::End {
            cursor.statement(at_statement, |cursor| self.top_statement(&mut bare, cursor));
        }

        let Bare { mut item, place } = bare;
        let mut others = self.tree.items[first_item..].iter();
        let script = others.find(|other| other.kind == ItemKind::Script);
        let Some(place) = place else {
            for span in item.attributes.descriptions() {
                cursor.report(describes_no_sound(span));
            }
            return;
        };
        if let Some(script) = script {
            if item.intact && cursor.faults() == 0 {
                let error = Diagnostic::error(item.name.span, "this stands outside any script")
                    .related(script.name.span, "a file with a `script` block can have no bare instructions");
                cursor.report(error.help("move it into a script: `script NAME { ... }`"));
            }
            item.intact = false;
        }
        item.extent = first.span.to(cursor.previous().span);
        let start = item.name.span.before();
        cursor.index.define(bare_name, start, NameKind::BareScript, Scope::GLOBAL).extent = item.extent;
        self.tree.items.insert(place, item);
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
        } else if is_description(word) {
            bare.item.attributes.accept(cursor).map(drop)
        } else if is_statement_word(word) {
            return self.item(cursor);
        } else {
            ALL_KEYWORDS.iter().for_each(|words| cursor.offer(words));
            bare.item.instructions.push(body::unparsed(cursor));
            Err(if word.is('}') {
                let error = Diagnostic::error(word.span, "this `}` closes nothing");
                cursor.report(error.help("remove it, or add the `{` that it should close").replace_with(""))
            } else {
                body::unknown_statement("an instruction or a definition", cursor)
            })
        };
        bare.item.intact &= cursor.faults() == faults;
        outcome
    }
}
