//! A bootable ROM: the driver, and a jukebox that plays its sounds.

mod detection;
mod jukebox;
mod picture;
mod switching;

use crate::asm::{Code, Image, Label, Patch};
use crate::plan::{Host, Plan, Site};
use crate::runtime::{BankTiming, Caller, INIT, PLAY, UPDATE};
use crate::timing::Placement;
use crate::{BankCosts, Costs, Region};
use jukebox::Jukebox;
use std::collections::BTreeMap;
use vcsnd_core::ir::Bank;
use vcsnd_core::{CartridgeSize, Cycles, Diagnostic, Diagnostics, Program};

pub(crate) const ORIGIN: u16 = 0xF000;
const BANK_SIZE: usize = 4096;

/// What an EPROM holds where nothing is written.
const FILLER: u8 = 0xFF;

/// How much of a bank, from its start, code and data may have. The 6507 needs only the last four bytes.
/// With bank switching, the hotspots are out too, and so is the byte whose dummy read would reach them.
pub(crate) const fn usable_bytes(is_switched: bool) -> usize {
    if is_switched { 0xFF7 } else { 0xFFC }
}

/// A cartridge of one size, before anything is in it.
struct Shell {
    jukebox: Jukebox,
    /// Where the driver may start in each bank.
    starts: Vec<usize>,
    /// The sound's share of each frame, after the jukebox's own work.
    blanking: Cycles,
}

impl Shell {
    fn new(program: &Program, size: CartridgeSize) -> Shell {
        let sounds = program.module().sounds.len().min(256);
        let jukebox = Jukebox { tv: program.tv(), sounds, is_switched: size != CartridgeSize::K4 };
        // No jukebox is larger or slower than the one for sounds in both banks.
        let banks_of_sounds = |sound| u8::from(jukebox.is_switched && sound > 0);
        let homes: Vec<u8> = (0..sounds.max(2)).map(banks_of_sounds).collect();
        let starts: Vec<_> = jukebox.banks(&homes).iter().map(Code::size).collect();
        Shell { blanking: jukebox.time_for_sound(&homes), jukebox, starts }
    }

    /// Stella may take the two bytes of the NMI vector for a PlusROM's address, unless they point into $Fxxx.
    fn end(&self) -> usize {
        usable_bytes(self.jukebox.is_switched).min(BANK_SIZE - 6)
    }
}

impl Host for Shell {
    fn caller(&self) -> Caller {
        Caller::Jukebox { volumes: jukebox::VOLUMES_ADDRESS }
    }

    fn placement(&self) -> Placement {
        Placement::Fixed
    }

    fn banks(&self) -> Vec<Bank> {
        (0..self.starts.len() as u8).map(Bank).collect()
    }

    /// The last bank has the most room, since the jukebox is in the first.
    fn lone_bank(&self) -> Bank {
        Bank(self.starts.len() as u8 - 1)
    }

    fn site(&self, bank: Bank, _: bool) -> Site {
        let start = self.starts[usize::from(bank.0)];
        Site { origin: ORIGIN + start as u16, capacity: self.end() - start }
    }

    fn ram(&self) -> u8 {
        jukebox::RAM_END
    }

    fn stack(&self) -> usize {
        if self.jukebox.is_switched { 4 } else { 2 }
    }

    /// The joystick can ask for silence and for a start on each channel, all in one frame.
    fn time_left(&self, banks: &[&BankTiming]) -> Option<Cycles> {
        let longest = |entry| banks.iter().map(|bank| bank.call(entry)).max().unwrap_or_default();
        Some(self.blanking - longest(INIT) - longest(PLAY) * 2)
    }

    fn objections(&self, code: &Code, image: &Image) -> Option<usize> {
        let is_unsafe = self.jukebox.is_switched && switching::has_branch_through_hotspot(code, image);
        (!is_unsafe).then(|| detection::suspects(&image.bytes, self.jukebox.is_switched))
    }
}

/// A ROM that boots on an Atari 2600 and plays a program's sounds.
///
/// It starts sound 0. Left and right choose a sound, fire plays it on channel 0, up plays it on channel 1, and down
/// stops everything. Priorities do not apply.
#[derive(Clone, Debug)]
pub struct Cartridge {
    bytes: Vec<u8>,
    patches: Vec<Patch>,
    costs: Costs,
    warnings: Diagnostics,
    updates: Vec<(u8, u16)>,
}

