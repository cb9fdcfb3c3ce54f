//! Writes out a table's ramps and repeats.

use super::{ANY_BYTE, Resolver, all_of};
use crate::ast::{self, Expr, Operand, Scope, TableEntry};
use crate::limits::MAX_TABLE_ENTRIES;
use std::iter::repeat_n;
use vcsnd_core::Diagnostic;
use vcsnd_core::ir::{Table, TableId, Value};

const WHAT: &str = "a table's entry";

impl Resolver<'_, '_> {
    pub(super) fn table(&mut self, table: &ast::Table<'_>) {
        let entries = self.sound_entries(table).unwrap_or_else(|| {
            self.faulty.tables.insert(TableId(self.module.tables.len()));
            vec![Value::Known(0)]
        });
        let bank = table.bank.and_then(|index| self.banks[index]);
        self.module.tables.push(Table { name: table.name.text.to_owned(), span: table.name.span, entries, bank });
    }

    /// `None` if an error was reported.
    fn sound_entries(&mut self, table: &ast::Table<'_>) -> Option<Vec<Value>> {
        self.wave = match &table.wave {
            Some(wave) => Some(self.constants.within(wave, 0..=15, "a waveform", self.diagnostics)? as u8),
            None => None,
        };
        let (count, entries) = self.entries(&table.entries, table.scope).filter(|_| table.intact)?;
        if (1..=MAX_TABLE_ENTRIES).contains(&count) {
            return Some(entries);
        }
        let error = Diagnostic::error(table.name.span, format!("`{}` has {count} entries", table.name.text));
        self.fail(error.help(format!("a table holds from 1 to {MAX_TABLE_ENTRIES}, which is what an index can reach")))
    }

    /// How many values `entries` stand for, and as many of those as a table holds.
    fn entries(&mut self, entries: &[TableEntry<'_>], scope: Scope) -> Option<(usize, Vec<Value>)> {
        let (mut count, mut values) = (0_usize, Vec::new());
        all_of(entries.iter().map(|entry| {
            let room = MAX_TABLE_ENTRIES - values.len();
            let added = match entry {
                TableEntry::Value(operand) => {
                    let value = self.byte(operand, scope, ANY_BYTE, WHAT)?;
                    values.extend(repeat_n(value, room.min(1)));
                    1
                }
                TableEntry::Ramp(first, last, times) => {
                    let (first, last) = (self.ramp_start(first, scope), self.ramp_end(last));
                    let (first, last, times) = (first?, last?, times.as_ref().map_or(Some(1), |it| self.times(it))?);
                    let ramp = (0..=(last - first).abs()).map(|at| first + at * (last - first).signum());
                    values.extend(ramp.flat_map(|value| repeat_n(Value::Known(value as u8), times)).take(room));
                    (first.abs_diff(last) as usize + 1) * times
                }
                TableEntry::Repeat(entries, times) => {
                    let (repeated, times) = (self.entries(entries, scope), self.times(times));
                    let ((count, repeated), times) = repeated.zip(times)?;
                    values.extend(repeat_n(&repeated, times).flatten().take(room));
                    count.saturating_mul(times)
                }
            };
            count = count.saturating_add(added);
            Some(())
        }))?;
        Some((count, values))
    }

    fn times(&mut self, times: &Expr<'_>) -> Option<usize> {
        Some(self.constants.within(times, 1..=MAX_TABLE_ENTRIES as i64, "a repeat", self.diagnostics)? as usize)
    }

    fn ramp_start(&mut self, first: &Operand<'_>, scope: Scope) -> Option<i64> {
        if let Operand::Rust(span, _) = first {
            let error = Diagnostic::error(*span, "`{EXPR}` cannot start a ramp, since the macro cannot see its value");
            return self.fail(error.help("write a number, or a `const` of the script's own"));
        }
        self.number(first, scope, ANY_BYTE, WHAT)
    }

    fn ramp_end(&mut self, last: &Expr<'_>) -> Option<i64> {
        match self.constants.note_in(last) {
            Some(note) => self.note(note),
            None => self.constants.within(last, ANY_BYTE, WHAT, self.diagnostics),
        }
    }
}
