//! A driver for somebody else's game.

mod profile;
mod shares;

pub use {profile::Profile, shares::Share};

use crate::export::{self, Addresses, Blob, ExportFile, Exporter, Format, Prefix};
use crate::plan::{Alternative, Host, Plan, Planner, Site};
use crate::runtime::Caller;
use crate::timing::Placement;
use crate::{Costs, cartridge};
use std::fmt;
use vcsnd_core::ir::Bank;
use vcsnd_core::{Diagnostics, Program, Scheme};

/// The most banks that a survey spreads a library over.
const SURVEY_BANKS: u8 = 255;

/// A game that is not known: any address, and nothing in its banks but the vectors.
#[derive(Clone, Copy)]
struct Game {
    banks: u8,
    /// Its cartridge, if the driver takes one bank and if it takes several.
    schemes: [Scheme; 2],
}

impl Game {
    /// With the banks of a cartridge, and any more that the source names.
    fn of(program: &Program) -> Game {
        let module = program.module();
        let cartridge = module.settings.size.map_or(2, |size| Scheme::from(size).banks);
        let units = module.units();
        let named = units.iter().filter_map(|unit| Some(unit.pin(module)?.value.0 + 1));
        let named = named.chain(module.bank_room.keys().map(|bank| bank.0 + 1));
        let schemes = [false, true].map(|is_banked| export::scheme(module, is_banked));
        Game { banks: named.fold(cartridge, u8::max), schemes }
    }
}

impl Host for Game {
    fn caller(&self) -> Caller {
        Caller::Game
    }

    fn placement(&self) -> Placement {
        Placement::Anywhere
    }

    fn banks(&self) -> Vec<Bank> {
        (0..self.banks).map(Bank).collect()
    }

    fn lone_bank(&self) -> Bank {
        Bank(0)
    }

    fn site(&self, _: Bank, is_banked: bool) -> Site {
        Site { origin: cartridge::ORIGIN, capacity: self.schemes[usize::from(is_banked)].usable_bytes() }
    }

    fn ram(&self) -> u8 {
        0x80
    }

    fn stack(&self) -> usize {
        2
    }
}

/// A program's sounds with the code that plays them, ready to go at any address in a game.
#[derive(Clone)]
pub struct Driver<'a> {
    program: &'a Program,
    host: Game,
    plan: Plan,
    costs: Costs,
}

impl fmt::Debug for Driver<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Driver").field("costs", &self.costs).finish_non_exhaustive()
    }
}

/// Holds a program against its budgets, if it has any. It need not fit a cartridge.
pub fn check(program: &Program) -> Result<(), Diagnostics> {
    if !program.module().has_budget() {
        return Ok(());
    }
    Driver::survey(program)?.check_budgets()
}

impl<'a> Driver<'a> {
    /// Builds the driver that suits the program's settings best. It takes a second bank only if one is not enough,
    /// or if the source asks for it.
    ///
    /// Fails if the sounds do not fit, or if no layout keeps to the budgets.
    pub fn build(program: &'a Program) -> Result<Driver<'a>, Diagnostics> {
        Ok(Driver::build_by(program, &Planner::new(program))?.0)
    }

    /// Like [`build`](Self::build), and also finds the other drivers worth having, smallest first. That takes longer.
    pub fn build_with_alternatives(program: &'a Program) -> Result<(Driver<'a>, Vec<Alternative>), Diagnostics> {
        Driver::build_by(program, &Planner::new(program).with_alternatives())
    }

    /// The moves that building every goal's driver spends on the songs' phrases, and the cycles of their native
    /// players that it simulates, whether or not the program fits.
    #[doc(hidden)]
    pub fn song_steps(program: &Program) -> (u64, u64) {
        let planner = Planner::new(program).with_alternatives();
        _ = planner.plan(&Game::of(program));
        (planner.song_steps().moves.get(), planner.song_steps().cycles.get())
    }

    fn build_by(program: &'a Program, planner: &Planner<'_>) -> Result<(Driver<'a>, Vec<Alternative>), Diagnostics> {
        let host = Game::of(program);
        let (plan, alternatives) = program.located(|| planner.plan(&host))?;
        let driver = Driver::new(program, host, plan);
        driver.check_budgets()?;
        Ok((driver, alternatives))
    }

    /// Like [`build`](Self::build), but with as many banks as it takes, and whether or not it keeps to the budgets:
    /// for looking at the costs of any program.
    pub fn survey(program: &'a Program) -> Result<Driver<'a>, Diagnostics> {
        let [usual, endless] = [Game::of(program), Game { banks: SURVEY_BANKS, ..Game::of(program) }];
        let planner = Planner::new(program);
        match planner.plan(&usual) {
            Ok((plan, _)) => Ok(Driver::new(program, usual, plan)),
            Err(_) => Ok(Driver::new(program, endless, program.located(|| planner.plan(&endless))?.0)),
        }
    }

    #[doc(hidden)]
    pub fn check_budgets(&self) -> Result<(), Diagnostics> {
        self.program.located(|| self.plan.check_budgets(self.program, &self.host))
    }

    /// A driver for each layout that fits, whether or not it would be chosen.
    #[doc(hidden)]
    pub fn every_layout(program: &'a Program) -> Vec<Driver<'a>> {
        let host = Game::of(program);
        Planner::new(program).every_layout(&host).into_iter().map(|plan| Driver::new(program, host, plan)).collect()
    }

    fn new(program: &'a Program, host: Game, plan: Plan) -> Driver<'a> {
        Driver { program, host, costs: Costs::new(program.module(), &plan, &host), plan }
    }

    /// What it takes in ROM, RAM and cycles, at any address.
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// What may keep a game from using it: a worst frame that is longer than a TV frame.
    pub fn warnings(&self) -> Diagnostics {
        self.plan.warnings(self.program)
    }

    #[doc(hidden)]
    pub fn program(&self) -> &'a Program {
        self.program
    }

    /// The files that a game includes.
    ///
    /// Fails if two names would become one symbol, or if the format has no room for the driver.
    pub fn export(&self, format: Format) -> Result<Vec<ExportFile>, Diagnostics> {
        self.export_with_prefix(format, &Prefix::default())
    }

    /// Like [`export`](Self::export), with `prefix` in place of `vcsnd` in every symbol and file name.
    pub fn export_with_prefix(&self, format: Format, prefix: &Prefix) -> Result<Vec<ExportFile>, Diagnostics> {
        self.program.located(|| self.exporter(prefix.clone())?.files(format))
    }

    /// Each bank, assembled for these addresses.
    pub fn link(&self, addresses: Addresses) -> Result<Vec<Blob>, Diagnostics> {
        self.program.located(|| self.exporter(Prefix::default())?.link(addresses))
    }

    /// What would go wrong at addresses that [`link`](Self::link) accepts, such as variables on the stack.
    pub fn address_warnings(&self, addresses: Addresses) -> Diagnostics {
        self.exporter(Prefix::default()).map(|exporter| exporter.address_warnings(addresses)).unwrap_or_default()
    }

    fn exporter(&self, prefix: Prefix) -> Result<Exporter<'_>, Diagnostics> {
        Exporter::new(self.program, &self.plan, &self.costs, prefix)
    }
}
