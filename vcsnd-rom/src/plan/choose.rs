//! Picks one of the layouts that the back ends offer for a bank.

use super::candidates::{Candidate, Offer};
use super::overflow::Overflow;
use super::{BuiltBank, Host, Site};
use crate::asm::{Image, Variable};
use crate::runtime::{BankTiming, Contents, Engines, Runtime};
use crate::timing::Stopwatch;
use vcsnd_core::ir::Module;
use vcsnd_core::{Backend, Cycles, Optimize, Program, SoundId};

const NO_LIMIT: Cycles = Cycles(u32::MAX);

/// How far code may be moved to get rid of an unlucky address.
const MAX_SHIFT: usize = 4;

pub(super) struct Chooser<'a> {
    pub module: &'a Module,
    pub host: &'a dyn Host,
    pub runtime: Runtime<'a>,
    pub optimize: Optimize,
}

impl<'a> Chooser<'a> {
    pub fn new(program: &'a Program, host: &'a dyn Host, is_banked: bool) -> Chooser<'a> {
        Chooser::for_sounds(program, &program.module().sound_ids().collect::<Vec<_>>(), host, is_banked)
    }

    /// For a driver that holds only `sounds`.
    pub fn for_sounds(program: &'a Program, sounds: &[SoundId], host: &'a dyn Host, is_banked: bool) -> Chooser<'a> {
        let module = program.module();
        let runtime = Runtime::new(program, sounds, host.caller(), is_banked);
        Chooser { module, host, runtime, optimize: module.settings.optimize.unwrap_or(Optimize::Size) }
    }

    pub fn site(&self, contents: &Contents) -> Site {
        self.host.site(contents.bank, self.runtime.is_banked)
    }

    /// Of the layouts that fit and keep to the budgets, the best by `optimize`. If none keeps to them, the fastest.
    pub fn choose(&self, contents: &Contents, backends: &[Backend], optimize: Optimize) -> Result<BuiltBank, Overflow> {
        let choose_among = |wants_all| {
            let offers: Vec<Offer<'_>> =
                backends.iter().map(|backend| self.offer(contents, *backend, optimize, wants_all)).collect();
            let candidates = self.that_fit(contents, self.candidates(contents, &offers))?;
            let smallest = (optimize == Optimize::Size).then(|| self.smallest_on_time(contents, &candidates)).flatten();
            let chosen = smallest.or_else(|| self.fastest(contents, &candidates));
            // Nothing is chosen only if the code has to move and the bank is full to the last byte.
            chosen.ok_or_else(|| Overflow::rom(contents, Some(self.site(contents).capacity + 1), self.site(contents)))
        };
        if self.module.has_budget() {
            return choose_among(true);
        }
        match choose_among(false) {
            Ok(bank) if self.is_on_time(&bank) => Ok(bank),
            _ => choose_among(true),
        }
    }

    fn is_on_time(&self, bank: &BuiltBank) -> bool {
        let limits = [self.module.settings.budget, self.host.time_left(&[&bank.timing])];
        let keeps_own_budget = |sound: SoundId| {
            self.module[sound]
                .budget
                .is_none_or(|budget| bank.timing.alone(&bank.contents, sound) <= Some(budget.value))
        };
        limits.iter().all(|limit| limit.is_none_or(|limit| bank.timing.worst() <= limit))
            && bank.contents.sounds().iter().all(|sound| keeps_own_budget(*sound))
    }

    fn smallest_on_time(&self, contents: &Contents, candidates: &[Candidate<'_>]) -> Option<BuiltBank> {
        let limit = self.module.settings.budget.unwrap_or(NO_LIMIT);
        let mut built = candidates.iter().filter_map(|candidate| self.build(contents, candidate, limit));
        built.find(|bank| self.is_on_time(bank))
    }

    fn fastest(&self, contents: &Contents, candidates: &[Candidate<'_>]) -> Option<BuiltBank> {
        let has_own_budgets = self.module.sounds.iter().any(|sound| sound.budget.is_some());
        let rank = |bank: &BuiltBank| (!self.is_on_time(bank), bank.timing.worst());
        let mut best: Option<BuiltBank> = None;
        // Large layouts tend to be fast, and the timing of a slower one can then be cut short.
        for candidate in candidates.iter().rev() {
            let to_beat = best.as_ref().filter(|best| !has_own_budgets || self.is_on_time(best));
            if let Some(bank) = self.build(contents, candidate, to_beat.map_or(NO_LIMIT, |best| best.timing.worst()))
                && best.as_ref().is_none_or(|best| rank(&bank) <= rank(best))
            {
                best = Some(bank);
            }
        }
        best
    }

    /// Places and times a candidate. Returns `None` if it has no good place or an update may pass `limit`.
    fn build(&self, contents: &Contents, candidate: &Candidate<'_>, limit: Cycles) -> Option<BuiltBank> {
        let Candidate { backend, engines, code, .. } = candidate;
        let image = self.place(contents, candidate)?;
        let watch = Stopwatch::new(&image, self.host.placement());
        Some(BuiltBank {
            timing: BankTiming::new(watch, &self.runtime, contents, *engines, limit)?,
            contents: contents.clone(),
            backend: *backend,
            layout: engines.layout(),
            code: code.clone(),
            origin: image.origin,
            variables: engines.variables().map(<[Variable]>::to_vec),
            temp_size: engines.temp_size(),
        })
    }

    fn place(&self, contents: &Contents, candidate: &Candidate<'_>) -> Option<Image> {
        let site = self.site(contents);
        let ram = self.host.ram();
        let symbols = candidate.memory.symbols(0, ram, ram.wrapping_add(candidate.memory.size() as u8));
        let mut best: Option<(usize, Image)> = None;
        for shift in 0..=MAX_SHIFT.min(site.capacity - candidate.size) {
            let image = Image::assemble(&candidate.code, site.origin + shift as u16, symbols.clone());
            match self.host.objections(&candidate.code, &image) {
                Some(0) => return Some(image),
                Some(count) if best.as_ref().is_none_or(|(fewest, _)| count < *fewest) => best = Some((count, image)),
                _ => {}
            }
        }
        best.map(|(_, image)| image)
    }

    /// Enough pairings that each engine of `backend` that fits is in one.
    pub fn every_layout(&self, contents: &Contents, backend: Backend) -> Vec<BuiltBank> {
        let mut banks: Vec<BuiltBank> = Vec::new();
        for &(optimize, wants_all) in &[(Optimize::Size, true), (Optimize::Size, false), (Optimize::Speed, false)] {
            let Offer { scripts, songs, .. } = self.offer(contents, backend, optimize, wants_all);
            let pairs = scripts.iter().cycle().zip(songs.iter().cycle()).take(scripts.len().max(songs.len()));
            let engines = pairs.map(|(scripts, songs)| Engines { scripts: scripts.as_ref(), songs: songs.as_ref() });
            for candidate in engines.map(|engines| self.candidate(contents, backend, engines)) {
                let is_new = banks.iter().all(|bank| bank.code != candidate.code);
                if let (true, Ok(fitting)) = (is_new, self.that_fit(contents, vec![candidate])) {
                    banks.extend(self.build(contents, &fitting[0], NO_LIMIT));
                }
            }
        }
        banks
    }
}
