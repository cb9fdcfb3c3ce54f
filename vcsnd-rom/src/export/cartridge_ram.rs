//! Where things are when a driver's state is in cartridge RAM between calls.

use super::Exporter;
use crate::plan::cartridge_ram::{EXCHANGED_AT, Method};
use std::ops::Range;
use vcsnd_core::{Diagnostic, Scheme};

const PAGE: usize = 0x100;

impl Exporter<'_> {
    /// The offsets in a bank at which the state is written, and at which it is read.
    fn ports(&self) -> impl Iterator<Item = Range<usize>> {
        let transfer = self.plan.transfer.iter();
        let starts = transfer.flat_map(|transfer| [transfer.ports.write, transfer.ports.read]);
        starts.map(|start| usize::from(start & 0xFFF)).map(|start| start..start + self.costs.ram)
    }

    pub(super) fn check_ports(&self) -> Result<(), Diagnostic> {
        let Some(transfer) = &self.plan.transfer else { return Ok(()) };
        let ([write, read], size) = ([transfer.ports.write, transfer.ports.read], transfer.size);
        let help = "a Superchip is written from $1000 to $107F, and read from $1080 to $10FF";
        let is_past_end = self.ports().any(|port| port.end > Scheme::EF.usable_bytes());
        let fault = if write & read & 0x1000 == 0 || is_past_end {
            "are not in the cartridge, below its hotspots"
        } else if usize::from((write & 0xFFF).abs_diff(read & 0xFFF)) < size {
            "overlap"
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(None, format!("the {size} bytes at ${write:04X} and those at ${read:04X} {fault}"))
            .help(help))
    }

    /// The offsets in a bank that the code must keep out of: the pages of the ports. The rest of such a page is RAM
    /// too, and the CPU makes stray reads within a page.
    pub(super) fn pages_of_ports(&self) -> Vec<Range<usize>> {
        let mut pages: Vec<_> =
            self.ports().map(|port| port.start / PAGE * PAGE..port.end.next_multiple_of(PAGE)).collect();
        pages.dedup();
        pages
    }

    /// `None` if the variables are always on page zero.
    pub(super) fn workspace(&self) -> Option<Workspace> {
        self.plan.transfer.as_ref().map(|transfer| match transfer.method {
            Method::Exchange => Workspace::At(EXCHANGED_AT),
            Method::Copy => Workspace::InScratch(self.costs.scratch - transfer.size),
        })
    }
}

/// Where the variables are during a call.
#[derive(Clone, Copy)]
pub(super) enum Workspace {
    At(u8),
    /// This far after `vcsnd_temp`.
    InScratch(usize),
}
