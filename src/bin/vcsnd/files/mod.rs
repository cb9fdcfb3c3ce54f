//! Reading what a command is given, and writing what it makes.

mod draft;
mod input;
mod output;
mod watch;

pub use draft::obey_signal;
pub use input::{Compiled, import, read};
pub use output::{Output, write_folder};
pub use watch::Watch;

use std::path::Path;

/// Whether `path` stands for standard input or standard output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|other| own.eq_ignore_ascii_case(other))
}
