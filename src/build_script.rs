//! Files in and files out, for a `build.rs`.
//!
//! ```no_run
//! use vcsnd::{Cartridge, Driver, Format, Settings, build_script};
//!
//! fn main() -> Result<(), vcsnd::Diagnostics> {
//!     let program = build_script::compile(["theme.ttt", "effects.vcsnd"], &Settings::default())?;
//!     build_script::write("jukebox.bin", Cartridge::build(&program)?.bytes())?;
//!     for file in Driver::build(&program)?.export(Format::Dasm)? {
//!         build_script::write(file.name, file.bytes)?;
//!     }
//!     Ok(())
//! }
//! ```

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::prelude::rust_2024::*;
use std::{env, format, println};
use vcsnd_core::{Diagnostic, Diagnostics, FileId, Origin, Program, Settings, Span};
use vcsnd_import::{MAX_FILE_BYTES, Options, Place, Remark};
use vcsnd_lang::Sources;
use vcsnd_lang::parsed::Parsed;

/// Compiles `files` as one program, and has cargo run the build script again when one of them changes.
///
/// As for the command, each is source, stored bytecode, or another tool's file, which is imported. A relative path
/// starts at the package's folder. Warnings go to cargo.
pub fn compile(files: impl IntoIterator<Item = impl AsRef<Path>>, settings: &Settings) -> Result<Program, Diagnostics> {
    let mut options = Options::default();
    options.tv = settings.tv;
    compile_with(files, settings, &options)
}

/// Like [`compile`], with options for the files that are imported.
pub fn compile_with(
    files: impl IntoIterator<Item = impl AsRef<Path>>,
    settings: &Settings,
    options: &Options,
) -> Result<Program, Diagnostics> {
    let mut sources = Sources::new();
    for path in files {
        let path = path.as_ref();
        let name = path.display().to_string();
        println!("cargo::rerun-if-changed={name}");
        let mut bytes = Vec::new();
        // Each format's reader refuses a file that reaches this length.
        let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|error| Diagnostic::error(None, format!("cannot read {name}: {error}")))?;
        if vcsnd_import::is_foreign(path) {
            sources.add_text(format!("{name} (imported)"), import(&name, &bytes, options)?);
        } else {
            sources.add_file(name, &bytes)?;
        }
    }
    let program = vcsnd_lang::compile(&sources, settings)?;
    warn(program.warnings());
    Ok(program)
}

/// Has cargo show these warnings, such as those of a [`Cartridge`](crate::Cartridge).
pub fn warn(warnings: &Diagnostics) {
    tell_cargo(&warnings.to_string());
}

/// Writes a file at `path` within cargo's `OUT_DIR`, makes its folder if need be, and returns its whole path.
pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<PathBuf, Diagnostics> {
    let unset = || Diagnostic::error(None, "`OUT_DIR` is not set").help("cargo sets it for a build script");
    let path = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(unset)?).join(path);
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes));
    written.map_err(|error| Diagnostic::error(None, format!("cannot write {}: {error}", path.display())))?;
    Ok(path)
}

fn tell_cargo(warning: &str) {
    warning.lines().for_each(|line| println!("cargo::warning={line}"));
}

fn import(name: &str, bytes: &[u8], options: &Options) -> Result<String, Diagnostics> {
    let imported = vcsnd_import::import(name, bytes, options).map_err(|error| refusal(name, bytes, error.cause))?;
    for warning in &imported.warnings {
        tell_cargo(&format!("{}: {}", warning.location(name), warning.message));
        warning.help.iter().for_each(|help| tell_cargo(&format!("help: {help}")));
    }
    Ok(imported.source)
}

/// An importer's error, with an excerpt if its place is in a text.
fn refusal(name: &str, bytes: &[u8], cause: Remark) -> Diagnostics {
    let mut sources = Sources::new();
    let span = match cause.place {
        Place::Text { line, column } if sources.add_file(name, bytes).is_ok() => character(&sources, line, column),
        _ => None,
    };
    let mut error = match span {
        Some(span) => Diagnostic::error(span, cause.message),
        None => Diagnostic::error(None, format!("{}: {}", cause.location(name), cause.message)),
    };
    error.help = cause.help;
    Diagnostics::from(error).within(&Origin::new(Parsed { sources, ..Parsed::default() }))
}

fn character(sources: &Sources, line: usize, column: usize) -> Option<Span> {
    let line = sources.nth_line(FileId(0), line - 1)?;
    let before: usize = sources.slice(line).chars().take(column - 1).map(char::len_utf8).sum();
    Some(Span { start: line.start + before as u32, ..line }.before())
}
