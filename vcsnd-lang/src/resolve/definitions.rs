//! Counts what a program defines, and gives each name its meaning.

use super::blocks;
use super::names::{Meaning, Names};
use crate::ast::Scope;
use crate::ast::{ItemKind, Tree};
use crate::limits;
use vcsnd_core::ir::{Pc, Reg, TableId};
use vcsnd_core::{Diagnostic, Diagnostics, InputId, OutputId, Span};

pub fn past_a_limit(tree: &Tree<'_>) -> Option<Diagnostic> {
    let (mut instructions, mut sounds, mut routines) = (Vec::new(), Vec::new(), Vec::new());
    for item in &tree.items {
        instructions.extend(item.instructions.iter().map(|it| it.span));
        if item.kind == ItemKind::Routine { &mut routines } else { &mut sounds }.push(item.name.span);
    }
    let tables: Vec<_> = tree.tables.iter().map(|it| it.name.span).collect();
    let mut game_registers: Vec<_> = tree.inputs.iter().map(|input| input.name.span).collect();
    game_registers.extend(tree.outputs.iter().map(|name| name.span));

    let check = |what: &str, limit: usize, places: &[Span]| {
        let error =
            Diagnostic::error(*places.get(limit)?, format!("the program has more than the limit of {limit} {what}"));
        Some(error.help("remove some, or split it into programs that are built apart"))
    };
    check("instructions", limits::MAX_INSTRUCTIONS, &instructions)
        .or(check("sounds", limits::MAX_SOUNDS, &sounds))
        .or(check("routines", limits::MAX_ROUTINES, &routines))
        .or(check("tables", limits::MAX_TABLES, &tables))
        .or(check("inputs and published registers", limits::MAX_GAME_REGISTERS, &game_registers))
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
