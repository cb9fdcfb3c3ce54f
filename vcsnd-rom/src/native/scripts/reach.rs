//! What the checker's proof says can happen: which instructions run, at which depths of the stack, and who calls each
//! routine.

use super::graph::Site;
use crate::engine::Context;
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::ir::{BlockId, Instr, Pc};
use vcsnd_core::vm::Exit;

/// Several times what a bank can hold, so nothing is lost by giving up there.
const MOST_SITES: usize = 20_000;

/// How one copy of a routine finds its way back.
#[derive(Clone, Copy)]
pub(super) enum Linkage {
    /// It has one caller.
    Direct,
    /// On the 6502's stack, since it returns within the frame.
    Subroutine,
    /// By the caller's number, in RAM.
    Numbered,
}

#[derive(Default)]
pub(super) struct Reach {
    pub sites: BTreeSet<Site>,
    exits: BTreeMap<Pc, BTreeSet<Exit>>,
    /// The `CALL`s of each routine, by the cells that are on the stack inside it.
    callers: BTreeMap<(BlockId, usize), Vec<Site>>,
    /// The blocks in which a frame may end, be it in a routine that they call.
    sleepers: BTreeSet<BlockId>,
}

impl Reach {
    /// Returns `None` if the scripts are far too large for this back end.
    pub fn of(context: &Context<'_>) -> Option<Reach> {
        let module = context.program.module();
        let mut reach = Reach::default();
        let mut returned_to = BTreeSet::new();
        let mut sleepers = Vec::new();
        for step in context.sounds.iter().flat_map(|sound| context.program.proof().steps(*sound)) {
            reach.exits.entry(step.at).or_default().insert(step.exit);
            match (&module[step.at].instr, step.exit) {
                (Instr::Ret | Instr::Retf, Exit::To(back)) => _ = returned_to.insert(back),
                (_, Exit::To(_)) => {}
                _ => sleepers.push(module[step.at].block),
            }
        }

        let entries = context.sounds.iter().filter_map(|sound| module.entry(*sound));
        let mut pending: Vec<Site> = entries.map(|pc| Site { pc, cells: 0 }).collect();
        while let Some(site) = pending.pop() {
            if !reach.sites.insert(site) {
                continue;
            }
            match &module[site.pc].instr {
                _ if reach.sites.len() > MOST_SITES => return None,
                Instr::Call(routine, arguments) => {
                    let cells = site.cells + arguments.len();
                    reach.callers.entry((*routine, cells)).or_default().push(site);
                    pending.push(Site { pc: module[*routine].code.start, cells });
                    pending.extend(returned_to.get(&site.pc.plus(1)).map(|&pc| Site { pc, ..site }));
                }
                Instr::Ret | Instr::Retf => {}
                _ => pending.extend(reach.exits(site.pc).filter_map(|exit| match exit {
                    Exit::To(pc) | Exit::Yield(pc) => Some(Site { pc, ..site }),
                    Exit::Stop => None,
                })),
            }
        }
        reach.callers.values_mut().for_each(|callers| callers.sort());

        while let Some(block) = sleepers.pop() {
            if reach.sleepers.insert(block) {
                let callers = reach.callers.range((block, 0)..=(block, usize::MAX)).flat_map(|(_, callers)| callers);
                sleepers.extend(callers.map(|caller| module[caller.pc].block));
            }
        }
        Some(reach)
    }

    /// The ways in which the instruction at `pc` may end, in order.
    pub fn exits(&self, pc: Pc) -> impl Iterator<Item = Exit> {
        self.exits.get(&pc).into_iter().flatten().copied()
    }

    pub fn callers(&self, routine: BlockId, cells: usize) -> &[Site] {
        &self.callers[&(routine, cells)]
    }

    pub fn linkage(&self, routine: BlockId, cells: usize) -> Linkage {
        match self.callers(routine, cells) {
            [_] => Linkage::Direct,
            _ if self.sleepers.contains(&routine) => Linkage::Numbered,
            _ => Linkage::Subroutine,
        }
    }

    /// Whether a byte can number the callers of each routine that needs it.
    pub fn links_fit(&self) -> bool {
        let mut routines = self.callers.iter();
        routines.all(|((routine, _), callers)| callers.len() <= 256 || !self.sleepers.contains(routine))
    }
}
