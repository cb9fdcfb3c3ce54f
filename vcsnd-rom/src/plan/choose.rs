//! Picks the best of the candidates for each goal.
//!
//! The candidates are the same whatever the goal or the budgets. Timing one takes far longer than writing it, so a
//! candidate is timed only if its ROM and RAM leave it a chance, and only for as long as it keeps that chance.

use super::candidates::Candidate;
use super::cartridge_ram::Transfer;
use super::goal::{Excess, Rank, Totals};
use super::overflow::Overflow;
use super::{BuiltBank, Host, Plan, Site};
use crate::native::songs;
use crate::runtime::{BankTiming, Engines, Runtime};
use std::rc::Rc;
use vcsnd_core::ir::{Bank, Module};
use vcsnd_core::{Backend, Cycles, Optimize, Program, SoundId};

pub(super) struct Chooser<'a> {
    pub module: &'a Module,
    pub host: &'a dyn Host,
    pub runtime: Runtime<'a>,
    /// Shared with the other choosers of the same program.
    pub songs: Rc<songs::Cache>,
}

/// A candidate for each bank.
pub(super) type Selection<'a> = Vec<&'a Candidate<'a>>;

/// The most cycles for which `is_enough` holds. It must hold for all fewer cycles too.
fn most_cycles(is_enough: impl Fn(Cycles) -> bool) -> Option<Cycles> {
    let add_bit =
        |most: Cycles, bit: u32| Some(Cycles(most.0 | 1 << bit)).filter(|more| is_enough(*more)).unwrap_or(most);
    is_enough(Cycles(0)).then(|| (0..u32::BITS).rev().fold(Cycles(0), add_bit))
}

