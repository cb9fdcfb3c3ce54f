//! 6502 code as text.

use super::symbols::Constant;
use super::{Prefix, Symbols};
use crate::asm::{Byte, Item, Label, Name, Operand, Ram, Variable};
use std::fmt::Write;

const COMMENT_WIDTH: usize = 100;
const NOTE_COLUMN: usize = 40;
const MAX_LINE_OF_DATA: usize = 80;

/// The assembler that a file is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Dasm,
    Ca65,
    Tass64,
}

/// `text` as lines that are safe inside any of our comments: short, printable, and with no `/*` or `*/`, which
/// mean something to C and, even after a semicolon, to some versions of dasm.
pub(super) fn comment_lines(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.split('\n') {
        let printable: String =
            line.chars().map(|character| if character.is_control() { ' ' } else { character }).collect();
        let tame = printable.replace("/*", "/ *").replace("*/", "* /").replace("??/", "?? /");
        let mut rest = tame.trim_end();
        while let Some((limit, _)) = rest.char_indices().nth(COMMENT_WIDTH) {
            let (first, more) = rest.split_at(rest[..limit].rfind(' ').filter(|space| *space > 0).unwrap_or(limit));
            lines.push(first.to_owned());
            rest = more.trim_start();
        }
        lines.push(rest.to_owned());
    }
    lines
}

/// The text of one file.
pub(super) struct Listing<'a> {
    dialect: Dialect,
    prefix: &'a Prefix,
    pub text: String,
}

impl<'a> Listing<'a> {
    pub fn new(dialect: Dialect, prefix: &'a Prefix) -> Self {
        Listing { dialect, prefix, text: String::new() }
    }

    /// Lines that name our symbols in their default spelling, and hold nothing from the source.
    pub fn own_text(&mut self, text: &str) -> &mut Self {
        self.line(self.prefix.text(text))
    }

    pub fn line(&mut self, line: impl AsRef<str>) -> &mut Self {
        self.text.push_str(line.as_ref());
        self.text.push('\n');
        self
    }

    /// An empty line, unless there is one already.
    pub fn gap(&mut self) -> &mut Self {
        if self.text.ends_with("\n\n") { self } else { self.line("") }
    }

    pub fn comment(&mut self, text: &str) -> &mut Self {
        for line in comment_lines(text) {
            self.line(format!("; {line}").trim_end());
        }
        self
    }

    /// A line with a comment beside it.
    pub fn noted(&mut self, line: impl AsRef<str>, note: &str) -> &mut Self {
        if note.is_empty() {
            return self.line(line);
        }
        let mut left = line.as_ref();
        for note in comment_lines(note) {
            self.line(format!("{left:0$} ; {note}", NOTE_COLUMN - 1).trim_end());
            left = "";
        }
        self
    }

    pub fn constants(&mut self, groups: &[(&str, Vec<Constant>)]) -> &mut Self {
        for (heading, constants) in groups {
            let heading = self.prefix.text(heading);
            self.gap().comment(&heading);
            for Constant { name, value, meaning } in constants {
                self.noted(format!("{name} = {value}"), meaning);
            }
        }
        self
    }

    /// The audio registers, under names of our own, so that it does not matter whether the game has `vcs.h`.
    pub fn registers(&mut self, symbols: Symbols<'_>, registers: &[(Name, u8)]) -> &mut Self {
        self.gap().comment("Channel 0's audio registers. Channel 1's follow each.");
        self.comment("In a 3F cartridge a write below $40 switches banks, so its game moves the TIA to that mirror.");
        // dasm may see TIA_BASE_ADDRESS only on its second pass, and only `set` lets a value change.
        let (base, define) = match self.dialect {
            Dialect::Dasm => (
                "vcsnd__export_tia set 0\n    ifconst TIA_BASE_ADDRESS\nvcsnd__export_tia set TIA_BASE_ADDRESS & $40\n    endif",
                "set",
            ),
            Dialect::Ca65 => (
                ".ifdef TIA_BASE_ADDRESS\nvcsnd__export_tia = TIA_BASE_ADDRESS & $40\n.else\nvcsnd__export_tia = 0\n.endif",
                "=",
            ),
            Dialect::Tass64 => (
                "    .weak\nTIA_BASE_ADDRESS = 0\nVCSND_UNCHECKED = 0\n    .endweak\nvcsnd__export_tia = TIA_BASE_ADDRESS & $40",
                "=",
            ),
        };
        self.own_text(base);
        for (name, address) in registers {
            let base = self.prefix.name("vcsnd__export_tia");
            self.line(format!("{} {define} {base}+${address:02X}", symbols.variable(*name)));
        }
        self
    }