impl Cartridge {
    /// Builds a cartridge of the size that the program's settings state, or else the smallest that holds it.
    ///
    /// Fails if the sounds do not fit, or if no layout keeps to the budgets and the blanking time.
    pub fn build(program: &Program) -> Result<Cartridge, Diagnostics> {
        let mut late = None;
        let mut too_large = Diagnostics::default();
        for size in sizes(program)? {
            let shell = Shell::new(program, size);
            match Plan::new(program, &shell).map(|plan| (plan.check_budgets(program, &shell), plan)) {
                Ok((Ok(()), plan)) => return Ok(Cartridge::assemble(program, &shell, &plan)),
                Ok((Err(errors), _)) => late = late.or(Some(errors)),
                Err(errors) => too_large = errors,
            }
        }
        Err(late.unwrap_or(too_large))
    }

    fn assemble(program: &Program, shell: &Shell, plan: &Plan) -> Cartridge {
        let module = program.module();
        let mut costs = Costs::new(module, plan, shell);
        let mut bytes = vec![FILLER; shell.starts.len() * BANK_SIZE];
        let mut patches = Vec::new();
        let mut updates = Vec::new();
        let mut entries = BTreeMap::new();
        for (position, built) in plan.banks.iter().enumerate() {
            let bank = built.contents.bank.0;
            let image = plan.image_in(position, shell);
            let start = usize::from(bank) * BANK_SIZE + usize::from(image.origin - ORIGIN);
            bytes[start..][..image.bytes.len()].copy_from_slice(&image.bytes);
            patches.extend(image.patches.iter().map(|patch| Patch { offset: start + patch.offset, ..*patch }));
            updates.push((bank, image.address(UPDATE)));
            entries
                .extend([INIT, PLAY, UPDATE].map(|entry: Label| (entry.nth(bank.into()).name, image.address(entry))));
        }

        let homes: Vec<u8> = costs.sounds.iter().map(|sound| sound.bank).collect();
        let mut banks = Vec::new();
        for (number, code) in (0..).zip(shell.jukebox.banks(&homes)) {
            let image = jukebox::assemble(&code, &entries);
            let bank = &mut bytes[usize::from(number) * BANK_SIZE..][..BANK_SIZE];
            bank[..image.bytes.len()].copy_from_slice(&image.bytes);
            bank[BANK_SIZE - 6..].copy_from_slice(&[ORIGIN.to_le_bytes(); 3].concat());
            banks.push(bank_costs(shell, plan, &costs, number));
        }
        costs.banks = banks;

        let mut warnings = Diagnostics::default();
        detection::warnings(&bytes).into_iter().for_each(|warning| warnings.push(warning));
        warnings.retain(|warning| !module.allows(warning));
        Cartridge { bytes, patches, costs, warnings, updates }
    }

    /// The ROM: 4096 bytes, or 8192 with F8 bank switching.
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

/// The sizes to try, in order.
fn sizes(program: &Program) -> Result<Vec<CartridgeSize>, Diagnostics> {
    let module = program.module();
    let units = module.units();
    let highest = units.iter().filter_map(|unit| unit.pin(module)).max_by_key(|pin| pin.value);
    match (highest, module.settings.size) {
        (Some(pin), _) if pin.value > Bank(1) => {
            Err(Diagnostic::error(pin.span, format!("a cartridge has no bank {}", pin.value.0))
                .help("use bank 0 or 1; higher banks are for exports")
                .into())
        }
        (Some(pin), Some(CartridgeSize::K4)) if pin.value == Bank(1) => {
            Err(Diagnostic::error(pin.span, "a 4K cartridge has no bank 1")
                .help("allow a size of 8k, or use bank 0")
                .into())
        }
        (_, Some(size)) => Ok(vec![size]),
        (Some(pin), None) if pin.value == Bank(1) => Ok(vec![CartridgeSize::K8]),
        _ => Ok(vec![CartridgeSize::K4, CartridgeSize::K8]),
    }
}

/// A whole bank: the jukebox, the driver's share if it has one there, and the vectors.
fn bank_costs(shell: &Shell, plan: &Plan, costs: &Costs, number: u8) -> BankCosts {
    let site = shell.site(Bank(number), plan.is_banked);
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
    bank.map.push(Region::new("vectors", shell.end(), BANK_SIZE - shell.end()));
    bank.used = bank.map.iter().map(|region| region.size).sum();
    bank.free = BANK_SIZE - bank.used;
    bank
}
