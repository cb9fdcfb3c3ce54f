//! What BASIC and assembly source have in common: words, expressions and constants.
//!
//! batari Basic and 7800basic pass their tables and constants to the assembler as they are, so all follow dasm's rules.

mod constants;
mod expression;
mod words;

pub(crate) use constants::{Constants, Definition};
pub(crate) use expression::{Expression, Operator};
pub(crate) use words::{Word, lines};
