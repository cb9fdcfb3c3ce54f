//! Reads a table in one layout.

use crate::basic::table::{Sound, Table, Value};
use crate::columns::{Column, Columns};
use crate::remark::{Remark, quoted};
use vcsnd_core::Frame;
use vcsnd_core::ir::TiaReg;

/// A sound's rows, one after another.
pub(super) type Rows<'t, 'a> = &'t [Value<'a>];

pub(super) struct Misfit {
    pub values_read: usize,
    pub cause: Remark,
}

/// A table, taken to have these columns.
#[derive(Clone, Copy)]
pub(super) struct Reading<'t, 'a, 'c> {
    pub table: &'t Table<'a>,
    pub columns: &'c Columns,
    /// If so, an AUDF above 31 is no sign of a wrong order.
    pub is_stated: bool,
}

impl<'t, 'a> Reading<'t, 'a, '_> {
    /// Each run of rows that an end mark closes.
    pub fn sounds(self) -> Result<Vec<Rows<'t, 'a>>, Misfit> {
        let Table { values, fault, name, .. } = self.table;
        let width = self.columns.order.len();
        let mut sounds = Vec::new();
        let (mut start, mut at) = (0, 0);
        let padding = values.iter().rev().take_while(|value| self.table.is_filler(value)).count();
        while at < values.len() && (at > start || at < values.len() - padding) {
            let row = &values[at..values.len().min(at + width)];
            if let Some(mark) = self.end_mark(&values[at..]) {
                sounds.extend((start < at).then_some(&values[start..at]));
                at += mark;
                start = at;
            } else if let Err(cause) = self.check(row) {
                let cause = fault.clone().filter(|_| row.len() < width).unwrap_or(cause);
                return Err(Misfit { values_read: at, cause });
            } else {
                at += width;
            }
        }
        let last = values.last().map_or(*name, |last| last.word).place();
        let has_volume = self.columns.order.iter().any(|column| matches!(column, Column::Register(TiaReg::Audv, _)));
        let mark = format!("{} of {}", if has_volume { "a volume" } else { "an end mark" }, self.table.end_mark);
        let cause = match fault {
            Some(fault) => fault.clone(),
            None if at > start && values.last().is_some_and(|last| last.byte == self.table.end_mark) => {
                let (columns, name, mark) = (self.columns, quoted(name.text), self.table.end_mark);
                last.remark(format!("read as `{columns}`, {name} has its {mark} within a row"))
            }
            None if at > start => last.remark(format!("{} does not end with {mark}", quoted(name.text))),
            None if sounds.is_empty() => last.remark(format!("{} has no row", quoted(name.text))),
            None => return Ok(sounds),
        };
        Err(Misfit { values_read: at, cause })
    }

    /// If `rest` starts with an end mark, how many values that has. It may be a lone 255, or be filled out to a row.
    fn end_mark(self, rest: &[Value<'_>]) -> Option<usize> {
        let columns = &self.columns.order;
        let line = rest.iter().take(columns.len() + 1).take_while(|value| value.shares_line(&rest[0]));
        let is_own_line = line.clone().count() <= columns.len();
        let may_be_value = !matches!(columns[0], Column::Register(..)) && rest.len() >= columns.len();
        if rest[0].byte == self.table.end_mark && !may_be_value {
            let is_filled_out = is_own_line && line.clone().all(|value| self.table.is_filler(value));
            return Some(if is_filled_out { line.count() } else { 1 });
        }
        let volume = columns.iter().position(|column| matches!(column, Column::Register(TiaReg::Audv, _)))?;
        let before = rest.get(..volume)?;
        let is_mark = rest.get(volume)?.byte == self.table.end_mark
            && (before.iter().all(|value| self.table.is_filler(value)) || is_own_line && line.clone().count() > volume);
        is_mark.then(|| line.count().clamp(volume + 1, columns.len()))
    }

    pub fn check(self, row: &[Value<'_>]) -> Result<(), Remark> {
        let (columns, name) = (self.columns, quoted(self.table.name.text));
        for (column, value) in columns.order.iter().zip(row) {
            let is_cut = self.is_stated && matches!(column, Column::Register(TiaReg::Audf, _));
            if let Column::Register(register, _) = column
                && value.byte > register.max_value()
                && !is_cut
            {
                let (register, byte, max) = (register.name(), value.byte, register.max_value());
                let message = format!("read as `{columns}`, {name} has an {register} of {byte}, and the most is {max}");
                return Err(value.word.place().remark(message));
            }
        }
        if row.len() < columns.order.len() {
            let message = format!(
                "read as `{columns}`, the last row of {name} has {} of its {} values",
                row.len(),
                columns.order.len()
            );
            return Err(row[0].word.place().remark(message));
        }
        Ok(())
    }
}

pub(super) fn sound(table: &Table<'_>, rows: Rows<'_, '_>, columns: &Columns, warnings: &mut Vec<Remark>) -> Sound {
    let mut timed = Vec::new();
    for row in rows.chunks(columns.order.len()) {
        let (mut frame, mut frames) = (Frame::default(), 1);
        for (column, byte) in &columns.fixed {
            match *column {
                Column::Register(register, channel) => frame[channel.index()].write(register, *byte),
                _ => frames = (*byte).into(),
            }
        }
        for (column, value) in columns.order.iter().zip(row) {
            match *column {
                Column::Register(register, channel) => {
                    frame[channel.index()].write(register, value.cut(register, table, warnings));
                }
                Column::Frames if value.byte == 0 => {
                    frames = 256;
                    let message = "a count of 0 becomes 256 frames, as in a player that counts down";
                    warnings.push(value.word.place().remark(message));
                }
                Column::Frames => frames = value.byte.into(),
                Column::Skip => {}
            }
        }
        timed.push((frame, frames));
    }
    Sound { priority: 0, channels: columns.channels(), rows: timed, loop_start: None }
}
