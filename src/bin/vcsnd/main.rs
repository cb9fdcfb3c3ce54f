//! The `vcsnd` command.

mod arguments;
mod commands;
mod cues;
mod failure;
mod files;
mod style;
mod summary;
mod terminal;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = commands::run(arguments::Arguments::parse().command);
    files::obey_signal();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            terminal::tell(failure.text());
            failure.status()
        }
    }
}
