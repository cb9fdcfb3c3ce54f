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
use vcsnd_core::{Diagnostics, Program, Tv};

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
