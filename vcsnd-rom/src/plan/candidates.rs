//! The layouts that the back ends offer for a bank. Each has a size at once, and is timed only if it could be chosen.

use super::choose::Chooser;
use super::overflow::Overflow;
use crate::asm::{Code, Image};
use crate::engine::{ScriptEngine, SongEngine};
use crate::runtime::{BankTiming, Contents, Engines, Memory};
use crate::timing::Stopwatch;
use crate::{bytecode, native};
use std::cell::{Cell, OnceCell};
use vcsnd_core::{Backend, Cycles};

/// How far code may be moved to get rid of an unlucky address.
const MAX_SHIFT: usize = 4;

/// The engines that one back end offers. `None` stands for a kind of sound that the bank does not hold.
pub(super) struct Offer<'a> {
    pub contents: &'a Contents,
    pub backend: Backend,
    pub scripts: Vec<Option<ScriptEngine<'a>>>,
    pub songs: Vec<Option<SongEngine>>,
}

/// One bank's sounds, with one engine for each kind.
pub(super) struct Candidate<'a> {
    pub contents: &'a Contents,
    pub backend: Backend,
    pub engines: Engines<'a>,
    pub code: Code,
    pub size: usize,
    /// The part of `size` that is set aside for moving the state to cartridge RAM, and is not yet in `code`.
    pub wrappers: usize,
    /// As if this were the only bank.
    pub memory: Memory,
    /// Its origin and its timing, once they are known.
    pub timed: OnceCell<(u16, BankTiming)>,
    /// The highest limit that it has been found to pass.
    slower_than: Cell<Option<Cycles>>,
}

impl Engines<'_> {
    pub(super) fn temp_size(self) -> usize {
        let sizes = [self.scripts.map(|engine| engine.temp_size), self.songs.map(|engine| engine.temp_size)];
        sizes[0].max(sizes[1]).unwrap_or(0)
    }

    pub(super) fn layout(self) -> String {
        let layouts = [self.scripts.map(|engine| &engine.layout), self.songs.map(|engine| &engine.layout)];
        layouts.into_iter().flatten().cloned().collect::<Vec<_>>().join("; ")
    }
}

impl Candidate<'_> {
    pub fn timing(&self) -> Option<&BankTiming> {
        self.timed.get().map(|(_, timing)| timing)
    }
}

