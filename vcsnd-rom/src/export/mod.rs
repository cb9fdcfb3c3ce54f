//! A driver as a game gets it: its symbols, its code at given addresses, and its files.

mod cartridge_ram;
mod files;
mod link;
mod prefix;
mod relocation;
mod symbols;

pub use files::{ExportFile, Format};
pub use link::{Addresses, Blob};
pub use prefix::Prefix;
pub use relocation::{Base, Relocation};

use crate::Costs;
use crate::plan::Plan;
use symbols::Symbols;
use vcsnd_core::ir::Module;
use vcsnd_core::{Diagnostics, Program, Scheme};

/// The kind of cartridge that a game is taken to have: the stated size, or else the smallest with every bank that
/// the source names.
pub(crate) fn scheme(module: &Module, is_banked: bool) -> Scheme {
    let units = module.units();
    let pinned = units.iter().filter_map(|unit| Some(unit.pin(module)?.value.0 + 1));
    let banks = pinned.chain(module.bank_room.keys().map(|bank| bank.0 + 1)).fold(1 + u8::from(is_banked), u8::max);
    let stated = module.settings.size.map(Scheme::from).filter(|scheme| scheme.banks >= banks);
    stated.unwrap_or(Scheme::with_banks(banks))
}

/// A driver whose names are fit to be symbols.
pub(crate) struct Exporter<'a> {
    program: &'a Program,
    module: &'a Module,
    plan: &'a Plan,
    costs: &'a Costs,
    prefix: Prefix,
    scheme: Scheme,
}

impl<'a> Exporter<'a> {
    pub fn new(
        program: &'a Program,
        plan: &'a Plan,
        costs: &'a Costs,
        prefix: Prefix,
    ) -> Result<Exporter<'a>, Diagnostics> {
        let module = program.module();
        symbols::check_names(module)?;
        let exporter = Exporter { program, module, plan, costs, prefix, scheme: scheme(module, plan.is_banked) };
        exporter.check_ports()?;
        Ok(exporter)
    }

    /// The symbols of each bank.
    fn banks(&self) -> impl Iterator<Item = Symbols<'_>> {
        (0..self.plan.banks.len()).map(|position| Symbols::new(self, position))
    }

    /// The symbols of any bank, for what they all share.
    fn shared(&self) -> Symbols<'_> {
        Symbols::new(self, 0)
    }

    /// The bytes at the top of the RAM that a call takes, even from an empty stack.
    fn least_stack(&self) -> usize {
        const RETURN_ADDRESS: usize = 2;
        RETURN_ADDRESS + self.costs.stack
    }
}
