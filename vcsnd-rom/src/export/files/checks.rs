//! What a driver assumes about its addresses, as conditions for the game's assembler to check.

use super::listing::Listing;
use super::{Exporter, Symbols};
use crate::cartridge;
use std::collections::BTreeMap;

/// Where a cartridge's hotspots are, as expressions.
pub(super) struct Hotspots {
    /// The offset of the first in its bank.
    pub first: String,
    pub count: String,
}

/// Whether `size` bytes at `start` meet `other_size` bytes at `other`.
pub(super) fn overlap(start: &str, size: usize, other: &str, other_size: &str) -> String {
    format!("({start} < {other} + {other_size}) && ({other} < {start} + {size})")
}

impl Exporter<'_> {
    /// The variables and the scratch bytes are in RAM, apart from each other and from the stack.
    pub(super) fn check_ram(&self, listing: &mut Listing<'_>) {
        let first = self.plan.memory.variables.first().map(|variable| self.shared().variable(variable.name));
        let variables =
            first.filter(|_| self.plan.transfer.is_none()).map(|first| (first, self.costs.ram, "the variables"));
        let temp = self.prefix.name("vcsnd_temp");
        let scratch = (self.costs.scratch > 0).then_some((temp, self.costs.scratch, "the bytes at vcsnd_temp"));
        let stack = 0x100 - self.least_stack();
        listing.checks(|listing| {
            for (start, size, what) in variables.iter().chain(&scratch) {
                let outside = format!("({start} < $80) || ({start} + {size} > $100)");
                listing.refuse(&outside, &format!("{what} must be in the RAM, from $80 to $FF"));
                let message = format!("{what} are on the stack, which a call needs from ${stack:02X} up");
                // A game that has moved its stack is right to do this.
                listing.warn(&format!("{start} + {size} > ${stack:02X}"), &message);
            }
            if let (Some((start, size, _)), Some((temp, temp_size, _))) = (&variables, &scratch) {
                let overlap = overlap(start, *size, temp, &temp_size.to_string());
                listing.refuse(&overlap, "the bytes at vcsnd_temp overlap the variables");
            }
        });
    }

    /// The code is clear of any cartridge RAM. In a cartridge that switches banks, it ends before the hotspots and reads none by accident.
    pub(super) fn check_rom(&self, listing: &mut Listing<'_>, symbols: Symbols<'_>) {
        let (start, size) = (format!("({} & $FFF)", symbols.start()), symbols.bank().code.size());
        for pages in self.pages_of_ports() {
            let fault = overlap(&start, size, &format!("${:03X}", pages.start), &pages.len().to_string());
            listing
                .checks(|listing| _ = listing.refuse_any(&[fault], "the code shares a page with the cartridge's RAM"));
        }
        if self.scheme.banks == 1 {
            return;
        }
        let (hotspots, usable) = (self.scheme.hotspots(), self.scheme.usable_bytes());
        listing.checks(|listing| {
            let message =
                format!("the code runs into the {} hotspots, and must end before $x{usable:03X}", self.scheme.name);
            listing.refuse_any(&[format!("{start} + {size} > ${usable:03X}")], &message);
            let hotspots = Hotspots { first: format!("${:03X}", hotspots.start), count: hotspots.len().to_string() };
            self.check_branches(listing, symbols, &hotspots);
        });
    }

    /// A branch back from the last page first reads its target's low byte in that page, which may be a hotspot.
    pub(super) fn check_branches(&self, listing: &mut Listing<'_>, symbols: Symbols<'_>, hotspots: &Hotspots) {
        let image = self.plan.image(symbols.position, 0, 0, 0);
        let backward = cartridge::branches(&symbols.bank().code, &image).filter(|(next, target)| target < next);
        let last_branch_to: BTreeMap<u16, u16> = backward.map(|(next, target)| (target, next)).collect();
        let (start, Hotspots { first, count }) = (format!("({} & $FFF)", symbols.start()), hotspots);
        let faults = last_branch_to.iter().map(|(target, next)| {
            let read = format!("{start} + {}", target + 0x100);
            format!("({start} + {next} >= $F00) && ({read} >= {first}) && ({read} < {first} + {count})")
        });
        let message = "at this address a branch would read a hotspot, so move the code by a few bytes";
        listing.refuse_any(&faults.collect::<Vec<_>>(), message);
    }
}