impl Chooser<'_> {
    pub fn offer<'b>(&'b self, contents: &'b Contents, backend: Backend) -> Offer<'b> {
        let [for_scripts, for_songs] = self.runtime.contexts(contents);
        let scripts = match backend {
            _ if contents.scripts.is_empty() => vec![None],
            Backend::Bytecode => bytecode::scripts::layouts(&for_scripts).into_iter().map(Some).collect(),
            _ => {
                let layouts =
                    native::effects::layouts(&for_scripts).into_iter().chain(native::scripts::layouts(&for_scripts));
                layouts.map(Some).collect()
            }
        };
        let songs = match backend {
            _ if contents.songs.is_empty() => vec![None],
            Backend::Bytecode => bytecode::songs::layouts(&for_songs).into_iter().map(Some).collect(),
            _ => native::songs::layouts(&for_songs, &self.songs).into_iter().map(Some).collect(),
        };
        Offer { contents, backend, scripts, songs }
    }

    pub fn candidate<'b>(&self, offer: &Offer<'b>, engines: Engines<'b>) -> Candidate<'b> {
        let Offer { contents, backend, .. } = *offer;
        let code = self.runtime.code(contents, engines);
        let memory = self.memory(&[engines]);
        let wrappers = self.transfer(&[engines]).map_or(0, |transfer| transfer.code().size());
        let (timed, slower_than) = Default::default();
        Candidate {
            contents,
            backend,
            engines,
            size: code.size() + wrappers,
            wrappers,
            code,
            memory,
            timed,
            slower_than,
        }
    }

    /// The RAM of a driver whose banks have these engines.
    pub fn memory(&self, banks: &[Engines<'_>]) -> Memory {
        let variables: Vec<_> = banks.iter().map(|engines| self.runtime.variables(*engines)).collect();
        Memory::new(&self.runtime, &variables)
    }

    /// Each script engine of an offer with each of its song engines, smallest first.
    pub fn candidates<'b>(&self, offers: &'b [Offer<'b>]) -> Vec<Candidate<'b>> {
        let mut candidates = Vec::new();
        for offer in offers {
            for scripts in &offer.scripts {
                let pairs =
                    offer.songs.iter().map(|songs| Engines { scripts: scripts.as_ref(), songs: songs.as_ref() });
                candidates.extend(pairs.map(|engines| self.candidate(offer, engines)));
            }
        }
        candidates.sort_by_key(|candidate| (candidate.size, candidate.memory.size()));
        candidates
    }

    /// The least ROM, and the least RAM, of any layout.
    pub fn least(&self, contents: &Contents, backend: Backend) -> Option<(usize, usize)> {
        let offers = [self.offer(contents, backend)];
        let candidates = self.candidates(&offers);
        Some((candidates.first()?.size, candidates.iter().map(|candidate| candidate.memory.size()).min()?))
    }

    /// Those for which the bank and the console have room, which is at least one.
    pub fn that_fit<'b>(
        &self,
        contents: &Contents,
        mut candidates: Vec<Candidate<'b>>,
    ) -> Result<Vec<Candidate<'b>>, Overflow> {
        let site = self.site(contents.bank);
        let least_rom = candidates.iter().map(|candidate| candidate.size).min();
        candidates.retain(|candidate| candidate.size <= site.capacity);

        let ram = |candidate: &Candidate<'_>| candidate.memory.size() + candidate.engines.temp_size();
        let least_ram = candidates.iter().map(ram).min().ok_or_else(|| Overflow::rom(contents, least_rom, site))?;
        let capacity = self.host.free_ram();
        if least_ram > capacity {
            return Err(Overflow::Ram { needed: least_ram, capacity });
        }
        candidates.retain(|candidate| ram(candidate) <= capacity);
        Ok(candidates)
    }

    /// Places and times a candidate, and says whether that worked. It does not if the code has no good place, and it
    /// is given up as soon as an update proves to pass `limit`.
    pub fn time(&self, candidate: &Candidate<'_>, limit: Cycles) -> bool {
        if candidate.timing().is_none() && candidate.slower_than.get() < Some(limit) {
            candidate.slower_than.set(Some(limit));
            if let Some(image) = self.place(candidate)
                && let watch = Stopwatch::new(&image, self.host.placement())
                && let Some(timing) =
                    BankTiming::new(watch, &self.runtime, candidate.contents, candidate.engines, limit)
            {
                candidate.timed.get_or_init(|| (image.origin, timing));
            }
        }
        candidate.timing().is_some()
    }

    fn place(&self, candidate: &Candidate<'_>) -> Option<Image> {
        let site = self.host.site(candidate.contents.bank, self.runtime.is_banked);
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

    /// Enough pairings, timed, that each engine of `offer` that fits is in one.
    pub fn every_layout<'b>(&self, offer: &'b Offer<'b>) -> Vec<Candidate<'b>> {
        let Offer { scripts, songs, .. } = offer;
        let pairs = scripts.iter().cycle().zip(songs.iter().cycle()).take(scripts.len().max(songs.len()));
        let engines = pairs.map(|(scripts, songs)| Engines { scripts: scripts.as_ref(), songs: songs.as_ref() });
        let candidates = engines.map(|engines| self.candidate(offer, engines)).collect();
        let mut fitting = self.that_fit(offer.contents, candidates).unwrap_or_default();
        fitting.retain(|candidate| self.time(candidate, Cycles(u32::MAX)));
        fitting
    }
}
