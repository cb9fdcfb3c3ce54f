//! A bootable ROM: the driver, and a jukebox that plays its sounds.

mod detection;
mod jukebox;
mod layout;
mod picture;
mod switching;

pub(crate) use switching::{branches, has_branch_through_hotspot};

use crate::asm::Patch;
use crate::plan::{Alternative, Host, Plan, Planner};
use crate::runtime::UPDATE;
use crate::{BankCosts, Costs, Region};
use layout::Layout;
use std::collections::BTreeMap;
use vcsnd_core::ir::{Bank, Module};
use vcsnd_core::{Cycles, Diagnostic, Diagnostics, Program, Scheme};

/// The address of each bank's first byte.
pub(crate) const ORIGIN: u16 = 0xF000;

/// What an EPROM holds where nothing is written.
const FILLER: u8 = 0xFF;

/// A ROM that boots on an Atari 2600 and plays a program's sounds.
///
/// It starts sound 0. Left and right choose a sound, fire plays it on channel 0, up plays it on channel 1, and down
/// stops everything. Priorities apply only with [`Settings::jukebox_priorities`](vcsnd_core::Settings).
#[derive(Clone, Debug)]
pub struct Cartridge {
    bytes: Vec<u8>,
    patches: Vec<Patch>,
    costs: Costs,
    warnings: Diagnostics,
    updates: Vec<(u8, u16)>,
}

impl Cartridge {
    /// Builds a cartridge of the size that the program's settings state. By default that is 4K, or else the smallest
    /// that holds the program.
    ///
    /// Fails if the sounds do not fit, or if no layout keeps to the budgets and the blanking time.
    pub fn build(program: &Program) -> Result<Cartridge, Diagnostics> {
        Ok(program.located(|| Cartridge::build_by(program, &Planner::new(program)))?.0)
    }

    /// Like [`build`](Self::build), and also finds the other drivers worth having, smallest first. That takes longer.
    pub fn build_with_alternatives(program: &Program) -> Result<(Cartridge, Vec<Alternative>), Diagnostics> {
        program.located(|| Cartridge::build_by(program, &Planner::new(program).with_alternatives()))
    }

    fn build_by(program: &Program, planner: &Planner<'_>) -> Result<(Cartridge, Vec<Alternative>), Diagnostics> {
        let mut late = None;
        let mut too_large = Diagnostics::default();
        for scheme in schemes(program)? {
            let layout = Layout::new(program, scheme);
            match planner.plan(&layout).map(|(plan, others)| (plan.check_budgets(program, &layout), plan, others)) {
                Ok((Ok(()), plan, others)) => return Ok((Cartridge::assemble(program, &layout, &plan), others)),
                // A second bank may make room for faster code. Each bank after that only adds an update.
                Ok((Err(errors), ..)) if scheme.banks == 1 => late = Some(errors),
                Ok((Err(errors), ..)) => return Err(late.unwrap_or(errors)),
                Err(errors) => too_large = errors,
            }
        }
        Err(late.unwrap_or(too_large))
    }

