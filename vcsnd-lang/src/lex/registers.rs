//! The names of registers: the only reserved words.

use super::Token;
use vcsnd_core::Diagnostic;
use vcsnd_core::ir::{Reg, TiaReg};

#[derive(Clone, Copy)]
pub enum Register {
    General(Reg),
    Tia(TiaReg),
    /// `AUDV0` and its like, which are reserved so that a message can say why they are wrong.
    OfOneChannel(TiaReg),
}

impl Register {
    pub fn named(word: &str) -> Option<Register> {
        if let Some(&[digit @ b'0'..=b'7']) = general_number(word).map(str::as_bytes) {
            return Some(Register::General(Reg(digit - b'0')));
        }
        let (name, suffix) = word.split_at_checked(4)?;
        let mut all = TiaReg::ALL.iter().copied();
        let register = all.find(|register| register.name().eq_ignore_ascii_case(name))?;
        match suffix {
            "" | "x" | "X" => Some(Register::Tia(register)),
            "0" | "1" => Some(Register::OfOneChannel(register)),
            _ => None,
        }
    }
}

/// The digits of a word such as `R3` or `REG12`.
fn general_number(word: &str) -> Option<&str> {
    let (prefix, digits) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
    let is_register = prefix.eq_ignore_ascii_case("R") || prefix.eq_ignore_ascii_case("REG");
    (is_register && digits.bytes().all(|digit| digit.is_ascii_digit())).then_some(digits)
}

/// The error for an undefined name that was surely meant as a register.
pub fn no_such_register(name: Token<'_>) -> Option<Diagnostic> {
    general_number(name.text)?;
    let message = format!("there is no register {}: the registers are `REG0` to `REG7`", name.describe());
    Some(Diagnostic::error(name.span, message).help("use one of those, or `R0` to `R7` for short"))
}

/// Whether a program may give `word` to something as its name.
pub fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_ascii_digit())
        && word.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_')
        && word.len() <= crate::limits::MAX_NAME_LENGTH
        && Register::named(word).is_none()
}
