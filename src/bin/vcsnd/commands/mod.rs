//! One module for each subcommand.

mod build;
mod check;
mod completions;
mod disasm;
mod export;
mod import;
mod lsp;
mod play;
mod render;
mod report;
mod trace;

use crate::arguments::Command;
use crate::failure::Outcome;

pub fn run(command: Command) -> Outcome {
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Trace(arguments) => trace::run(&arguments),
        Command::Build(arguments) => build::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Import(arguments) => import::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Disasm(arguments) => disasm::run(&arguments),
        Command::Lsp(_) => lsp::run(),
        Command::Completions(arguments) => completions::run(&arguments),
    }
}
