//! What a program's code says about its tables.

use super::scan::Word;
use crate::columns::Column;
use std::collections::{HashMap, HashSet};
use vcsnd_core::Channel;
use vcsnd_core::ir::TiaReg;

#[derive(Default)]
pub(super) struct Usage<'a> {
    played: HashSet<&'a str>,
    /// For each variable that was last set from a table: the table, and which of the program's reads that was.
    variables: HashMap<&'a str, (&'a str, usize)>,
    /// For each table: the registers that get its values, each with the first read that it gets.
    registers: HashMap<&'a str, Vec<(usize, Column)>>,
    reads: usize,
}

/// The table that `sread(NAME)` or `NAME[index]` reads.
fn table_read<'a>(source: &[Word<'a>]) -> Option<&'a str> {
    match source {
        [call, open, name, ..] if call.is("sread") && open.is("(") => Some(name.text),
        [name, open, ..] if open.is("[") => Some(name.text),
        _ => None,
    }
}

impl<'a> Usage<'a> {
    pub fn note(&mut self, statement: &[Word<'a>]) {
        for (at, [first, second]) in statement.array_windows().enumerate() {
            if first.is("playsfx") {
                self.played.insert(second.text);
            } else if second.is("=")
                && (at == 0 || ["then", "else", "let"].iter().any(|word| statement[at - 1].is(word)))
            {
                self.assign(first.text, &statement[at + 2..]);
            }
        }
    }

    fn assign(&mut self, target: &'a str, source: &[Word<'a>]) {
        self.reads += 1;
        let read = table_read(source).map(|table| (table, self.reads));
        let read = read.or_else(|| self.variables.get(source.first()?.text).copied());
        match (Column::named(target), read) {
            (Some(register @ Column::Register(..)), Some((table, number))) => {
                let registers = self.registers.entry(table).or_default();
                if registers.iter().all(|(other_read, other)| *other != register && *other_read != number) {
                    registers.push((number, register));
                }
            }
            (_, Some(read)) => drop(self.variables.insert(target, read)),
            (_, None) => drop(self.variables.remove(target)),
        }
    }

    /// Whether a `playsfx` statement names the table.
    pub fn is_played(&self, table: &str) -> bool {
        self.played.contains(table)
    }

    /// The order in which the code reads a channel's three registers from the table, if it does.
    pub fn order(&self, table: &str) -> Option<[TiaReg; 3]> {
        let mut registers = self.registers.get(table)?.clone();
        registers.sort_by_key(|(read, _)| *read);
        Channel::BOTH.into_iter().find_map(|wanted| {
            let of_channel = registers.iter().filter_map(|(_, column)| match *column {
                Column::Register(register, channel) if channel == wanted => Some(register),
                _ => None,
            });
            of_channel.collect::<Vec<_>>().try_into().ok()
        })
    }
}
