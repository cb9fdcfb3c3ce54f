//! Includes for dasm. They set no origin, open no segment and leave the scope of local labels alone.

use super::listing::{Dialect, Listing};
use super::{ExportFile, Exporter, Symbols};

impl Exporter<'_> {
    pub(super) fn dasm(&self) -> Vec<ExportFile> {
        let mut variables = Listing::new(Dialect::Dasm);
        variables.comment(&self.header(
            "A sound driver's constants and variables. Include this in the game's zero-page segment,\n\
             and define vcsnd_temp: VCSND_TEMP_SIZE bytes there that the game may use between calls.",
        ));
        variables.constants(&self.constants()).gap().comment("The variables, which must stay together.");
        self.variables(&mut variables, |symbol, _, size| format!("{symbol} ds {size}"));
        let mut files = vec![ExportFile::new("vcsnd_vars.asm", variables.text)];
        files.extend(self.banks().map(|symbols| self.dasm_code(symbols, "Include this at any ROM address")));
        files
    }

    pub(super) fn dasm_code(&self, symbols: Symbols<'_>, advice: &str) -> ExportFile {
        let place =
            if self.plan.is_banked { format!(" in bank {}", symbols.bank().contents.bank.0) } else { String::new() };
        let mut listing = Listing::new(Dialect::Dasm);
        listing.comment(&self.header(&format!("A sound driver's code and data. {advice}{place}."))).code(symbols);
        ExportFile::new(format!("vcsnd_code{}.asm", symbols.suffix()), listing.text)
    }
}
