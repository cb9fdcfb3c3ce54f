//! Reads the rows under the header.

use super::header::{Header, reader};
use crate::columns::Column;
use crate::remark::{Place, Remark, quoted};
use crate::transcribe::MAX_FRAMES;
use csv::StringRecord;
use vcsnd_core::Frame;

struct Row {
    /// Where it starts in the file.
    offset: usize,
    number: u32,
    frame: Frame,
}

/// The frames, in the order of their numbers.
pub(super) fn read(text: &str, header: &Header, warnings: &mut Vec<Remark>) -> Result<Vec<Frame>, Remark> {
    header.check(text)?;
    let mut rows = rows(text, header)?;
    rows.sort_by_key(|row| row.number);
    let numbers = header.columns.iter().position(|column| *column == Column::Frames);
    let place = |row: &Row| header.place(text, row.offset, numbers.unwrap_or(0));
    let Some(first) = rows.first() else {
        return Err(Place::at(text, header.offset).remark("no row follows the header"));
    };
    if first.number != 0 {
        let message = format!("the trace starts with frame {}, which becomes frame 0", first.number);
        warnings.push(place(first).remark(message));
    }
    for [before, row] in rows.array_windows() {
        let (before, number) = (before.number, row.number);
        let message = match number - before {
            0 => format!("frame {number} has a second row"),
            1 => continue,
            _ => format!("frame {} has no row: the next after {before} is {number}", before + 1),
        };
        let help = "give each frame one row, or remove the column `frame` to play the rows as they come";
        return Err(place(row).remark(message).help(help));
    }
    Ok(rows.iter().map(|row| row.frame).collect())
}

fn rows(text: &str, header: &Header) -> Result<Vec<Row>, Remark> {
    let mut reader = reader(&text[header.offset..], header.delimiter);
    let mut cells = StringRecord::new();
    let mut rows: Vec<Row> = Vec::new();
    let mut end = header.offset;
    while reader.read_record(&mut cells).map_err(|error| Place::at(text, end).remark(error.to_string()))? {
        let start = std::mem::replace(&mut end, header.offset + reader.position().byte() as usize);
        let line = text[start..end].trim_start_matches('\n');
        let offset = end - line.len();
        if line.trim_end().contains('\n') && line.matches('"').count() % 2 == 1 {
            return Err(Place::at(text, offset).remark("a quotation mark in this row is never closed"));
        }
        let mut used = header.columns.iter().zip(&cells).filter(|(column, _)| **column != Column::Skip);
        if offset == header.offset || used.all(|(_, cell)| bare(cell).is_empty()) {
            continue;
        }
        if rows.len() == MAX_FRAMES {
            let message = format!("the trace is longer than the limit of {MAX_FRAMES} frames");
            return Err(Place::at(text, offset).remark(message).help("cut it into several files"));
        }
        let number = rows.last().map_or(0, |row| row.number.saturating_add(1));
        let mut row = Row { offset, number, frame: Frame::default() };
        let filled = row.fill(&header.columns, &cells);
        filled.map_err(|(index, message)| {
            header.place(text, offset, index).remark(message).help("correct the row, or remove it if it is no frame")
        })?;
        rows.push(row);
    }
    Ok(rows)
}

impl Row {
    /// On failure, gives the number of the cell and what is wrong with it.
    fn fill(&mut self, columns: &[Column], cells: &StringRecord) -> Result<(), (usize, String)> {
        let mut spare = cells.iter().enumerate().skip(columns.len());
        if let Some((index, _)) = spare.find(|(_, cell)| !bare(cell).is_empty()) {
            return Err((index, format!("this row has more cells than the header's {}", columns.len())));
        }
        for (index, column) in columns.iter().enumerate() {
            let cell = bare(cells.get(index).unwrap_or_default());
            let fault = |name: &str, wanted: &str| match cell {
                "" => (index, format!("this row has no value for `{name}`")),
                _ => (index, format!("`{name}` is {}, which is no {wanted}", quoted(cell))),
            };
            match *column {
                Column::Skip => {}
                // `1,000` and `1.000` can only be a thousand after 999.
                Column::Frames if self.number > 999 && ungrouped(cell) == Some(self.number) => {}
                Column::Frames => self.number = number(cell).ok_or_else(|| fault("frame", "frame's number"))?,
                Column::Register(register, channel) => {
                    let max = u32::from(register.max_value());
                    let value = number(cell).filter(|value| *value <= max);
                    let value =
                        value.ok_or_else(|| fault(&column.to_string(), &format!("whole number from 0 to {max}")))?;
                    self.frame[channel.index()].write(register, value as u8);
                }
            }
        }
        Ok(())
    }
}

/// Without the spaces and quotation marks around it.
fn bare(cell: &str) -> &str {
    cell.trim_matches(|letter: char| letter.is_whitespace() || "\"'".contains(letter))
}

/// Takes `8`, `8.0`, `8,00`, `$08` and `0x08`.
fn number(cell: &str) -> Option<u32> {
    if let Some(digits) = ["$", "0x", "0X"].iter().find_map(|prefix| cell.strip_prefix(prefix)) {
        return u32::from_str_radix(digits, 16).ok();
    }
    let value: f64 = cell.replace(',', ".").parse().ok()?;
    Some(value as u32).filter(|whole| f64::from(*whole) == value)
}

/// A number with marks between its thousands, and perhaps `.0` or `.00` after it.
fn ungrouped(cell: &str) -> Option<u32> {
    let whole = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell);
    whole.replace(|mark: char| mark.is_whitespace() || ",.'’".contains(mark), "").parse().ok()
}
