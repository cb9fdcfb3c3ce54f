//! What a driver costs its game.

use crate::asm::{Item, Label};
use crate::engine::{COMPILED, COMPILED_END, InstructionCost, SONG_UPDATE};
use crate::plan::cartridge_ram::WRAPPERS;
use crate::plan::{BuiltBank, Host, Plan};
use crate::runtime::{INIT, SCRIPT_DATA, SONG_DATA, SOUND_TABLES, UPDATE, public_name};
use std::collections::BTreeMap;
use vcsnd_core::ir::{Module, Pc};
use vcsnd_core::proof::WorstFrame;
use vcsnd_core::{Backend, Cycles, SoundId};

/// The ROM, RAM and time that a driver takes. Each time is a proven bound, and counts the `JSR` and the `RTS`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Costs {
    /// The back end that was chosen.
    pub backend: Backend,
    /// A frame's `vcsnd_update`, whatever is playing. With several banks, all their updates together.
    pub worst_frame: Cycles,
    /// The bytes of ROM that the driver takes, in all its banks together. A cartridge's jukebox does not count.
    pub rom: usize,
    /// The bytes of RAM that the driver owns: on page zero, or in the cartridge if the settings say so.
    pub ram: usize,
    /// The bytes of RAM that it borrows during a call.
    pub scratch: usize,
    /// The bytes that it pushes, beyond the caller's return address.
    pub stack: usize,
    /// Each bank, in order.
    pub banks: Vec<BankCosts>,
    /// What each byte of `ram` holds.
    pub ram_map: Vec<Region>,
    /// Each sound, in order.
    pub sounds: Vec<SoundCosts>,
    /// Each entry point.
    pub calls: Vec<CallCosts>,
    #[doc(hidden)]
    pub instructions: BTreeMap<Pc, InstructionCost>,
}

/// One bank of ROM.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BankCosts {
    /// Its number, from 0.
    pub number: u8,
    /// The bytes in use. In a cartridge that includes the jukebox and the vectors.
    pub used: usize,
    /// The bytes that more sounds could have, within any ROM budget and the room that the source states for it.
    pub free: usize,
    /// How the sounds are stored, in a few words.
    pub layout: String,
    /// The sounds that it holds.
    pub sounds: Vec<SoundId>,
    /// Its own `vcsnd_update`.
    pub worst_update: Cycles,
    /// What the used bytes hold, in order.
    pub map: Vec<Region>,
}

/// A run of bytes with one purpose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// What it holds.
    pub name: String,
    /// Its distance from the start of the driver's RAM, of its code, or of the cartridge's bank.
    pub offset: usize,
    /// Its length.
    pub size: usize,
    #[doc(hidden)]
    pub content: Content,
}

/// What a [`Region`] holds, for programs to match on.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    EntryPoints,
    ScriptPlayer,
    SongPlayer,
    /// Whether as bytecode, as tables of frames or as 6502 code.
    Scripts,
    Songs,
    SoundTables,
    /// A variable, or a part of the cartridge around the driver.
    Other,
}

impl Content {
    fn name(self) -> &'static str {
        match self {
            Content::EntryPoints => "entry points",
            Content::ScriptPlayer => "script player",
            Content::SongPlayer => "song player",
            Content::Scripts => "scripts",
            Content::Songs => "songs",
            Content::SoundTables => "numbers and priorities",
            Content::Other => "other",
        }
    }
}

/// One script or song.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SoundCosts {
    /// The bank that holds it.
    pub bank: u8,
    /// An update in which only this sound plays, once.
    pub worst_frame: Cycles,
    /// For a script, the instructions of that frame.
    #[doc(hidden)]
    pub frame: Option<WorstFrame>,
}

/// One entry point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CallCosts {
    /// Its symbol, without a bank's suffix.
    pub name: String,
    /// The longest that it takes, in any bank.
    pub worst: Cycles,
}

impl Region {
    pub(crate) fn new(name: impl Into<String>, offset: usize, size: usize) -> Region {
        Region { name: name.into(), offset, size, content: Content::Other }
    }
}