/// From each start, gives one bank at a time the candidate that it has in one of `others`, for as long as that helps.
fn best_mix<'a>(
    starts: &[Selection<'a>],
    others: &[Selection<'a>],
    rank: impl Fn(&Selection<'a>) -> Rank,
) -> Option<Selection<'a>> {
    let improve = |(own, selection): &(Rank, Selection<'a>)| {
        let swaps = others.iter().flat_map(|other| other.iter().enumerate()).map(|(position, candidate)| {
            let mut swapped = selection.clone();
            swapped[position] = candidate;
            (rank(&swapped), swapped)
        });
        swaps.min_by_key(|(rank, _)| *rank).filter(|(rank, _)| rank < own)
    };
    let ends =
        starts.iter().filter_map(|start| std::iter::successors(Some((rank(start), start.clone())), improve).last());
    ends.min_by_key(|(rank, _)| *rank).map(|(_, selection)| selection)
}

impl<'a> Chooser<'a> {
    pub fn new(program: &'a Program, host: &'a dyn Host, is_banked: bool) -> Chooser<'a> {
        Chooser::for_sounds(program, &program.module().sound_ids().collect::<Vec<_>>(), host, is_banked)
    }

    /// For a driver that holds only `sounds`.
    pub fn for_sounds(program: &'a Program, sounds: &[SoundId], host: &'a dyn Host, is_banked: bool) -> Chooser<'a> {
        let runtime = Runtime::new(program, sounds, host.caller(), is_banked);
        Chooser { module: program.module(), host, runtime, songs: Rc::default() }
    }

    /// This one, and one for the runtime that needs no relay between banks if `backend` may have engines for that.
    pub fn with_each_runtime(&self, backend: Backend) -> impl Iterator<Item = Chooser<'a>> {
        let ahead = self.runtime.stopping_ahead().filter(|_| backend == Backend::Native);
        [self.runtime.clone()].into_iter().chain(ahead).map(|runtime| Chooser {
            runtime,
            songs: Rc::clone(&self.songs),
            ..*self
        })
    }

    pub fn site(&self, bank: Bank) -> Site {
        self.host.site(bank, self.runtime.is_banked).within_room(self.module, bank)
    }

    /// The best driver, given the candidates of each bank. If none keeps to the budgets, the one that comes nearest.
    pub fn choose<'b>(&self, banks: &'b [Vec<Candidate<'b>>], goal: Optimize) -> Result<Selection<'b>, Overflow> {
        let each_best = |goal| banks.iter().map(|bank| self.best(bank, goal)).collect::<Result<Selection<'b>, _>>();
        let selection = each_best(goal)?;
        if banks.len() == 1 || goal == Optimize::Size && self.rank(&selection, goal).keeps_to_budgets() {
            return Ok(selection);
        }
        // Banks share their RAM, and their budgets, so what is best for each alone may not be best for all together.
        let pure = Optimize::ALL.iter().map(|goal| each_best(*goal)).collect::<Result<Vec<_>, _>>()?;
        // What any goal gives without budgets is a start too, so that a budget at its figures is met.
        let mut starts = pure.clone();
        for &goal in Optimize::ALL {
            let price = |selection: &Selection<'b>| Rank::new(goal, self.totals(selection), Excess::default());
            starts.extend(best_mix(&pure, &pure, price));
        }
        Ok(best_mix(&starts, &pure, |selection| self.rank(selection, goal)).unwrap_or(selection))
    }

    /// The best of one bank's candidates, which come smallest first, as if it were the only bank.
    fn best<'b>(&self, candidates: &'b [Candidate<'b>], goal: Optimize) -> Result<&'b Candidate<'b>, Overflow> {
        // The sooner a good one is found, the sooner the timing of the others is cut short. Large ones tend to be fast.
        let fast_first = || candidates.iter().rev().collect::<Selection<'b>>();
        let mut likely_first = fast_first();
        if goal != Optimize::Speed {
            likely_first.sort_by_cached_key(|candidate| {
                let untimed = Totals { stack: 0, worst_frame: Cycles(0), ..self.totals(&[candidate]) };
                Rank::new(goal, untimed, Excess::default())
            });
        }
        let best = self.best_below(Some(Rank::least_miss()), &likely_first, goal);
        best.or_else(|| self.best_below(None, &fast_first(), goal)).ok_or_else(|| {
            // The code has to move, and the bank is full to the last byte.
            let contents = candidates[0].contents;
            let site = self.site(contents.bank);
            Overflow::rom(contents, Some(site.capacity + 1), site)
        })
    }

    fn best_below<'b>(
        &self,
        mut bar: Option<Rank>,
        candidates: &[&'b Candidate<'b>],
        goal: Optimize,
    ) -> Option<&'b Candidate<'b>> {
        let mut best = None;
        for &candidate in candidates {
            let totals = self.totals(&[candidate]);
            let has_chance = |worst_frame| {
                let totals = Totals { worst_frame, ..totals };
                bar.is_none_or(|bar| Rank::new(goal, totals, self.excess(totals)) < bar)
            };
            if most_cycles(has_chance).is_some_and(|limit| self.time(candidate, limit)) {
                let rank = self.rank(&[candidate], goal);
                if bar.is_none_or(|bar| rank < bar) {
                    (bar, best) = (Some(rank), Some(candidate));
                }
            }
        }
        best
    }

    /// What keeps the state of a driver with these engines in cartridge RAM, if it is to be there.
    pub fn transfer(&self, banks: &[Engines<'_>]) -> Option<Transfer> {
        self.module.settings.cartridge_ram?;
        let scratch = banks.iter().map(|engines| engines.temp_size()).max().unwrap_or(0);
        Transfer::new(&self.runtime, &self.memory(banks), scratch)
    }

    /// A candidate that has not been timed counts as taking no time and no stack.
    pub fn totals(&self, selection: &[&Candidate<'_>]) -> Totals {
        let engines: Vec<_> = selection.iter().map(|candidate| candidate.engines).collect();
        let timings: Vec<_> = selection.iter().filter_map(|candidate| candidate.timing()).collect();
        let bare = Totals {
            rom: selection.iter().map(|candidate| candidate.size - candidate.wrappers).sum(),
            ram: self.memory(&engines).size(),
            scratch: engines.iter().map(|engines| engines.temp_size()).max().unwrap_or(0),
            stack: timings.iter().map(|timing| timing.stack).max().unwrap_or(0),
            worst_frame: if timings.is_empty() { Cycles(0) } else { BankTiming::whole_frame(&timings) },
        };
        self.transfer(&engines).map_or(bare, |transfer| transfer.totals(bare, selection.len()))
    }

    /// Over the budgets that need only the totals.
    fn excess(&self, totals: Totals) -> Excess {
        let settings = &self.module.settings;
        let of_lone_sound = match self.module.startable() {
            [sound] => sound.ram_budget.map(|budget| budget.value),
            _ => None,
        };
        let ram_budget = of_lone_sound.into_iter().chain(settings.ram_budget).min();
        let over = |used: usize, budget: Option<usize>| budget.map_or(0, |budget| used.saturating_sub(budget));
        Excess {
            ram: over(totals.ram, ram_budget.map(usize::from)) + over(totals.all_ram(), Some(self.host.free_ram())),
            rom: over(totals.rom, settings.rom_budget.map(usize::from)),
            time: settings.budget.map_or(Cycles(0), |budget| totals.worst_frame - budget),
        }
    }

    pub fn rank(&self, selection: &[&Candidate<'_>], goal: Optimize) -> Rank {
        let totals = self.totals(selection);
        let mut excess = self.excess(totals);
        let timings: Vec<_> = selection.iter().filter_map(|candidate| candidate.timing()).collect();
        if let Some(left) = self.host.time_left(&timings) {
            excess.time = excess.time.max(totals.worst_frame - left);
        }
        for candidate in selection {
            for sound in candidate.contents.sounds() {
                let alone = |budget| Some(candidate.timing()?.alone(candidate.contents, sound)? - budget);
                excess.time += self.module[sound].budget.and_then(|budget| alone(budget.value)).unwrap_or_default();
            }
        }
        Rank::new(goal, totals, excess)
    }

    /// The driver that timed candidates make up.
    pub fn plan(&self, mut selection: Selection<'_>) -> Plan {
        selection.sort_by_key(|candidate| candidate.contents.bank);
        let built = |candidate: &&Candidate<'_>| {
            let (origin, timing) = candidate.timed.get().expect("only a timed candidate is chosen").clone();
            BuiltBank {
                contents: candidate.contents.clone(),
                backend: candidate.backend,
                layout: candidate.engines.layout(),
                code: candidate.code.clone(),
                origin,
                timing,
            }
        };
        let engines: Vec<_> = selection.iter().map(|candidate| candidate.engines).collect();
        let plan = Plan {
            banks: selection.iter().map(built).collect(),
            is_banked: self.runtime.is_banked,
            memory: self.memory(&engines),
            entry_points: self.runtime.entry_points(),
            totals: self.totals(&selection),
            transfer: None,
        };
        self.transfer(&engines).into_iter().fold(plan, Plan::with_transfer)
    }
}
