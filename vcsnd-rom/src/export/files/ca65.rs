//! A module for ca65, and what a cc65 program needs beside it.

use super::listing::{Dialect, Listing, comment_lines};
use super::{ExportFile, Exporter, Symbols};
use crate::asm::Label;
use crate::runtime::{IS_PLAYING, PLAY, PLAY_ANY, STOP, public_name};
use std::fmt::Write;

impl Exporter<'_> {
    pub(super) fn ca65(&self) -> Vec<ExportFile> {
        let mut files = vec![
            ExportFile::new("vcsnd.s", self.ca65_module()),
            ExportFile::new("vcsnd.inc", self.ca65_include()),
            ExportFile::new("vcsnd.h", self.c_header()),
            ExportFile::new("vcsnd_cc65.s", self.c_glue()),
        ];
        for symbols in self.banks().filter(|_| self.plan.is_banked) {
            let mut listing = Listing::new(Dialect::Ca65);
            listing.comment(&self.header("One bank of a sound driver. vcsnd.s includes it.")).code(symbols);
            files.push(ExportFile::new(format!("vcsnd_code{}.inc", symbols.suffix()), listing.text));
        }
        files
    }

    /// Each entry point of each bank, with its symbol.
    fn routines(&self) -> Vec<(Label, String)> {
        let of_bank = |symbols: Symbols<'_>| -> Vec<_> {
            self.plan.entry_points.iter().map(|entry| (*entry, symbols.label(entry.name))).collect()
        };
        self.banks().flat_map(of_bank).collect()
    }

    /// The variables that a game may read, with their sizes.
    pub(super) fn public_variables(&self) -> Vec<(String, usize)> {
        let variables = self.plan.memory.variables.iter();
        variables.filter_map(|variable| Some((public_name(self.module, variable.name)?, variable.size))).collect()
    }

    fn ca65_module(&self) -> String {
        let mut listing = Listing::new(Dialect::Ca65);
        listing.comment(&self.header(
            "A sound driver. Assemble this with ca65 and link it with the game, which exports vcsnd_temp:\n\
             VCSND_TEMP_SIZE bytes on page zero that it may use between calls. For C, vcsnd_cc65.s does that.",
        ));
        listing.gap().line(".importzp vcsnd_temp");
        self.ca65_linkage(&mut listing, "export");
        listing.gap().line(".segment \"ZEROPAGE\": zeropage");
        self.variables(&mut listing, |symbol, _, size| format!("{symbol}: .res {size}"));
        for symbols in self.banks() {
            if self.plan.is_banked {
                let suffix = symbols.suffix();
                listing
                    .gap()
                    .line(format!(".segment \"VCSND{suffix}\""))
                    .line(format!(".include \"vcsnd_code{suffix}.inc\""));
            } else {
                listing.gap().line(".segment \"CODE\"").code(symbols);
            }
        }
        listing.text
    }

    fn ca65_linkage(&self, listing: &mut Listing, directive: &str) {
        for (_, symbol) in self.routines() {
            listing.line(format!(".{directive} {symbol}"));
        }
        for (symbol, _) in self.public_variables() {
            listing.line(format!(".{directive}zp {symbol}"));
        }
    }

    fn ca65_include(&self) -> String {
        let mut listing = Listing::new(Dialect::Ca65);
        listing.comment(&self.header("A sound driver's symbols. Include this wherever the game calls it.")).gap();
        self.ca65_linkage(&mut listing, "import");
        listing.constants(&self.constants());
        listing.text
    }

    fn c_glue(&self) -> String {
        let mut listing = Listing::new(Dialect::Ca65);
        listing.comment("The C names of a sound driver's symbols. Link this with vcsnd.s; it takes no ROM and no RAM.");
        listing.gap().comment("tmp1 to tmp4 are side by side, and any function may overwrite them.");
        listing.line(".importzp tmp1").line(".exportzp vcsnd_temp := tmp1").gap();
        self.ca65_linkage(&mut listing, "import");
        listing.gap();
        for (_, symbol) in self.routines() {
            listing.line(format!(".export _{symbol} := {symbol}"));
        }
        for (symbol, _) in self.public_variables() {
            listing.line(format!(".exportzp _{symbol} := {symbol}"));
        }
        listing.text
    }

    fn c_header(&self) -> String {
        let mut text = String::from("/*\n");
        for line in comment_lines(&self.header("A sound driver for cc65. Link vcsnd.s and vcsnd_cc65.s with the game."))
        {
            _ = writeln!(text, "{}", format!(" * {line}").trim_end());
        }
        text += " */\n#ifndef VCSND_H\n#define VCSND_H\n";
        for (heading, constants) in self.constants() {
            _ = writeln!(text, "\n/* {heading} */");
            for constant in constants {
                _ = writeln!(text, "#define {} {}", constant.name, constant.value);
            }
        }
        text += "\n/* cc65 passes an unsigned in A and X, so the macros need no code between C and the driver. */\n";
        for (entry, symbol) in self.routines() {
            _ = writeln!(text, "{}", c_declaration(entry, &symbol));
        }
        for (symbol, size) in self.public_variables() {
            let each_channel = if size == 2 { "[2]" } else { "" };
            _ = writeln!(
                text,
                "extern const volatile unsigned char {symbol}{each_channel};\n#pragma zpsym (\"{symbol}\")"
            );
        }
        text + "\n#endif\n"
    }
}

fn c_declaration(entry: Label, symbol: &str) -> String {
    let takes_a_and_x = format!("void __fastcall__ {symbol}(unsigned a_and_x);");
    match entry {
        PLAY => format!(
            "{takes_a_and_x}\n#define {symbol}(sound, channel) ({symbol})((unsigned char)(sound) | (unsigned)(channel) << 8)"
        ),
        STOP => format!("{takes_a_and_x}\n#define {symbol}(channel) ({symbol})((unsigned)(channel) << 8)"),
        PLAY_ANY => format!("void __fastcall__ {symbol}(unsigned char sound);"),
        IS_PLAYING => format!(
            "unsigned __fastcall__ {symbol}(unsigned char sound);\n#define {symbol}(sound) (({symbol})(sound) & 1)"
        ),
        _ if entry.name.number.is_some() => {
            format!("void __fastcall__ {symbol}(unsigned char value);")
        }
        _ => format!("void {symbol}(void);"),
    }
}
