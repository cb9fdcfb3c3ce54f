//! The layouts that the back ends offer for a bank, as code that has a size but no time yet.

use super::choose::Chooser;
use super::overflow::Overflow;
use crate::asm::{Code, Variable};
use crate::engine::{ScriptEngine, SongEngine};
use crate::runtime::{Contents, Engines, Memory};
use crate::{bytecode, native};
use vcsnd_core::{Backend, Optimize};

/// The engines that one back end offers. `None` stands for a kind of sound that the bank does not hold.
pub(super) struct Offer<'a> {
    pub backend: Backend,
    pub scripts: Vec<Option<ScriptEngine<'a>>>,
    pub songs: Vec<Option<SongEngine>>,
}

pub(super) struct Candidate<'a> {
    pub backend: Backend,
    pub engines: Engines<'a>,
    pub code: Code,
    pub size: usize,
    pub memory: Memory,
}

impl<'a> Engines<'a> {
    pub(super) fn variables(self) -> [&'a [Variable]; 2] {
        [self.scripts.map(|engine| &engine.variables), self.songs.map(|engine| &engine.variables)]
            .map(|variables| variables.map_or(&[][..], Vec::as_slice))
    }

    pub(super) fn temp_size(self) -> usize {
        let sizes = [self.scripts.map(|engine| engine.temp_size), self.songs.map(|engine| engine.temp_size)];
        sizes[0].max(sizes[1]).unwrap_or(0)
    }

    pub(super) fn layout(self) -> String {
        let layouts = [self.scripts.map(|engine| &engine.layout), self.songs.map(|engine| &engine.layout)];
        layouts.into_iter().flatten().cloned().collect::<Vec<_>>().join("; ")
    }
}

impl Chooser<'_> {
    pub fn offer<'b>(
        &'b self,
        contents: &'b Contents,
        backend: Backend,
        optimize: Optimize,
        wants_all: bool,
    ) -> Offer<'b> {
        let [for_scripts, for_songs] = self.runtime.contexts(contents, optimize, wants_all);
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
            _ => native::songs::layouts(&for_songs).into_iter().map(Some).collect(),
        };
        Offer { backend, scripts, songs }
    }

    pub fn candidate<'b>(&self, contents: &Contents, backend: Backend, engines: Engines<'b>) -> Candidate<'b> {
        let code = self.runtime.code(contents, engines);
        let memory = Memory::new(&self.runtime, &[engines.variables()]);
        Candidate { backend, engines, size: code.size(), code, memory }
    }

    /// Each script engine with each song engine, smallest first.
    pub fn candidates<'b>(&self, contents: &Contents, offers: &'b [Offer<'b>]) -> Vec<Candidate<'b>> {
        let mut candidates = Vec::new();
        for offer in offers {
            for (scripts, songs) in
                offer.scripts.iter().flat_map(|scripts| offer.songs.iter().map(move |songs| (scripts, songs)))
            {
                let engines = Engines { scripts: scripts.as_ref(), songs: songs.as_ref() };
                candidates.push(self.candidate(contents, offer.backend, engines));
            }
        }
        candidates.sort_by_key(|candidate| (candidate.size, candidate.memory.size()));
        candidates
    }

    /// The least ROM, and the least RAM, of any layout.
    pub fn least(&self, contents: &Contents, backend: Backend) -> Option<(usize, usize)> {
        let offers = [self.offer(contents, backend, Optimize::Size, true)];
        let candidates = self.candidates(contents, &offers);
        Some((candidates.first()?.size, candidates.iter().map(|candidate| candidate.memory.size()).min()?))
    }

    pub fn that_fit<'b>(
        &self,
        contents: &Contents,
        mut candidates: Vec<Candidate<'b>>,
    ) -> Result<Vec<Candidate<'b>>, Overflow> {
        let site = self.site(contents);
        let least_rom = candidates.first().map(|candidate| candidate.size);
        candidates.retain(|candidate| candidate.size <= site.capacity);

        let ram = |candidate: &Candidate<'_>| candidate.memory.size() + candidate.engines.temp_size();
        let least_ram = candidates.iter().map(ram).min().ok_or_else(|| Overflow::rom(contents, least_rom, site))?;
        let free_ram = 0x100 - usize::from(self.host.ram()) - self.host.stack();
        if least_ram > free_ram {
            return Err(Overflow::Ram { needed: least_ram, capacity: free_ram });
        }
        candidates.retain(|candidate| ram(candidate) <= free_ram);

        // If nothing keeps to the budget, the error is about what comes closest.
        let closest = candidates.iter().map(|candidate| candidate.memory.size()).min().unwrap_or(0);
        if let Some(budget) = self.ram_budget() {
            candidates.retain(|candidate| candidate.memory.size() <= closest.max(budget.into()));
        }
        Ok(candidates)
    }

    fn ram_budget(&self) -> Option<u8> {
        let lone_sound = match &self.module.sounds[..] {
            [sound] => sound.ram_budget.map(|budget| budget.value),
            _ => None,
        };
        lone_sound.into_iter().chain(self.module.settings.ram_budget).min()
    }
}
