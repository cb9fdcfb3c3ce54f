//! Linked code, with a list of its symbols.

use super::listing::Dialect;
use super::{ExportFile, Exporter};
use crate::Addresses;
use std::collections::HashSet;
use vcsnd_core::Diagnostics;

impl Exporter<'_> {
    pub(super) fn binary(&self, addresses: Addresses) -> Result<Vec<ExportFile>, Diagnostics> {
        let blobs = self.link(addresses)?;
        let constants = self.constants();
        let Addresses { rom, ram, .. } = addresses;
        let ram = self.plan.transfer.as_ref().map_or(ram.into(), |transfer| transfer.ports.write);
        let purpose =
            format!("The symbols of a sound driver that is assembled for ROM at ${rom:04X} and RAM at ${ram:02X}.");
        let mut listing = self.listing(Dialect::Dasm, &purpose);
        listing.gap();
        let mut listed: HashSet<&String> =
            constants.iter().flat_map(|(_, group)| group).map(|constant| &constant.name).collect();
        for (name, address) in blobs.iter().flat_map(|blob| &blob.symbols) {
            if listed.insert(name) {
                listing.line(format!("{name} = ${address:02X}"));
            }
        }
        listing.constants(&constants);

        let banks = self.banks().zip(blobs);
        let code = banks.map(|(symbols, blob)| self.file(&format!("vcsnd{}.bin", symbols.suffix()), blob.bytes));
        Ok(code.chain([self.file("vcsnd.inc", listing.text)]).collect())
    }
}
