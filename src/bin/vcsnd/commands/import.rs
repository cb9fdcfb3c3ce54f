//! `vcsnd import`

use crate::arguments::Import;
use crate::failure::Outcome;
use crate::files::{self, Output};
use std::slice;
use vcsnd_import::Options;

pub fn run(arguments: Import) -> Outcome {
    let output = Output::new(arguments.output, slice::from_ref(&arguments.file))?;
    let mut options = Options::default();
    options.columns = arguments.columns;
    options.tv = arguments.tv;
    let source = files::import(&files::read(&arguments.file)?, &options)?;
    output.write_bytes(source.as_bytes())
}