    fn assemble(program: &Program, layout: &Layout, plan: &Plan) -> Cartridge {
        let (module, scheme) = (program.module(), layout.scheme());
        let mut costs = Costs::new(module, plan, layout);
        let mut bytes = vec![FILLER; scheme.image_size()];
        let mut patches = Vec::new();
        let mut updates = Vec::new();
        let mut entries = BTreeMap::new();
        for (position, built) in plan.banks.iter().enumerate() {
            let bank = built.contents.bank.0;
            let image = plan.image_in(position, layout);
            let start = scheme.image_offset(bank, image.origin);
            bytes[start..][..image.bytes.len()].copy_from_slice(&image.bytes);
            patches.extend(image.patches.iter().map(|patch| Patch { offset: start + patch.offset, ..*patch }));
            updates.push((bank, image.address(UPDATE)));
            entries.extend(switching::ENTRIES.map(|entry| (entry.nth(bank.into()).name, image.address(entry))));
        }

        let in_use: Vec<u8> = costs.banks.iter().map(|bank| bank.number).collect();
        let homes: Vec<u8> = costs.sounds[..layout.jukebox.sounds].iter().map(|sound| sound.bank).collect();
        for (number, bank) in (0..).zip(bytes.chunks_mut(scheme.bank_size)) {
            let image = jukebox::assemble(&layout.jukebox.code(number, &in_use, &homes), &entries);
            bank[..image.bytes.len()].copy_from_slice(&image.bytes);
            let footer = layout.footer(number);
            bank[scheme.bank_size - footer.len()..].copy_from_slice(&footer);
        }
        costs.banks = (0..scheme.banks).map(|number| bank_costs(module, layout, plan, &costs, number)).collect();

        let mut warnings = Diagnostics::default();
        for warning in detection::warnings(&bytes, scheme).filter(|warning| !module.allows(warning)) {
            warnings.push(warning);
        }
        Cartridge { bytes, patches, costs, warnings, updates }
    }

    /// The ROM: 2K or 4K, or with bank switching 8K (F8), 16K (F6) or 32K (F4).
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What the driver takes, exactly where it is.
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// What may make an emulator misread the ROM.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    #[doc(hidden)]
    pub fn patches(&self) -> &[Patch] {
        &self.patches
    }

    /// The bank and the address of each `vcsnd_update`.
    #[doc(hidden)]
    pub fn updates(&self) -> &[(u8, u16)] {
        &self.updates
    }
}

/// The schemes to try, in order.
fn schemes(program: &Program) -> Result<Vec<Scheme>, Diagnostic> {
    let module = program.module();
    let mut schemes = match module.settings.size {
        Some(size) => vec![size.into()],
        None => vec![Scheme::K4, Scheme::F8, Scheme::F6, Scheme::F4],
    };
    let Some(highest) = module.units().iter().filter_map(|unit| unit.pin(module)).max_by_key(|pin| pin.value) else {
        return Ok(schemes);
    };
    let Bank(bank) = highest.value;
    schemes.retain(|scheme| bank < scheme.banks);
    let needed = Scheme::with_banks(bank + 1);
    match module.settings.size {
        _ if !schemes.is_empty() => Ok(schemes),
        Some(size) if Scheme::ALL.contains(&needed) => {
            Err(Diagnostic::error(highest.span, format!("a cartridge of {size} has no bank {bank}"))
                .help(format!("allow a size of {}k, or use a lower bank", needed.image_size() / 1024)))
        }
        _ => Err(Diagnostic::error(highest.span, format!("a cartridge has no bank {bank}"))
            .help("use banks 0 to 7; higher banks are for exports")),
    }
}

/// A whole bank: the jukebox, the driver's share if it has one there, and the vectors.
fn bank_costs(module: &Module, layout: &Layout, plan: &Plan, costs: &Costs, number: u8) -> BankCosts {
    let site = layout.site(Bank(number), plan.is_banked).within_room(module, Bank(number));
    let (end, size) = (layout.end(number), layout.scheme().bank_size);
    let mut bank = costs.banks.iter().find(|bank| bank.number == number).cloned().unwrap_or_else(|| BankCosts {
        number,
        used: 0,
        free: site.capacity,
        layout: "no sounds".to_owned(),
        sounds: Vec::new(),
        worst_update: Cycles(0),
        map: Vec::new(),
    });
    let built = plan.banks.iter().find(|built| built.contents.bank.0 == number);
    let start = usize::from(built.map_or(site.origin, |built| built.origin) - ORIGIN);
    bank.map.iter_mut().for_each(|region| region.offset += start);
    bank.map.insert(0, Region::new(if number == 0 { "jukebox" } else { "bank switching" }, 0, start));
    bank.map.push(Region::new("vectors", end, size - end));
    bank.used = bank.map.iter().map(|region| region.size).sum();
    bank.free = bank.free.min(size - bank.used);
    bank
}
