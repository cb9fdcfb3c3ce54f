//! `vcsnd import`

use crate::arguments::Import;
use crate::failure::Outcome;
use crate::files::{self, Output};

pub fn run(arguments: &Import) -> Outcome {
    let output = Output::for_source(&arguments.output, &arguments.file)?;
    let source = files::import(&files::read(&arguments.file)?, &arguments.reading)?;
    output.write_bytes(source.as_bytes())
}
