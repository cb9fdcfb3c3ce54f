//! How messages look.

use clap::builder::styling::{AnsiColor, Style};
use std::fmt::Display;

pub const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const NEWS: Style = AnsiColor::Green.on_default().bold();
const BOLD: Style = Style::new().bold();

/// An error or a warning, in the style of the compiler's.
pub fn heading(style: Style, label: &str, message: impl Display) -> String {
    format!("{style}{label}{style:#}{BOLD}: {message}{BOLD:#}\n")
}

/// A line that adds to a heading.
pub fn footer(label: &str, text: impl Display) -> String {
    format!("  = {BOLD}{label}{BOLD:#}: {text}\n")
}
