//! From a program to timed 6502 code: which sounds go in which bank, and which layout plays them.

mod budget;
mod candidates;
mod choose;
mod overflow;
mod pack;

use crate::asm::{Code, Image, Label, Variable};
use crate::runtime::{BankTiming, Caller, Contents, Memory, Runtime};
use crate::timing::Placement;
use choose::Chooser;
use overflow::Overflow;
use vcsnd_core::ir::{Bank, Module, Unit};
use vcsnd_core::{Backend, Cycles, Diagnostic, Diagnostics, Optimize, Program, SoundId};

/// `vcsnd_play` takes a sound's number in one byte.
const MAX_SOUNDS: usize = 256;

/// The room that a driver has in one bank.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub origin: u16,
    pub capacity: usize,
}

/// What a driver is built into: somebody's game, or our cartridge.
pub(crate) trait Host {
    fn caller(&self) -> Caller;
    fn placement(&self) -> Placement;
    /// The banks that there are, in the order in which to fill them.
    fn banks(&self) -> Vec<Bank>;
    /// The bank for a program that needs only one, and does not say which.
    fn lone_bank(&self) -> Bank;
    fn site(&self, bank: Bank, is_banked: bool) -> Site;
    /// The address of the driver's first variable. Its scratch bytes follow the last.
    fn ram(&self) -> u8;
    /// The bytes on the stack when the driver is entered.
    fn stack(&self) -> usize;

    /// The time that is left for the updates of a frame, given what the other entry points take.
    fn time_left(&self, _banks: &[&BankTiming]) -> Option<Cycles> {
        None
    }

    /// How much there is to say against code at this address, or `None` if it would not work there.
    fn objections(&self, _code: &Code, _image: &Image) -> Option<usize> {
        Some(0)
    }
}

/// One bank's share of a driver.
#[derive(Clone)]
pub(crate) struct BuiltBank {
    pub contents: Contents,
    pub backend: Backend,
    pub layout: String,
    pub code: Code,
    pub origin: u16,
    /// Of the script engine and of the song engine.
    variables: [Vec<Variable>; 2],
    temp_size: usize,
    pub timing: BankTiming,
}

/// A whole driver.
#[derive(Clone)]
pub(crate) struct Plan {
    /// Only those that hold a sound, in order.
    pub banks: Vec<BuiltBank>,
    pub is_banked: bool,
    pub memory: Memory,
    pub entry_points: Vec<Label>,
}

fn backends(module: &Module) -> Vec<Backend> {
    module.settings.backend.map_or_else(|| Backend::ALL.to_vec(), |backend| vec![backend])
}

fn check_count(module: &Module) -> Result<(), Diagnostic> {
    if module.sounds.is_empty() {
        return Err(Diagnostic::error(None, "there is no sound to build").help("add a `script` or a `song`"));
    }
    match module.sounds.get(MAX_SOUNDS) {
        Some(extra) => Err(Diagnostic::error(extra.span, format!("a driver holds at most {MAX_SOUNDS} sounds"))
            .note(format!("this program has {}", module.sounds.len()))),
        None => Ok(()),
    }
}

impl Plan {
    /// The best plan that fits `host`. It may still miss a budget: see [`check_budgets`](Self::check_budgets).
    pub fn new(program: &Program, host: &dyn Host) -> Result<Plan, Diagnostics> {
        let module = program.module();
        check_count(module)?;
        let units = module.units();
        let mut pinned: Vec<Bank> = units.iter().filter_map(|unit| Some(unit.pin(module)?.value)).collect();
        pinned.sort();
        pinned.dedup();

        let has_loose_unit = units.iter().any(|unit| unit.pin(module).is_none());
        let can_split = host.banks().len() > 1 && units.len() > 1 && has_loose_unit;
        let plan = match pinned[..] {
            [] | [_] => {
                let bank = pinned.first().copied().unwrap_or(host.lone_bank());
                match Plan::in_one_bank(program, host, Contents::new(module, bank, units.clone())) {
                    Err(overflow) if can_split && overflow.is_of_rom() => Plan::in_banks(program, host, &units),
                    result => result,
                }
            }
            _ => Plan::in_banks(program, host, &units),
        };
        plan.map_err(|overflow| overflow.report(module, host).into())
    }

    fn in_one_bank(program: &Program, host: &dyn Host, contents: Contents) -> Result<Plan, Overflow> {
        let chooser = Chooser::new(program, host, false);
        let bank = chooser.choose(&contents, &backends(program.module()), chooser.optimize)?;
        Ok(Plan::of(&chooser.runtime, vec![bank]))
    }