    /// What `write` adds is skipped in a game that defines `VCSND_UNCHECKED`.
    pub fn checks(&mut self, write: impl FnOnce(&mut Self)) -> &mut Self {
        let [open, close] = match self.dialect {
            Dialect::Dasm => ["    ifnconst VCSND_UNCHECKED", "    endif"],
            Dialect::Ca65 => [".ifndef VCSND_UNCHECKED", ".endif"],
            Dialect::Tass64 => ["    .if !VCSND_UNCHECKED", "    .endif"],
        };
        write(self.gap().comment("What the driver assumes about its addresses.").own_text(open));
        self.line(close)
    }

    /// Stops the assembly if `fault` holds. Its parentheses become dasm's brackets.
    pub fn refuse(&mut self, fault: &str, message: &str) -> &mut Self {
        let message = format!("{}: {}", self.prefix, self.prefix.text(message));
        match self.dialect {
            Dialect::Dasm => {
                self.line(format!("    if {}\n    echo \"{message}\"\n    err\n    endif", bracketed(fault)))
            }
            Dialect::Ca65 => self.line(format!(".assert !({fault}), lderror, \"{message}\"")),
            Dialect::Tass64 => self.line(format!("    .cerror {fault}, \"{message}\"")),
        }
    }

    /// Like [`refuse`](Self::refuse), but the assembly goes on.
    pub fn warn(&mut self, fault: &str, message: &str) -> &mut Self {
        let message = format!("{}: {}", self.prefix, self.prefix.text(message));
        match self.dialect {
            Dialect::Dasm => {
                self.line(format!("    if {}\n    echo \"warning: {message}\"\n    endif", bracketed(fault)))
            }
            Dialect::Ca65 => self.line(format!(".assert !({fault}), ldwarning, \"{message}\"")),
            Dialect::Tass64 => self.line(format!("    .cwarn {fault}, \"{message}\"")),
        }
    }

    /// Like [`refuse`](Self::refuse), for faults that depend on ROM addresses. Those may be wrong in dasm's early
    /// passes, where `err` would stop it, so it is stopped by a symbol that it never finds.
    pub fn refuse_any(&mut self, faults: &[String], message: &str) -> &mut Self {
        if self.dialect != Dialect::Dasm {
            return faults.iter().fold(self, |listing, fault| listing.refuse(fault, message));
        }
        self.own_text("vcsnd__export_fault set 0");
        for fault in faults {
            self.line(format!("{0} set {0} || [{1}]", self.prefix.name("vcsnd__export_fault"), bracketed(fault)));
        }
        let refusal = format!("echo \"{}: {message}\"\n    ds vcsnd_cannot_be_at_this_address", self.prefix);
        self.own_text(&format!("    if vcsnd__export_fault\n    {refusal}\n    endif"))
    }

    /// A bank's own names for the state that all banks share.
    pub fn aliases(&mut self, symbols: Symbols<'_>, aliases: &[(Variable, Ram)]) -> &mut Self {
        if !aliases.is_empty() {
            self.gap().comment(&format!("How bank {} uses the shared state.", symbols.bank().contents.bank.0));
        }
        for (variable, place) in aliases {
            self.noted(
                format!("{} = {}+{}", symbols.ram(variable.name), symbols.variable(place.name), place.offset),
                &variable.purpose,
            );
        }
        self
    }