impl Costs {
    pub(crate) fn new(module: &Module, plan: &Plan, host: &dyn Host) -> Costs {
        let sound = |sound| SoundCosts {
            bank: plan.banks[plan.position_of(sound)].contents.bank.0,
            worst_frame: plan.alone(sound),
            frame: plan.frame_of(sound).cloned(),
        };
        let call = |entry: &Label| CallCosts {
            name: public_name(module, entry.name).unwrap_or_default(),
            worst: plan.banks.iter().map(|bank| bank.timing.call(*entry)).max().unwrap_or_default()
                + plan.transfer_cycles(*entry),
        };
        let unspent =
            module.settings.rom_budget.map_or(usize::MAX, |budget| usize::from(budget).saturating_sub(plan.totals.rom));
        let bank = |bank: &BuiltBank| {
            let site = host.site(bank.contents.bank, plan.is_banked).within_room(module, bank.contents.bank);
            BankCosts::new(plan, bank, unspent.min(site.capacity.saturating_sub(bank.code.size())))
        };
        let variables = plan.memory.placed();
        let mut instructions = BTreeMap::new();
        for bank in &plan.banks {
            instructions.extend(bank.timing.scripts.instructions.clone());
        }
        Costs {
            backend: plan.banks[0].backend,
            worst_frame: plan.worst_frame(),
            rom: plan.totals.rom,
            ram: plan.memory.size(),
            scratch: plan.temp_size(),
            stack: plan.totals.stack,
            banks: plan.banks.iter().map(bank).collect(),
            ram_map: variables
                .map(|(offset, variable)| Region::new(&variable.purpose, offset, variable.size))
                .collect(),
            sounds: module.sound_ids().map(sound).collect(),
            calls: plan.entry_points.iter().map(call).collect(),
            instructions,
        }
    }
}

impl BankCosts {
    fn new(plan: &Plan, bank: &BuiltBank, free: usize) -> BankCosts {
        let used = bank.code.size();
        BankCosts {
            number: bank.contents.bank.0,
            used,
            free,
            layout: bank.layout.clone(),
            sounds: bank.contents.sounds(),
            worst_update: bank.timing.worst() + plan.transfer_cycles(UPDATE),
            map: map(bank),
        }
    }
}

/// Tells a bank's parts by the labels that open them. Among an engine's data, subroutines still belong to its player.
fn map(bank: &BuiltBank) -> Vec<Region> {
    use Content::*;
    let first_player = if bank.contents.scripts.is_empty() { SongPlayer } else { ScriptPlayer };
    // What the instructions and what the data belong to, from each label on.
    let sections = [
        (INIT, [EntryPoints; 2]),
        (UPDATE, [first_player; 2]),
        (SONG_UPDATE, [SongPlayer; 2]),
        (SCRIPT_DATA, [ScriptPlayer, Scripts]),
        (SONG_DATA, [SongPlayer, Songs]),
        (SOUND_TABLES, [SoundTables; 2]),
        (WRAPPERS, [EntryPoints; 2]),
    ];
    let [mut of_code, mut of_data] = [ScriptPlayer, Scripts];
    let (mut regions, mut offset, mut is_compiled) = (Vec::<Region>::new(), 0, false);
    for item in &bank.code.items {
        if let Item::Label(name) = item {
            if let Some((_, contents)) = sections.iter().find(|(label, _)| label.name == *name) {
                [of_code, of_data] = *contents;
            }
            is_compiled = name.stem == COMPILED.name.stem || is_compiled && name.stem != COMPILED_END.name.stem;
        }
        let content = match item {
            _ if is_compiled => Scripts,
            Item::Data { .. } => of_data,
            _ => of_code,
        };
        match (regions.last_mut(), item.size()) {
            (_, 0) => {}
            (Some(last), size) if last.content == content => last.size += size,
            (_, size) => regions.push(Region { content, ..Region::new(content.name(), offset, size) }),
        }
        offset += item.size();
    }
    regions
}