    /// One back end serves all the banks, so each is tried on the whole program.
    fn in_banks(program: &Program, host: &dyn Host, units: &[Unit]) -> Result<Plan, Overflow> {
        let chooser = Chooser::new(program, host, true);
        let with_backend = |backend| {
            let contents = pack::pack(&chooser, units, backend)?;
            let build = |optimize| {
                let banks = contents
                    .iter()
                    .map(|contents| chooser.choose(contents, &[backend], optimize))
                    .collect::<Result<Vec<_>, _>>()?;
                Ok(Plan::of(&chooser.runtime, banks))
            };
            let plan = build(chooser.optimize)?;
            // Banks that each keep to the budget may pass it together.
            if plan.check_budgets(program, host).is_ok() { Ok(plan) } else { build(Optimize::Speed) }
        };
        let results = backends(program.module()).into_iter().map(with_backend);
        let best = results.min_by_key(|result: &Result<Plan, Overflow>| match result {
            Ok(plan) if plan.check_budgets(program, host).is_err() => (1, plan.worst_frame().0 as usize),
            Ok(plan) if chooser.optimize == Optimize::Speed => (0, plan.worst_frame().0 as usize),
            Ok(plan) => (0, plan.banks.iter().map(|bank| bank.code.size()).sum()),
            Err(overflow) => (2, overflow.excess()),
        });
        best.expect("there is a back end")
    }

    /// A plan for each layout that any back end offers, with pinned sounds in their banks and the rest in the first.
    pub fn every_layout(program: &Program, host: &dyn Host) -> Vec<Plan> {
        let module = program.module();
        let units = module.units();
        let bank_of = |unit: &Unit| unit.pin(module).map_or(Bank(0), |pin| pin.value);
        let in_bank = |bank| {
            Contents::new(
                module,
                bank,
                units.iter().filter(|unit| bank_of(unit) == bank).map(Unit::clone).collect::<Vec<_>>(),
            )
        };
        let contents: Vec<Contents> =
            host.banks().into_iter().map(in_bank).filter(|bank| !bank.sounds().is_empty()).collect();
        let chooser = Chooser::new(program, host, contents.len() > 1);
        let mut plans = Vec::new();
        for backend in backends(module) {
            let layouts: Vec<Vec<BuiltBank>> =
                contents.iter().map(|bank| chooser.every_layout(bank, backend)).collect();
            if layouts.iter().all(|bank| !bank.is_empty()) {
                plans.extend((0..layouts.iter().map(Vec::len).max().unwrap_or(0)).map(|nth| {
                    Plan::of(
                        &chooser.runtime,
                        layouts.iter().map(|bank| bank[nth % bank.len()].clone()).collect::<Vec<_>>(),
                    )
                }));
            }
        }
        plans
    }

    fn of(runtime: &Runtime<'_>, mut banks: Vec<BuiltBank>) -> Plan {
        banks.sort_by_key(|bank| bank.contents.bank);
        let variables: Vec<_> = banks.iter().map(|bank| bank.variables.each_ref().map(Vec::as_slice)).collect();
        let memory = Memory::new(runtime, &variables);
        Plan { banks, is_banked: runtime.is_banked, memory, entry_points: runtime.entry_points() }
    }

    fn timings(&self) -> Vec<&BankTiming> {
        self.banks.iter().map(|bank| &bank.timing).collect()
    }

    /// The updates of all the banks together.
    pub fn worst_frame(&self) -> Cycles {
        BankTiming::whole_frame(&self.timings())
    }

    pub fn temp_size(&self) -> usize {
        self.banks.iter().map(|bank| bank.temp_size).max().unwrap_or(0)
    }

    pub fn stack(&self) -> usize {
        self.banks.iter().map(|bank| bank.timing.stack).max().unwrap_or(0)
    }

    /// The position in `banks` of the bank that holds `sound`.
    pub fn position_of(&self, sound: SoundId) -> usize {
        let position = self.banks.iter().position(|bank| bank.contents.holds(sound));
        position.expect("each of the program's sounds is in a bank")
    }

    /// An update of its bank in which only `sound` plays, once.
    pub fn alone(&self, sound: SoundId) -> Cycles {
        let bank = &self.banks[self.position_of(sound)];
        bank.timing.alone(&bank.contents, sound).unwrap_or_default()
    }

    /// The bank at `position`, assembled.
    pub fn image(&self, position: usize, origin: u16, ram: u8, temp: u8) -> Image {
        Image::assemble(&self.banks[position].code, origin, self.memory.symbols(position, ram, temp))
    }

    /// The bank at `position`, assembled where `host` has it.
    pub fn image_in(&self, position: usize, host: &dyn Host) -> Image {
        let temp = host.ram().wrapping_add(self.memory.size() as u8);
        self.image(position, self.banks[position].origin, host.ram(), temp)
    }
}
