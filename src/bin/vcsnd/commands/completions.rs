//! `vcsnd completions`

use crate::arguments::{Arguments, Completions};
use crate::failure::Outcome;
use crate::terminal;
use clap::CommandFactory;

pub fn run(arguments: &Completions) -> Outcome {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Arguments::command(), "vcsnd", &mut script);
    terminal::print(|output| output.write_all(&script))
}
