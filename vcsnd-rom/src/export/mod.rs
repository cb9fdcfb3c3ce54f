//! A driver as a game gets it: its symbols, its code at given addresses, and its files.

mod files;
mod link;
mod symbols;

pub use files::{ExportFile, Format};
pub use link::{Addresses, Blob};

use crate::Costs;
use crate::plan::Plan;
use symbols::Symbols;
use vcsnd_core::ir::Module;
use vcsnd_core::{Diagnostics, Program, Scheme, Tv};

/// The kind of cartridge that a game is taken to have: the stated size, or else the smallest with every bank that
/// holds a sound.
pub(crate) fn scheme(module: &Module, is_banked: bool) -> Scheme {
    let units = module.units();
    let pinned = units.iter().filter_map(|unit| Some(unit.pin(module)?.value.0 + 1));
    let banks = pinned.fold(1 + u8::from(is_banked), u8::max);
    let stated = module.settings.size.map(Scheme::from).filter(|scheme| scheme.banks >= banks);
    stated.unwrap_or(Scheme::with_banks(banks))
}

/// A driver whose names are fit to be symbols.
pub(crate) struct Exporter<'a> {
    module: &'a Module,
    tv: Tv,
    plan: &'a Plan,
    costs: &'a Costs,
}

impl<'a> Exporter<'a> {
    pub fn new(program: &'a Program, plan: &'a Plan, costs: &'a Costs) -> Result<Exporter<'a>, Diagnostics> {
        symbols::check_names(program.module())?;
        Ok(Exporter { module: program.module(), tv: program.tv(), plan, costs })
    }

    /// The symbols of each bank.
    fn banks(&self) -> impl Iterator<Item = Symbols<'a>> {
        (0..self.plan.banks.len()).map(|position| Symbols::new(self.module, self.plan, position))
    }
}
