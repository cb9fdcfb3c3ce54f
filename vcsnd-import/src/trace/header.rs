//! Finds the row that names the columns, and with it the delimiter.

use crate::columns::{Column, Columns};
use crate::remark::{Place, Remark};
use csv::{Reader, ReaderBuilder, StringRecord};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// Titles and notes may stand above the header, but not without end.
const MAX_LINES_ABOVE: usize = 1000;

pub(crate) const HEADER: &str = "frame,audc0,audf0,audv0,audc1,audf1,audv1";

pub(crate) struct Header {
    /// Where its line starts.
    pub(super) offset: usize,
    pub(super) delimiter: u8,
    /// `Column::Frames` is the frame's number here.
    pub(super) columns: Vec<Column>,
}

pub(super) fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes())
}

/// Takes `AUDC 0` and `Frame #` too.
fn column(title: &str) -> Column {
    let word = title.replace(|letter: char| !letter.is_alphanumeric(), "");
    match Column::named(&word) {
        Some(register @ Column::Register(..)) => register,
        _ if word.eq_ignore_ascii_case("frame") => Column::Frames,
        _ => Column::Skip,
    }
}

impl Header {
    /// The first line that names two registers or more.
    pub(crate) fn find(text: &str) -> Option<Header> {
        let mut offset = 0;
        for line in text.split_inclusive('\n').take(MAX_LINES_ABOVE) {
            for delimiter in DELIMITERS.into_iter().filter(|byte| line.as_bytes().contains(byte)) {
                let mut titles = StringRecord::new();
                reader(line, delimiter).read_record(&mut titles).ok()?;
                let columns: Vec<Column> = titles.iter().map(column).collect();
                if columns.iter().filter(|column| matches!(column, Column::Register(..))).count() > 1 {
                    return Some(Header { offset, delimiter, columns });
                }
            }
            offset += line.len();
        }
        None
    }

    /// The place of the cell in column `index` of the row that starts at `row`, or of that row's end.
    pub(super) fn place(&self, text: &str, row: usize, index: usize) -> Place {
        let (mut cell, mut is_quoted) = (0, false);
        let before = text[row..].bytes().take_while(|byte| {
            let is_before = cell < index && (is_quoted || *byte != b'\n');
            is_quoted ^= *byte == b'"';
            cell += usize::from(!is_quoted && *byte == self.delimiter);
            is_before
        });
        Place::at(text, row + before.count())
    }

    /// Refuses a column that is there twice, and a channel that lacks one.
    pub(super) fn check(&self, text: &str) -> Result<(), Remark> {
        let mut named = Columns(Vec::new());
        for (index, column) in self.columns.iter().enumerate().filter(|(_, column)| **column != Column::Skip) {
            if named.0.contains(column) {
                let remark = self.place(text, self.offset, index).remark("an earlier column has this name too");
                return Err(remark.help("remove or rename one of the two"));
            }
            named.0.push(*column);
        }
        named.missing().map_or(Ok(()), |column| {
            let remark = Place::at(text, self.offset).remark(format!("the header has no column `{column}`"));
            Err(remark.help(format!("a trace has the columns `{HEADER}`, in any order")))
        })
    }
}
