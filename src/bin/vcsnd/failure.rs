//! Why a command stops early, and with which exit status.

use crate::style;
use std::fmt::Display;
use std::io;
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Copy, Debug)]
enum Cause {
    /// Whoever read the output has had enough.
    ClosedPipe = 0,
    Input = 1,
    Call = 2,
}

#[derive(Debug)]
pub struct Failure {
    cause: Cause,
    /// All that standard error gets, in colour.
    text: String,
}

impl Failure {
    /// A fault in the input, or in the surroundings.
    pub fn new(message: impl Display) -> Failure {
        Failure::rendered(style::heading(style::ERROR, "error", message))
    }

    /// A fault in the input, already laid out.
    pub fn rendered(text: String) -> Failure {
        Failure { cause: Cause::Input, text }
    }

    /// A fault in the arguments.
    pub fn wrong_call(message: impl Display) -> Failure {
        Failure { cause: Cause::Call, ..Failure::new(message) }
    }

    pub fn writing(place: impl Display, error: &io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure { cause: Cause::ClosedPipe, text: String::new() },
            _ => Failure::new(format!("cannot write {place}: {error}")),
        }
    }

    pub fn note(mut self, note: impl Display) -> Failure {
        self.text += &style::footer("note", note);
        self
    }

    pub fn help(mut self, help: impl Display) -> Failure {
        self.text += &style::footer("help", help);
        self
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn status(&self) -> ExitCode {
        ExitCode::from(self.cause as u8)
    }
}
