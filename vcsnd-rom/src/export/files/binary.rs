//! Linked code, with a list of its symbols.

use super::listing::{Dialect, Listing};
use super::{ExportFile, Exporter};
use crate::Addresses;
use vcsnd_core::Diagnostics;

impl Exporter<'_> {
    pub(super) fn binary(&self, addresses: Addresses) -> Result<Vec<ExportFile>, Diagnostics> {
        let blobs = self.link(addresses)?;
        let constants = self.constants();
        let mut listing = Listing::new(Dialect::Dasm);
        let Addresses { rom, ram, .. } = addresses;
        listing.comment(&self.header(&format!(
            "The symbols of a sound driver that is assembled for ROM at ${rom:04X} and RAM at ${ram:02X}."
        )));
        listing.gap();
        let mut listed: Vec<&str> =
            constants.iter().flat_map(|(_, group)| group).map(|constant| &*constant.name).collect();
        for (name, address) in blobs.iter().flat_map(|blob| &blob.symbols) {
            if !listed.contains(&&**name) {
                listed.push(name);
                listing.line(format!("{name} = ${address:02X}"));
            }
        }
        listing.constants(&constants);

        let code = self
            .banks()
            .zip(&blobs)
            .map(|(names, blob)| ExportFile::new(format!("vcsnd{}.bin", names.suffix()), blob.bytes.clone()));
        Ok(code.chain([ExportFile::new("vcsnd.inc", listing.text)]).collect())
    }
}
