//! Counts what a program defines, and gives each name its meaning.

use super::blocks;
use super::names::{Meaning, Names};
use crate::ast::{ItemKind, Scope, Tree};
use crate::limits;
use vcsnd_core::ir::{Pc, Reg, TableId};
use vcsnd_core::{Diagnostic, Diagnostics, InputId, OutputId, Span};

pub fn past_a_limit(tree: &Tree<'_>) -> Option<Diagnostic> {
    let instructions = tree.items.iter().flat_map(|item| &item.instructions).map(|instruction| instruction.span);
    let items = |are_routines| {
        let items = tree.items.iter().filter(move |item| (item.kind == ItemKind::Routine) == are_routines);
        items.map(|item| item.name.span)
    };
    let game_registers = tree.inputs.iter().map(|input| &input.name).chain(&tree.outputs).map(|name| name.span);
    too_many("instructions", limits::MAX_INSTRUCTIONS, instructions)
        .or(too_many("sounds", limits::MAX_SOUNDS, items(false)))
        .or(too_many("routines", limits::MAX_ROUTINES, items(true)))
        .or(too_many("tables", limits::MAX_TABLES, tree.tables.iter().map(|table| table.name.span)))
        .or(too_many("inputs and published registers", limits::MAX_GAME_REGISTERS, game_registers))
}

fn too_many(what: &str, limit: usize, mut places: impl Iterator<Item = Span>) -> Option<Diagnostic> {
    let error = Diagnostic::error(places.nth(limit)?, format!("the program has more than the limit of {limit} {what}"));
    Some(error.help("remove some, or split it into programs that are built apart"))
}

pub fn names<'a>(tree: &Tree<'a>, diagnostics: &mut Diagnostics) -> Names<'a> {
    let mut names = Names::default();
    names.macro_call = tree.choices.overriding;
    let mut define = |name, scope, meaning| names.define(name, scope, meaning, diagnostics);
    for (index, constant) in tree.constants.iter().enumerate() {
        define(constant.name, constant.scope, Meaning::Constant(index));
    }
    for (index, table) in tree.tables.iter().enumerate() {
        define(table.name, table.scope, Meaning::Table(TableId(index)));
    }
    for (index, input) in tree.inputs.iter().enumerate() {
        define(input.name, Scope::GLOBAL, Meaning::Input(InputId(index)));
    }
    for (index, output) in tree.outputs.iter().enumerate() {
        define(*output, Scope::GLOBAL, Meaning::Output(OutputId(index)));
    }
    for song in tree.items.iter().filter(|item| item.kind.is_music()) {
        define(song.name, Scope::GLOBAL, if song.kind == ItemKind::Song { Meaning::Song } else { Meaning::Effect });
    }
    let mut start = Pc(0);
    let mut bare_scripts = Vec::new();
    for (block, item) in blocks(&tree.items) {
        match item.kind {
            ItemKind::Routine => define(item.name, Scope::GLOBAL, Meaning::Routine(block)),
            ItemKind::BareScript => bare_scripts.push((item, start)),
            _ => define(item.name, Scope::GLOBAL, Meaning::Script(start)),
        }
        for (number, parameter) in (0..).zip(&item.parameters) {
            define(*parameter, item.scope, Meaning::Parameter(Reg(number)));
        }
        for &(label, index) in &item.labels {
            define(label, item.scope, Meaning::Label(start.plus(index as u32)));
        }
        start = start.plus(item.instructions.len() as u32 + 1);
    }
    // A file called fade.vcsnd may well hold a routine or a table called `fade`, which then keeps the name.
    for (item, start) in bare_scripts {
        match names.find(item.name.text, Scope::GLOBAL) {
            None => names.define(item.name, Scope::GLOBAL, Meaning::Script(start), diagnostics),
            Some(other)
                if item.intact && matches!(other.meaning, Meaning::Script(_) | Meaning::Song | Meaning::Effect) =>
            {
                let message = format!("two sounds are called `{}`", item.name.text);
                let error = Diagnostic::error(item.name.span, message)
                    .related(other.name.span, "the other one")
                    .note("bare instructions are a script that is named after its file");
                diagnostics.push(error.help("rename the file, or put the instructions in `script NAME { ... }`"));
            }
            Some(_) => {}
        }
    }
    names
}
