//! Standard output and standard error. Unlike `println!`, nothing here panics when a stream is closed.

use crate::failure::{Failure, Outcome};
use crate::style::{NEWS, WARNING, footer, heading};
use anstream::{AutoStream, ColorChoice};
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

/// Whether standard error shows colour.
pub fn has_color() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// Writes to standard error, which drops the colours unless it is a terminal.
pub fn tell(text: &str) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn warn(message: impl Display, help: impl Display) {
    tell(&(heading(WARNING, "warning", message) + &footer("help", help)));
}

/// Says what the command is doing.
pub fn announce(verb: &str, rest: impl Display) {
    tell(&format!("{NEWS}{verb}{NEWS:#} {rest}\n"));
}

/// Writes a command's result to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let mut output = BufWriter::new(io::stdout().lock());
    write(&mut output).and_then(|()| output.flush()).map_err(|error| Failure::writing("standard output", &error))
}
