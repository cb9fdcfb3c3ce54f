//! Machine code for fixed addresses, for games that have no assembler.

use super::cartridge_ram::Workspace;
use super::relocation::{self, Base, Relocation};
use super::symbols::PublicVariable;
use super::{Exporter, Symbols};
use crate::asm::{Mnemonic, Mode, Patch, Ram};
use crate::cartridge;
use std::collections::BTreeMap;
use std::ops::Range;
use vcsnd_core::{Diagnostic, Diagnostics, Lint, Scheme};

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
    /// These and `bases` hold only for variables on page zero, and not for those in cartridge RAM.
    #[doc(hidden)]
    pub relocations: Vec<Relocation>,
    /// What each of the symbols moves with, if it is an entry point or a variable.
    #[doc(hidden)]
    pub bases: BTreeMap<String, Base>,
    #[doc(hidden)]
    pub scheme: Scheme,
}

impl Blob {
    /// The value of a public symbol, such as `vcsnd_update` or `SOUND_LASER`.
    pub fn symbol(&self, name: &str) -> Option<u32> {
        self.symbols.iter().find(|(other, _)| other == name).map(|(_, value)| *value)
    }

    /// Makes `vcsnd_stop` take its channel in A, where llvm-mos passes a first argument. The other entry points
    /// already take theirs in A and then X. `rom` is where the blob was linked.
    #[doc(hidden)]
    pub fn take_channel_in_a(&mut self, rom: u16) {
        let [tax, jmp] = [(Mnemonic::Tax, Mode::Implied), (Mnemonic::Jmp, Mode::Absolute)]
            .map(|(mnemonic, mode)| mnemonic.in_mode(mode).expect("the 6502 has it"));
        let names = ["vcsnd_stop".to_owned(), format!("vcsnd_stop_{}", self.bank)];
        for (name, value) in &mut self.symbols {
            if names.contains(name) {
                let (start, addend) = (self.bytes.len(), *value as u16 - rom);
                self.bytes.extend([tax.byte, jmp.byte].into_iter().chain((*value as u16).to_le_bytes()));
                let target = |(offset, shift)| Relocation { offset, base: Base::Rom, addend, shift, mask: 0xFF };
                self.relocations.extend([(start + 2, 0), (start + 3, 8)].map(target));
                *value = u32::from(rom) + start as u32;
            } else if name == "vcsnd_cycles_stop" {
                *value += u32::from(tax.cycles + jmp.cycles);
            }
        }
    }
}

fn span(range: &Range<usize>) -> String {
    format!("${:02X} to ${:02X}", range.start, range.end - 1)
}

impl Exporter<'_> {
    fn ram_ranges(&self, addresses: Addresses) -> [(Range<usize>, &'static str); 2] {
        let on_page_zero = if self.plan.transfer.is_some() { 0 } else { self.costs.ram };
        let own = usize::from(addresses.ram)..usize::from(addresses.ram) + on_page_zero;
        let temp = addresses.temp.map_or(own.end, usize::from);
        [(own, "variables"), (temp..temp + self.costs.scratch, "scratch bytes")]
    }

    /// What goes wrong at these addresses in a usual game, though not in every one.
    pub(crate) fn address_warnings(&self, addresses: Addresses) -> Diagnostics {
        let mut warnings = Diagnostics::default();
        let stack = 0x100 - self.least_stack()..0x100;
        for (range, what) in self.ram_ranges(addresses) {
            if !range.is_empty() && range.end > stack.start {
                let message = format!("the driver's {what}, {}, are on the stack", span(&range));
                let note = format!("a call takes {} unless the game has moved its stack", span(&stack));
                warnings.push(Diagnostic::warning(Lint::Address, None, message).note(note).help("use a lower address"));
            }
        }
        for symbols in self.banks() {
            let image = self.plan.image(symbols.position, addresses.rom, addresses.ram, 0);
            if cartridge::has_branch_through_hotspot(self.scheme, &symbols.bank().code, &image) {
                let message = format!("a branch{} would read an {} hotspot", symbols.place(), self.scheme.name);
                warnings.push(Diagnostic::warning(Lint::Address, None, message).help("move the code by a few bytes"));
            }
        }
        warnings.retain(|warning| !self.module.allows(warning));
        warnings
    }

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
        let room = self.scheme.usable_bytes().saturating_sub(rom % self.scheme.bank_size);
        if size > room {
            return refuse(
                format!("the driver takes {size} bytes, but from ${rom:04X} there is room for {room}"),
                "use a lower ROM address",
            );
        }

        let offset = rom & 0xFFF;
        if self.pages_of_ports().iter().any(|pages| offset < pages.end && pages.start < offset + size) {
            return refuse(
                format!("at ${rom:04X} the code shares a page with the cartridge's RAM"),
                "with a Superchip, start it at $F100 or later",
            );
        }

        let ranges = self.ram_ranges(addresses);
        let [(own, _), (scratch, _)] = &ranges;
        for (range, what) in &ranges {
            if !range.is_empty() && (range.start < 0x80 || range.end > 0x100) {
                return refuse(
                    format!("the driver's {what} would be at {}, outside the RAM", span(range)),
                    "the RAM is $80 to $FF",
                );
            }
        }
        if !scratch.is_empty() && scratch.start < own.end && own.start < scratch.end {
            return refuse(
                format!("the scratch bytes, {}, overlap the variables, {}", span(scratch), span(own)),
                "move one of them",
            );
        }
        Ok(scratch.start as u8)
    }

    pub(crate) fn link(&self, addresses: Addresses) -> Result<Vec<Blob>, Diagnostics> {
        let temp = self.check_addresses(addresses)?;
        let ram = match self.workspace() {
            None => addresses.ram,
            Some(Workspace::At(first)) => first,
            Some(Workspace::InScratch(offset)) => temp + offset as u8,
        };
        let link_bank = |names: Symbols<'_>| {
            let image = self.plan.image(names.position, addresses.rom, ram, temp);
            let entries = self.plan.entry_points.iter();
            let entries =
                entries.map(|entry| (names.label(entry.name), image.address(self.plan.entrance(*entry)).into()));
            let variables = self.public_variables().map(|PublicVariable { symbol, name, port, .. }| {
                let on_page_zero = || image.zero_page(Ram { name, offset: 0 }).into();
                (symbol, port.map_or_else(on_page_zero, |port| image.address(port).into()))
            });
            let scratch = (self.prefix.name("vcsnd_temp"), temp.into());
            let constants = self.constants().into_iter().flat_map(|(_, group)| group);
            let constants = constants.map(|constant| (constant.name, constant.value));
            let (entries, variables): (Vec<_>, Vec<_>) = (entries.collect(), variables.collect());
            let bases = [(&entries, Base::Rom), (&variables, Base::Ram)].into_iter();
            Blob {
                bank: names.bank().contents.bank.0,
                bases: bases
                    .flat_map(|(group, base)| group.iter().map(move |(name, _)| (name.clone(), base)))
                    .collect(),
                symbols: entries.into_iter().chain(variables).chain([scratch]).chain(constants).collect(),
                bytes: image.bytes,
                patches: image.patches,
                relocations: relocation::relocations(self.plan, names.position),
                scheme: self.scheme,
            }
        };
        Ok(self.banks().map(link_bank).collect())
    }
}
