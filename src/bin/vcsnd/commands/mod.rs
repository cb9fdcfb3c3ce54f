//! One module for each subcommand.

mod check;
mod completions;
mod import;
mod play;
mod render;
mod trace;

use crate::arguments::Command;
use crate::failure::Outcome;

pub fn run(command: Command) -> Outcome {
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Trace(arguments) => trace::run(&arguments),
        Command::Import(arguments) => import::run(arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments),
        _ => Err(crate::failure::Failure::wrong_call(
            "this command is not built yet",
        )),
    }
}
