//! A module for ca65.

use super::listing::{Dialect, Listing};
use super::{ExportFile, Exporter};
use crate::asm::Label;
use crate::export::symbols::PublicVariable;
use vcsnd_core::Diagnostics;

impl PublicVariable {
    /// How `.import` and `.export` end for it.
    pub(super) fn ca65_size(&self) -> &'static str {
        if self.port.is_none() { "zp" } else { "" }
    }
}

impl Exporter<'_> {
    pub(super) fn ca65(&self) -> Result<Vec<ExportFile>, Diagnostics> {
        let mut files = vec![self.file("vcsnd.s", self.ca65_module()), self.file("vcsnd.inc", self.ca65_include())];
        files.extend(self.cc65()?);
        for symbols in self.banks().filter(|_| self.plan.is_banked) {
            let mut listing = self.listing(Dialect::Ca65, "One bank of a sound driver. vcsnd.s includes it.");
            self.check_rom(listing.code(symbols), symbols);
            files.push(self.file(&format!("vcsnd_code{}.inc", symbols.suffix()), listing.text));
        }
        Ok(files)
    }

    /// Each entry point of each bank, with its symbol.
    pub(super) fn routines(&self) -> impl Iterator<Item = (Label, String)> {
        let entries = &self.plan.entry_points;
        self.banks().flat_map(move |symbols| entries.iter().map(move |entry| (*entry, symbols.label(entry.name))))
    }

    fn ca65_module(&self) -> String {
        let mut listing = self.listing(
            Dialect::Ca65,
            "A sound driver. Assemble this with ca65 and link it with the game, which exports vcsnd_temp:\n\
             VCSND_TEMP_SIZE bytes on page zero that it may use between calls. For C, vcsnd_cc65.s does that.",
        );
        self.ca65_linkage(listing.gap().own_text(".importzp vcsnd_temp"), "export");
        listing.gap().line(".segment \"ZEROPAGE\": zeropage");
        self.variables(&mut listing, |symbol, _, size| format!("{symbol}: .res {size}"));
        self.check_ram(&mut listing);
        for symbols in self.banks() {
            if self.plan.is_banked {
                let suffix = symbols.suffix();
                listing.gap().own_text(&format!(".segment \"VCSND{suffix}\"\n.include \"vcsnd_code{suffix}.inc\""));
            } else {
                self.check_rom(listing.gap().line(".segment \"CODE\"").code(symbols), symbols);
            }
        }
        listing.text
    }

    pub(super) fn ca65_linkage(&self, listing: &mut Listing<'_>, directive: &str) {
        for (_, symbol) in self.routines() {
            listing.line(format!(".{directive} {symbol}"));
        }
        for variable in self.public_variables() {
            listing.line(format!(".{directive}{} {}", variable.ca65_size(), variable.symbol));
        }
    }

    fn ca65_include(&self) -> String {
        let mut listing =
            self.listing(Dialect::Ca65, "A sound driver's symbols. Include this wherever the game calls it.");
        listing.gap().own_text(".ifndef vcsnd__export_included\nvcsnd__export_included = 1").gap();
        self.ca65_linkage(&mut listing, "import");
        listing.constants(&self.constants()).gap().line(".endif");
        listing.text
    }
}
