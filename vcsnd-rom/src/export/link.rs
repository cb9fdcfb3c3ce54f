//! Machine code for fixed addresses, for games that have no assembler.

use super::{Exporter, Symbols};
use crate::asm::{Patch, Ram};
use crate::runtime::public_name;
use std::ops::Range;
use vcsnd_core::{Diagnostic, Diagnostics};

/// Where a game has room for a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Addresses {
    /// The first byte of the code, in every bank.
    pub rom: u16,
    /// The first of the driver's own bytes, from `$80` up.
    pub ram: u8,
    /// The first of its scratch bytes, or `None` for the byte after its own.
    pub temp: Option<u8>,
}

/// One bank of a driver, assembled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Blob {
    /// The number of its bank.
    pub bank: u8,
    /// Code and data.
    pub bytes: Vec<u8>,
    /// The value of each public symbol, named as in the dasm export: this bank's entry points, then what all share.
    pub symbols: Vec<(String, u32)>,
    #[doc(hidden)]
    pub patches: Vec<Patch>,
}

impl Blob {
    /// The value of a public symbol, such as `vcsnd_update` or `SOUND_LASER`.
    pub fn symbol(&self, name: &str) -> Option<u32> {
        self.symbols.iter().find(|(other, _)| other == name).map(|(_, value)| *value)
    }
}

fn span(range: &Range<usize>) -> String {
    format!("${:02X} to ${:02X}", range.start, range.end - 1)
}

impl Exporter<'_> {
    /// The address of the scratch bytes, if everything has room.
    fn check_addresses(&self, addresses: Addresses) -> Result<u8, Diagnostic> {
        let refuse = |message: String, help: &str| Err(Diagnostic::error(None, message).help(help));
        let rom = usize::from(addresses.rom);
        let size = self.costs.banks.iter().map(|bank| bank.used).max().unwrap_or(0);
        if rom & 0x1000 == 0 {
            return refuse(
                format!("the ROM address ${rom:04X} is not in the cartridge"),
                "use one from $F000 to $FFFF, or a mirror such as $1000",
            );
        }
        let room = super::scheme(self.module, self.plan.is_banked).usable_bytes().saturating_sub(rom & 0xFFF);
        if size > room {
            return refuse(
                format!("the driver takes {size} bytes, but from ${rom:04X} there is room for {room}"),
                "use a lower ROM address",
            );
        }

        let own = usize::from(addresses.ram)..usize::from(addresses.ram) + self.costs.ram;
        let temp = addresses.temp.map_or(own.end, usize::from);
        let scratch = temp..temp + self.costs.scratch;
        for &(range, what) in &[(&own, "variables"), (&scratch, "scratch bytes")] {
            if !range.is_empty() && (range.start < 0x80 || range.end > 0x100) {
                return refuse(
                    format!("the driver's {what} would be at {}, outside the RAM", span(range)),
                    "the RAM is $80 to $FF",
                );
            }
        }
        if !scratch.is_empty() && scratch.start < own.end && own.start < scratch.end {
            return refuse(
                format!("the scratch bytes, {}, overlap the variables, {}", span(&scratch), span(&own)),
                "move one of them",
            );
        }
        Ok(temp as u8)
    }

    pub(crate) fn link(&self, addresses: Addresses) -> Result<Vec<Blob>, Diagnostics> {
        let temp = self.check_addresses(addresses)?;
        let link_bank = |names: Symbols<'_>| {
            let image = self.plan.image(names.position, addresses.rom, addresses.ram, temp);
            let mut symbols: Vec<_> = self
                .plan
                .entry_points
                .iter()
                .map(|entry| (names.label(entry.name), image.address(*entry).into()))
                .collect();
            for variable in &self.plan.memory.variables {
                if let Some(name) = public_name(self.module, variable.name) {
                    symbols.push((name, image.zero_page(Ram { name: variable.name, offset: 0 }).into()));
                }
            }
            symbols.push(("vcsnd_temp".to_owned(), temp.into()));
            for (_, constants) in &self.constants() {
                for constant in constants {
                    symbols.push((constant.name.clone(), constant.value));
                }
            }
            Blob { bank: names.bank().contents.bank.0, symbols, bytes: image.bytes, patches: image.patches }
        };
        Ok(self.banks().map(link_bank).collect::<Vec<_>>())
    }
}
