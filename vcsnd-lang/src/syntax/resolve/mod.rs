//! From a [`Tree`] to a [`Module`]: looks up every name and checks every value.

mod code;
mod constants;
mod definitions;
mod names;
mod operands;
mod settings;
mod values;

pub use constants::Constants;

use super::ast::{self, Item, ItemKind, Tree};
use super::{Expr, limits};
use std::collections::BTreeSet;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use vcsnd_core::ir::{
    Bank, Block, BlockId, BlockKind, Input, Module, Output, Pc, Song, Sound, SoundKind, Stated, Table, TableId, Value,
};
use vcsnd_core::{Diagnostic, Diagnostics, InputId, Settings, SoundId, Tv};

/// A negative value stands for its low byte.
const ANY_BYTE: RangeInclusive<i64> = -128..=255;

struct Resolver<'a, 'd> {
    constants: Constants<'a>,
    module: Module,
    banks: Vec<Option<Stated<Bank>>>,
    faulty: Faulty,
    diagnostics: &'d mut Diagnostics,
}

/// What has had an error, and holds stand-in values. Nothing can be said of a block that uses it.
#[derive(Default)]
struct Faulty {
    tables: BTreeSet<TableId>,
    inputs: BTreeSet<InputId>,
}

pub fn resolve<'a>(
    tree: Tree<'a>,
    doubtful: HashSet<&'a str>,
    caller: &Settings,
    diagnostics: &mut Diagnostics,
) -> Module {
    if let Some(error) = definitions::past_a_limit(&tree) {
        diagnostics.push(error);
        return Module::default();
    }
    let mut names = definitions::names(&tree, diagnostics);
    names.doubtful.extend(doubtful);
    let mut resolver = Resolver {
        constants: Constants::new(names, &tree.constants, diagnostics),
        module: Module::default(),
        banks: Vec::new(),
        faulty: Faulty::default(),
        diagnostics,
    };
    resolver.settings(&tree.choices, &tree.attributes, caller);
    tree.banks.iter().for_each(|number| resolver.bank(number));
    tree.inputs.iter().for_each(|input| resolver.input(input));
    tree.tables.iter().for_each(|table| resolver.table(table));
    let outputs = tree.outputs.iter().map(|name| Output { name: name.text.to_owned(), span: name.span });
    resolver.module.outputs = outputs.collect();

    let tv = resolver.module.settings.tv.unwrap_or(Tv::Ntsc);
    let stated_tv = |file| {
        let statements = &tree.choices.tv;
        let from_own = &statements[statements.partition_point(|tv| tv.span.file < file)..];
        let own = from_own.first().filter(|tv| tv.span.file == file);
        own.or(statements.first()).map(|tv| tv.value)
    };
    let mut songs = tree.score.lower(&resolver.constants, tv, &stated_tv, resolver.diagnostics).into_iter();
    for item in &tree.items {
        resolver.item(item, &mut songs);
    }
    for (block, item) in blocks(&tree.items) {
        resolver.code(item, block);
    }
    resolver.module
}

/// The scripts and routines.
fn blocks<'t, 'a>(items: &'t [Item<'a>]) -> impl Iterator<Item = (BlockId, &'t Item<'a>)> {
    (0..).map(BlockId).zip(items.iter().filter(|item| item.kind != ItemKind::Song))
}

impl Resolver<'_, '_> {
    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    fn bank(&mut self, number: &Expr<'_>) {
        let value = self.constants.within(number, 0..=limits::MAX_BANK, "`bank`", self.diagnostics);
        self.banks.push(value.map(|value| Stated { value: Bank(value as u8), span: number.span }));
    }

    fn input(&mut self, input: &ast::Input<'_>) {
        let name = input.name;
        let range = input.range.as_ref().and_then(|ends| self.range(ends, 0..=255, "an input"));
        let first = range.clone().and_then(|range| match &input.first {
            Some(first) => self.constants.within(first, range, &name.describe(), self.diagnostics),
            None => Some(*range.start()),
        });
        if range.is_none() {
            self.faulty.inputs.insert(InputId(self.module.inputs.len()));
        }
        let range = range.unwrap_or(0..=0);
        self.module.inputs.push(Input {
            name: name.text.to_owned(),
            span: name.span,
            range: *range.start() as u8..=*range.end() as u8,
            first: first.unwrap_or(*range.start()) as u8,
        });
    }

    fn table(&mut self, table: &ast::Table<'_>) {
        let entries = table.entries.iter();
        let entries =
            crate::syntax::all_of(entries.map(|entry| self.byte(entry, table.scope, ANY_BYTE, "a table's entry")));
        let entries = entries.filter(|_| table.intact).unwrap_or_else(|| {
            self.faulty.tables.insert(TableId(self.module.tables.len()));
            vec![Value::Known(0)]
        });
        self.module.tables.push(Table {
            name: table.name.text.to_owned(),
            span: table.name.span,
            entries,
            bank: table.bank.and_then(|index| self.banks[index]),
        });
    }

    /// Adds the sound and the block that `item` is, but not yet its code. A song with an error is left out.
    fn item(&mut self, item: &Item<'_>, songs: &mut impl Iterator<Item = Option<Song>>) {
        let attributes = &item.attributes;
        let bank = item.bank.and_then(|index| self.banks[index]);
        let budgets = self.budgets(attributes);
        self.allow(attributes, Some(item.extent));
        let priority = attributes.priority.as_ref();
        let priority =
            priority.and_then(|it| self.constants.within(&it.value, 0..=255, "`priority`", self.diagnostics));

        let block = BlockId(self.module.blocks.len());
        let (sound_kind, block_kind) = match item.kind {
            ItemKind::Song => (songs.next().flatten().map(SoundKind::Song), None),
            ItemKind::Routine => (None, Some(BlockKind::Routine { parameters: item.parameters.len() as u8 })),
            ItemKind::Script | ItemKind::BareScript => {
                (Some(SoundKind::Script(block)), Some(BlockKind::Script(SoundId(self.module.sounds.len()))))
            }
        };
        let start = self.module.blocks.last().map_or(Pc(0), |last| last.code.end);
        self.module.blocks.extend(block_kind.map(|kind| Block {
            name: item.name.text.to_owned(),
            span: item.name.span,
            kind,
            code: start..start.plus(item.instructions.len() as u32 + 1),
            bank,
            intact: item.intact,
        }));
        self.module.sounds.extend(sound_kind.map(|kind| Sound {
            name: item.name.text.to_owned(),
            span: item.name.span,
            kind,
            title: attributes.title.clone().map(|title| title.value),
            author: attributes.author.clone().map(|author| author.value),
            priority: priority.unwrap_or(0) as u8,
            bank,
            budget: budgets.cycles,
            ram_budget: budgets.ram,
        }));
    }
}