    pub fn code(&mut self, symbols: Symbols<'_>) -> &mut Self {
        let printer = Printer { dialect: self.dialect, symbols };
        let colon = if self.dialect == Dialect::Ca65 { ":" } else { "" };
        let code = &symbols.bank().code;
        let used = code.used_labels();
        self.gap().line(symbols.start() + colon);
        for item in &code.items {
            match item {
                Item::Label(name) if !used.contains(name) && !symbols.is_entrance(*name) => continue,
                Item::Label(name) => self.line(symbols.in_code(*name) + colon),
                Item::Comment(text) if text.is_empty() => self.gap(),
                Item::Comment(text) => self.comment(text),
                Item::Instruction { mnemonic, operand, note } => {
                    let mnemonic = format!("{mnemonic:?}").to_lowercase();
                    self.noted(format!("    {mnemonic} {}", printer.operand(*operand)).trim_end(), note)
                }
                Item::Data { bytes, note } => self.data(bytes.iter().map(|byte| printer.byte(*byte)), note),
            };
        }
        self
    }

    fn data(&mut self, bytes: impl Iterator<Item = String>, mut note: &str) -> &mut Self {
        let mut bytes = bytes.peekable();
        while let Some(first) = bytes.next() {
            let mut line = format!("    .byte {first}");
            while let Some(byte) = bytes.next_if(|byte| line.len() + byte.len() < MAX_LINE_OF_DATA - 6) {
                _ = write!(line, ",{byte}");
            }
            self.noted(line, std::mem::take(&mut note));
        }
        self
    }
}

fn bracketed(expression: &str) -> String {
    expression.replace('(', "[").replace(')', "]")
}

struct Printer<'a> {
    dialect: Dialect,
    symbols: Symbols<'a>,
}

fn with_offset(symbol: String, offset: i32) -> String {
    if offset == 0 { symbol } else { format!("{symbol}{offset:+}") }
}

impl Printer<'_> {
    fn grouped(&self, expression: String) -> String {
        if expression.contains(['+', '-']) { self.bracketed(expression) } else { expression }
    }

    fn bracketed(&self, expression: String) -> String {
        match self.dialect {
            Dialect::Dasm => format!("[{expression}]"),
            Dialect::Ca65 | Dialect::Tass64 => format!("({expression})"),
        }
    }

    fn label(&self, label: Label) -> String {
        with_offset(self.symbols.in_code(label.name), label.offset)
    }

    fn ram(&self, ram: Ram) -> String {
        let address = with_offset(self.symbols.ram(ram.name), ram.offset);
        if self.symbols.stays_on_page(ram) { address } else { format!("<{}", self.grouped(address)) }
    }

    fn byte(&self, byte: Byte) -> String {
        match byte {
            Byte::Known(value) | Byte::Extern { base: value, .. } => format!("${value:02X}"),
            Byte::Low(label) => format!("<{}", self.grouped(self.label(label))),
            Byte::High(label) => format!(">{}", self.grouped(self.label(label))),
            Byte::HighIn { label, mirror } => {
                let address = format!("{}&$1FFF", self.grouped(self.label(label)));
                format!(">{}", self.grouped(format!("{}+${:04X}", self.bracketed(address), u16::from(mirror) << 13)))
            }
            Byte::Distance { from, to } => {
                format!("<{}", self.grouped(format!("{}-{}", self.label(to), self.grouped(self.label(from)))))
            }
        }
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::None => String::new(),
            Operand::Immediate(Byte::Known(value @ ..=31)) => format!("#{value}"),
            Operand::Immediate(byte) => format!("#{}", self.byte(byte)),
            Operand::Ram(ram) => self.ram(ram),
            Operand::RamX(ram) => format!("{},x", self.ram(ram)),
            Operand::RamY(ram) => format!("{},y", self.ram(ram)),
            Operand::PointerY(ram) => format!("({}),y", self.ram(ram)),
            Operand::XPointer(ram) => format!("({},x)", self.ram(ram)),
            Operand::Vector(ram) => format!("({})", self.ram(ram)),
            Operand::Rom(label) => self.label(label),
            Operand::RomX(label) => format!("{},x", self.label(label)),
            Operand::RomY(label) => format!("{},y", self.label(label)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_cannot_end_itself() {
        assert_eq!(comment_lines("a\r\n brk\u{0}*/ /*/"), ["a", " brk * / / * /"]);
    }

    #[test]
    fn a_long_comment_is_wrapped_and_loses_nothing() {
        let text = "é".repeat(250);
        let lines = comment_lines(&text);
        assert_eq!((lines.len(), lines.concat()), (3, text));
    }
}
