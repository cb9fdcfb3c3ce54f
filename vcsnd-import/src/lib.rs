//! Turns other tools' sound files into vcsnd source.
//!
//! ```
//! let basic = b" data beep\n $10, 0, 9\n 17, 4, 8\n 0, 0, 0\nend";
//! let imported = vcsnd_import::import("game.bas", basic, &Default::default())?;
//! assert!(imported.source.contains("script beep {"));
//! # Ok::<(), vcsnd_import::ImportError>(())
//! ```

mod basic;
mod columns;
mod remark;
mod tiatracker;
mod write;

pub use columns::Columns;
pub use remark::{ImportError, Place, Remark};
#[doc(hidden)]
pub use write::{Names, comment, string_literal};

use std::path::Path;
use vcsnd_core::Tv;

/// The size of the largest file that [`import`] reads.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// Past this many, warnings are only counted.
const MAX_WARNINGS: usize = 50;

/// What a file cannot say about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The order of the values in a row of a batari Basic table. By default, one of the two usual orders.
    pub columns: Option<Columns>,
    /// The TV standard of a song whose file states none. NTSC by default.
    pub tv: Option<Tv>,
}

/// The result of an import.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// A whole vcsnd program.
    pub source: String,
    /// What was changed or left out on the way.
    pub warnings: Vec<Remark>,
}

/// What each importer is given.
struct Input<'a> {
    /// The file's name, without its folder.
    name: &'a str,
    /// The same without its extension.
    stem: &'a str,
    /// With no byte-order mark, and `\n` for each line break.
    text: &'a str,
    options: &'a Options,
}

/// Converts a TIATracker song, a BASIC program's sound tables or a trace in CSV, whichever `bytes` holds.
///
/// `file_name` appears in errors, and names a song that has no name of its own.
pub fn import(file_name: &str, bytes: &[u8], options: &Options) -> Result<Imported, ImportError> {
    let mut warnings = Vec::new();
    let source =
        convert(file_name, bytes, options, &mut warnings).map_err(|cause| ImportError {
            file_name: file_name.to_owned(),
            cause,
        })?;
    if warnings.len() > MAX_WARNINGS {
        let more = warnings.drain(MAX_WARNINGS..).count();
        warnings.push(Place::File.remark(format!("and {more} more like these")));
    }
    Ok(Imported { source, warnings })
}

fn convert(
    file_name: &str,
    bytes: &[u8],
    options: &Options,
    warnings: &mut Vec<Remark>,
) -> Result<String, Remark> {
    if bytes.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(Place::File.remark(format!("the file is larger than the limit of {limit} MiB")));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let path = Path::new(file_name);
    let [name, stem] = [path.file_name(), path.file_stem()]
        .map(|part| part.and_then(|part| part.to_str()).unwrap_or_default());
    let input = Input {
        name,
        stem,
        text: &text,
        options,
    };

    if text.trim().is_empty() {
        Err(Place::File.remark("the file is empty"))
    } else if text.trim_start().starts_with('{') {
        tiatracker::import(&input, warnings)
    } else if basic::has_table(&text) {
        basic::import(&input, warnings)
    } else {
        Err(Place::File
            .remark("this is no format that vcsnd imports")
            .help(
                "expected a TIATracker song, a BASIC program with `data` or `sdata` tables, \
             or CSV with the header `frame,audc0,audf0,audv0,audc1,audf1,audv1`",
            ))
    }
}
