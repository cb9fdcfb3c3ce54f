//! `vcsnd import`

use crate::arguments::Import;
use crate::failure::Outcome;
use crate::files::{self, Output};

pub fn run(arguments: &Import) -> Outcome {
    let output = Output::for_source(&arguments.output, &arguments.file)?;
    let mut options = arguments.reading.options();
    arguments.options.add_to(&mut options);
    let source = files::import(&files::read(&arguments.file)?, &options)?;
    output.write_bytes(source.as_bytes())
}
