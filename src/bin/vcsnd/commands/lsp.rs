//! `vcsnd lsp`

use crate::failure::{Failure, Outcome};
use std::io;
use vcsnd_lsp::Exit;

pub fn run() -> Outcome {
    match vcsnd_lsp::serve(io::stdin(), io::stdout()) {
        Ok(Exit::Orderly) => Ok(()),
        Ok(Exit::Abrupt) => Err(Failure::new("the editor left without asking for a shutdown")
            .note("`vcsnd lsp` is for an editor to start: the manual's page on editors says how")),
        Err(error) => Err(Failure::writing("standard output", &error)),
    }
}
