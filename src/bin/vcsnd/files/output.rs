//! Writing so that a failure leaves earlier files as they were: each new file is finished beside its place, and
//! then renamed.

use super::draft::Draft;
use super::{has_extension, is_standard_stream};
use crate::failure::{Failure, Outcome};
use crate::terminal;
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::slice;
use vcsnd_rom::ExportFile;

/// A place to write to, which is none of the command's inputs.
pub struct Output {
    path: PathBuf,
}

impl Output {
    /// For what is not source. With `-o *.vcsnd` or swapped names, that would take the place of someone's work.
    pub fn new(path: impl Into<PathBuf>, inputs: &[PathBuf]) -> Outcome<Output> {
        Output::sparing(&["vcsnd", "ttt", "bas"], path.into(), inputs)
    }

    pub fn for_source(path: &Path, input: &PathBuf) -> Outcome<Output> {
        Output::sparing(&["ttt", "bas"], path.into(), slice::from_ref(input))
    }

    fn sparing(extensions: &[&str], path: PathBuf, inputs: &[PathBuf]) -> Outcome<Output> {
        let fault = if is_among(&path, inputs) {
            "is both an input and the output"
        } else if has_extension(&path, extensions) && path.is_file() {
            "looks like a source file, which this output would destroy"
        } else {
            return Ok(Output { path });
        };
        let failure = Failure::wrong_call(format!("`{}` {fault}", path.display()));
        Err(failure.help("give -o another name"))
    }

    /// Whether it is a pipe or a device, which cannot be replaced, and which standard output may lead to as well.
    pub fn is_stream(&self) -> bool {
        is_standard_stream(&self.path)
            || fs::metadata(&self.path).is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        if is_standard_stream(&self.path) {
            return terminal::print(write);
        }
        let result = if self.is_stream() {
            File::create(&self.path).and_then(|stream| fill(&stream, write))
        } else {
            self.draft(write).and_then(Draft::publish)
        };
        result.map_err(|error| self.failure(&error))
    }

    pub fn write_bytes(&self, bytes: &[u8]) -> Outcome {
        self.write(|output| output.write_all(bytes))
    }

    fn draft(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Draft> {
        let mut draft = Draft::new(&self.path)?;
        fill(&mut draft, write)?;
        Ok(draft)
    }

    fn failure(&self, error: &io::Error) -> Failure {
        let failure = Failure::writing(format_args!("`{}`", self.path.display()), error);
        match error.kind() {
            io::ErrorKind::NotFound => failure.help("make its folder first"),
            _ => failure,
        }
    }
}

fn fill(file: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::new(file);
    write(&mut buffered)?;
    buffered.flush()
}

fn is_among(path: &Path, inputs: &[PathBuf]) -> bool {
    let is_same = |input: &PathBuf| -> io::Result<bool> {
        Ok(match is_standard_stream(input) {
            true => Handle::stdin()? == Handle::from_path(path)?,
            false => fs::canonicalize(input)? == fs::canonicalize(path)?,
        })
    };
    !is_standard_stream(path) && path.is_file() && inputs.iter().any(|input| is_same(input).unwrap_or(false))
}

/// Writes all of an export's files, or none. Then it removes any other `bank_files`, which an export with other banks
/// left: they would still assemble, but no longer match the variables.
pub fn write_folder(folder: &Path, files: &[(String, Vec<u8>)], bank_files: &[String], inputs: &[PathBuf]) -> Outcome {
    if is_standard_stream(folder) {
        let failure = Failure::wrong_call("an export cannot go to standard output");
        return Err(failure.help("give -o a folder"));
    }
    if folder.is_file() {
        let failure = Failure::new(format!("`{}` is a file", folder.display()));
        return Err(failure.help("give -o a folder: an export names its own files"));
    }
    fs::create_dir_all(folder)
        .map_err(|error| Failure::new(format!("cannot make the folder `{}`: {error}", folder.display())))?;
    let mut drafts = Vec::new();
    for (name, bytes) in files {
        let output = Output::new(folder.join(name), inputs)?;
        if output.is_stream() {
            return Err(output.failure(&io::Error::other("it is not a regular file")));
        }
        if is_someones_source(&output.path) {
            let failure = Failure::new(format!("`{}` exists, and vcsnd did not write it", output.path.display()));
            return Err(failure.help("give another --prefix, or give -o another folder"));
        }
        let draft = output.draft(|stream| stream.write_all(bytes));
        drafts.push((draft.map_err(|error| output.failure(&error))?, output));
    }
    for (draft, output) in drafts {
        draft.publish().map_err(|error| output.failure(&error))?;
    }

    let is_current = |name: &String| files.iter().any(|(current, _)| current == name);
    for path in bank_files.iter().filter(|name| !is_current(name)).map(|name| folder.join(name)) {
        if path.is_file() && !is_among(&path, inputs) && !is_someones_source(&path) {
            let name = path.display();
            match fs::remove_file(&path) {
                Ok(()) => terminal::announce("Removed", format!("{name}, which an earlier export left")),
                Err(error) => terminal::warn(
                    format!("cannot remove `{name}`: {error}"),
                    "an earlier export left it, and the game must no longer include it",
                ),
            }
        }
    }
    Ok(())
}

/// With a prefix such as `game`, an export's names may be those of the game's own files.
fn is_someones_source(path: &Path) -> bool {
    let is_ours = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("vcsnd"));
    let is_signed = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(ExportFile::SIGNATURE);
    !is_ours && !has_extension(path, &["bin", "vcsb"]) && fs::read(path).is_ok_and(|bytes| !is_signed(&bytes))
}
