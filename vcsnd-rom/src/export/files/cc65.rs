//! What a C program needs beside the ca65 module: a header, and the C names of the symbols.

use super::listing::{Dialect, Listing, comment_lines};
use super::{ExportFile, Exporter};
use crate::asm::Label;
use crate::export::symbols::{Argument, PublicVariable};
use crate::runtime::IS_PLAYING;
use std::collections::HashMap;
use std::fmt::Write;
use vcsnd_core::{Diagnostic, Diagnostics};

/// cc65 ignores the rest of a longer identifier.
const SIGNIFICANT_LENGTH: usize = 64;

/// `tmp1` to `tmp4`.
const CC65_TEMPORARIES: usize = 4;

fn c_name(symbol: &str) -> &str {
    &symbol[..symbol.len().min(SIGNIFICANT_LENGTH)]
}

impl Exporter<'_> {
    pub(super) fn cc65(&self) -> Result<[ExportFile; 2], Diagnostics> {
        self.check_c_names()?;
        Ok([self.file("vcsnd.h", self.c_header()), self.file("vcsnd_cc65.s", self.c_glue())])
    }

    fn check_c_names(&self) -> Result<(), Diagnostic> {
        let routines = self.routines().map(|(_, symbol)| symbol);
        let variables = self.public_variables().map(|variable| variable.symbol);
        let constants = self.constants().into_iter().flat_map(|(_, group)| group).map(|constant| constant.name);
        let mut seen = HashMap::new();
        for symbol in routines.chain(variables).chain(constants) {
            if let Some(other) = seen.insert(c_name(&symbol).to_owned(), symbol.clone()) {
                return Err(Diagnostic::error(None, format!("`{symbol}` and `{other}` would be one name in C"))
                    .note(format!("cc65 reads only the first {SIGNIFICANT_LENGTH} characters of a name"))
                    .help("use shorter names"));
            }
        }
        Ok(())
    }

    fn c_glue(&self) -> String {
        let mut listing = Listing::new(Dialect::Ca65, &self.prefix);
        listing.comment(&self.short_header(
            "The C names of a sound driver's symbols. Link this with vcsnd.s; it takes no ROM and no RAM.",
        ));
        if self.costs.scratch <= CC65_TEMPORARIES {
            listing.gap().comment("tmp1 to tmp4 are side by side, and any function may overwrite them.");
            listing.own_text(".importzp tmp1\n.exportzp vcsnd_temp := tmp1");
        } else {
            listing.gap().comment("cc65's tmp1 to tmp4 are too few, so the game must export vcsnd_temp.");
        }
        self.ca65_linkage(listing.gap(), "import");
        listing.gap();
        for (_, symbol) in self.routines() {
            listing.line(format!(".export _{} := {symbol}", c_name(&symbol)));
        }
        for variable in self.public_variables() {
            listing.line(format!(
                ".export{} _{} := {}",
                variable.ca65_size(),
                c_name(&variable.symbol),
                variable.symbol
            ));
        }
        listing.text
    }

    fn c_header(&self) -> String {
        let mut text = String::from("/*\n");
        let header = self.header("A sound driver for cc65. Link vcsnd.s and vcsnd_cc65.s with the game.");
        for line in comment_lines(&header) {
            _ = writeln!(text, "{}", format!(" * {line}").trim_end());
        }
        text += &self.prefix.text(" */\n#ifndef VCSND_H\n#define VCSND_H\n");
        for (heading, constants) in self.constants() {
            _ = writeln!(text, "\n/* {} */", self.prefix.text(heading));
            for constant in constants {
                _ = writeln!(text, "#define {} {}", constant.name, constant.value);
            }
        }
        text += "\n/* cc65 passes an unsigned in A and X, so the macros need no code between C and the driver. */\n";
        for (entry, symbol) in self.routines() {
            _ = writeln!(text, "{}", c_declaration(entry, &symbol));
        }
        for PublicVariable { symbol, size, is_writable, port, .. } in self.public_variables() {
            let each_channel = if size == 2 { "[2]" } else { "" };
            let constant = if is_writable { "" } else { "const " };
            _ = writeln!(text, "extern {constant}volatile unsigned char {symbol}{each_channel};");
            if port.is_none() {
                _ = writeln!(text, "#pragma zpsym (\"{}\")", c_name(&symbol));
            }
        }
        text + "\n#endif\n"
    }
}

fn c_declaration(entry: Label, symbol: &str) -> String {
    let takes_a_and_x = format!("void __fastcall__ {symbol}(unsigned a_and_x);\n#define {symbol}");
    match Argument::of(entry) {
        Some(Argument::SoundAndChannel) => {
            format!("{takes_a_and_x}(sound, channel) ({symbol})((unsigned char)(sound) | (unsigned)(channel) << 8)")
        }
        Some(Argument::Channel) => format!("{takes_a_and_x}(channel) ({symbol})((unsigned)(channel) << 8)"),
        Some(Argument::Sound) if entry == IS_PLAYING => format!(
            "unsigned __fastcall__ {symbol}(unsigned char sound);\n#define {symbol}(sound) (({symbol})(sound) & 1)"
        ),
        Some(Argument::Sound) => format!("void __fastcall__ {symbol}(unsigned char sound);"),
        Some(Argument::Value) => format!("void __fastcall__ {symbol}(unsigned char value);"),
        None => format!("void {symbol}(void);"),
    }
}
