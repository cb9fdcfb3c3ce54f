//! From the files on the command line to a checked program.

use super::is_standard_stream;
use crate::arguments::ProgramFiles;
use crate::failure::{Failure, Outcome};
use crate::{style, terminal};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use vcsnd_core::{Diagnostics, Program, Settings};
use vcsnd_import::{MAX_FILE_BYTES, Options, Remark};
use vcsnd_lang::{Sources, compile};

pub struct InputFile {
    /// What diagnostics call it.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Reads a file up to just past the greatest limit on any format. Each format's reader refuses what passes its own.
pub fn read(path: &Path) -> Outcome<InputFile> {
    let (name, stream): (_, io::Result<Box<dyn Read>>) = if is_standard_stream(path) {
        ("stdin".to_owned(), Ok(Box::new(io::stdin())))
    } else {
        let file = File::open(path).map(|file| Box::new(file) as _);
        (path.display().to_string(), file)
    };
    let mut bytes = Vec::new();
    let limit = MAX_FILE_BYTES as u64 + 1;
    match stream.and_then(|stream| stream.take(limit).read_to_end(&mut bytes)) {
        Ok(_) => Ok(InputFile { name, bytes }),
        Err(error) => Err(Failure::new(format!("cannot read `{name}`: {error}"))),
    }
}

/// Converts another tool's file to source, and shows the warnings.
pub fn import(file: &InputFile, options: &Options) -> Outcome<String> {
    let describe = |style, label, remark: &Remark| {
        let help = remark.help.iter().map(|help| style::footer("help", help));
        let heading = style::heading(style, label, &remark.message);
        let place = remark.location(&file.name);
        format!("{heading} --> {place}\n{}", help.collect::<String>())
    };
    let imported = vcsnd_import::import(&file.name, &file.bytes, options)
        .map_err(|error| Failure::rendered(describe(style::ERROR, "error", &error.cause)))?;
    for note in &imported.notes {
        terminal::announce("note:", note);
    }
    for warning in &imported.warnings {
        terminal::tell(&describe(style::WARNING, "warning", warning));
    }
    Ok(imported.source)
}

/// A checked program, with the text that its diagnostics point into.
pub struct Compiled {
    pub program: Program,
    pub sources: Sources,
}

impl Compiled {
    /// Reads and compiles the files, and shows the warnings.
    pub fn load(arguments: &ProgramFiles, mut settings: Settings) -> Outcome<Compiled> {
        settings.tv = arguments.reading.tv;
        let mut sources = Sources::new();
        for path in &arguments.files {
            let file = read(path)?;
            if vcsnd_import::is_foreign(path) {
                // Its lines are not the file's, and a diagnostic should not claim that they are.
                let name = format!("{} (imported)", file.name);
                sources.add_text(name, import(&file, &arguments.reading.options())?);
            } else if let Err(errors) = sources.add_file(file.name, &file.bytes) {
                return Err(Failure::rendered(render(&errors, &sources)));
            }
        }
        let program = compile(&sources, &settings).map_err(|errors| Failure::rendered(render(&errors, &sources)))?;
        let compiled = Compiled { program, sources };
        compiled.warn(compiled.program.warnings());
        Ok(compiled)
    }

    /// Turns the errors of a later stage into a failure.
    pub fn explain<T>(&self, result: Result<T, Diagnostics>) -> Outcome<T> {
        result.map_err(|errors| Failure::rendered(render(&errors, &self.sources)))
    }

    pub fn warn(&self, warnings: &Diagnostics) {
        terminal::tell(&render(warnings, &self.sources));
    }
}

fn render(diagnostics: &Diagnostics, sources: &Sources) -> String {
    vcsnd::render_diagnostics(diagnostics, sources, terminal::has_color())
}
