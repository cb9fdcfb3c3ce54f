//! One driver, written out for each toolchain.

mod batari;
mod binary;
mod ca65;
mod dasm;
mod header;
mod listing;

use super::{Addresses, Exporter, Symbols, symbols};
use listing::Listing;
use vcsnd_core::Diagnostics;

/// A way to hand a driver to a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Two includes for dasm: the variables and the code.
    Dasm,
    /// A module for ca65, with a header and glue for cc65.
    Ca65,
    /// An include for batari Basic.
    BatariBasic,
    /// Machine code for these addresses, with a list of its symbols.
    Bin(Addresses),
}

/// One file of an export.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportFile {
    /// Its name, with no folder.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl ExportFile {
    fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> ExportFile {
        ExportFile { name: name.into(), bytes: bytes.into() }
    }
}

impl Exporter<'_> {
    pub fn files(&self, format: Format) -> Result<Vec<ExportFile>, Diagnostics> {
        match format {
            Format::Dasm => Ok(self.dasm()),
            Format::Ca65 => Ok(self.ca65()),
            Format::BatariBasic => self.batari(),
            Format::Bin(addresses) => self.binary(addresses),
        }
    }

    /// `declare` gives the line for a variable's symbol, offset and size.
    fn variables(&self, listing: &mut Listing, declare: impl Fn(String, usize, usize) -> String) {
        let memory = &self.plan.memory;
        let shared = Symbols::new(self.module, self.plan, 0);
        for (offset, variable) in memory.placed() {
            listing.noted(declare(shared.shared(variable.name), offset, variable.size), &variable.purpose);
        }
        for symbols in self.banks() {
            listing.aliases(symbols, &memory.aliases[symbols.position]);
        }
        listing.registers(shared, &memory.registers);
    }
}
