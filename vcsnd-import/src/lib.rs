//! Turns other tools' sound files into vcsnd source.
//!
//! ```
//! let basic = b" data beep\n $10, 0, 9\n 17, 4, 8\n 0, 0, 0\nend";
//! let imported = vcsnd_import::import("game.bas", basic, &Default::default())?;
//! assert!(imported.source.contains("script beep {"));
//! # Ok::<(), vcsnd_import::ImportError>(())
//! ```

#![deny(missing_docs)]

mod basic;
mod columns;
mod input;
mod options;
mod remark;
mod tiatracker;
mod trace;
mod transcribe;
mod write;

pub use columns::Columns;
pub use options::Options;
pub use remark::{ImportError, Place, Remark};

use input::Input;
use std::path::Path;
use vcsnd_core::{Settings, Severity};
use vcsnd_lang::{Sources, compile};

/// The size of the largest file that [`import`] reads.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// Source of no more bytes than this reaches none of the compiler's limits on size.
const SURELY_WITHIN_LIMITS: usize = 256 << 10;

/// Past this many, warnings are only counted.
const MAX_WARNINGS: usize = 50;

/// The result of an import.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// A whole vcsnd program.
    pub source: String,
    /// What was changed or left out on the way.
    pub warnings: Vec<Remark>,
}

/// Converts a TIATracker song, a BASIC program's sound tables or a trace in CSV, whichever `bytes` holds.
///
/// `file_name` appears in errors, and names a song that has no name of its own.
pub fn import(file_name: &str, bytes: &[u8], options: &Options) -> Result<Imported, ImportError> {
    let mut warnings = Vec::new();
    let source = convert(file_name, bytes, options, &mut warnings)
        .and_then(within_limits)
        .map_err(|cause| ImportError { file_name: file_name.to_owned(), cause })?;
    if warnings.len() > MAX_WARNINGS {
        let more = warnings.drain(MAX_WARNINGS..).count();
        warnings.push(Place::File.remark(format!("and {more} more like these")));
    }
    Ok(Imported { source, warnings })
}

/// Refuses source that is too much for the compiler.
fn within_limits(source: String) -> Result<String, Remark> {
    if source.len() > SURELY_WITHIN_LIMITS
        && let Err(errors) = compile(Sources::new().add_text("", &source), &Settings::default())
        && let Some(error) = errors.iter().find(|error| error.severity == Severity::Error)
    {
        let message = format!("the result would be too large to compile: {}", error.message);
        return Err(Place::File.remark(message).help("cut the file into several"));
    }
    Ok(source)
}

fn convert(file_name: &str, bytes: &[u8], options: &Options, warnings: &mut Vec<Remark>) -> Result<String, Remark> {
    if bytes.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(Place::File.remark(format!("the file is larger than the limit of {limit} MiB")));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let path = Path::new(file_name);
    let [name, stem] =
        [path.file_name(), path.file_stem()].map(|part| part.and_then(|part| part.to_str()).unwrap_or_default());
    let input = Input { name, stem, text: &text, options };

    let unused_columns = options
        .columns
        .as_ref()
        .map(|_| Place::File.remark("the order of columns is ignored, since this is no BASIC program"));
    if text.trim().is_empty() {
        Err(Place::File.remark("the file is empty"))
    } else if text.trim_start().starts_with('{') {
        warnings.extend(unused_columns);
        tiatracker::import(&input, warnings)
    } else if let Some(header) = trace::Header::find(&text).filter(|_| !basic::has_end(&text)) {
        warnings.extend(unused_columns);
        trace::import(&input, &header, warnings)
    } else if basic::has_table(&text) {
        basic::import(&input, warnings)
    } else if text.contains('\0') {
        let remark = Place::File.remark("this is not a text file");
        Err(remark.help("if it is a spreadsheet, save it as CSV"))
    } else {
        Err(Place::File.remark("this is no format that vcsnd imports").help(format!(
            "expected a TIATracker song, a BASIC program with `data` or `sdata` tables, \
                 or CSV with the header `{}`",
            trace::HEADER
        )))
    }
}
