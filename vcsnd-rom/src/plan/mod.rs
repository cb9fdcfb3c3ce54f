//! From a program to timed 6502 code: which sounds go in which bank, and which layout plays them.

mod budget;
mod candidates;
pub(crate) mod cartridge_ram;
mod choose;
mod goal;
mod overflow;
mod pack;
mod planner;

pub use goal::{Alternative, Totals};
pub(crate) use planner::Planner;

use crate::asm::{Code, Image, Label};
use crate::runtime::{BankTiming, Caller, Contents, Memory, UPDATE};
use crate::timing::Placement;
use cartridge_ram::Transfer;
use vcsnd_core::ir::{Bank, Module};
use vcsnd_core::{Backend, Cycles, SoundId};

/// The room that a driver has in one bank.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub origin: u16,
    pub capacity: usize,
}

impl Site {
    /// With no more room than the source states for `bank`.
    pub fn within_room(self, module: &Module, bank: Bank) -> Site {
        let room = module.bank_room.get(&bank).map_or(usize::MAX, |room| room.value.into());
        Site { capacity: self.capacity.min(room), ..self }
    }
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

    /// The bytes that the driver's variables, scratch and stack may take together.
    fn free_ram(&self) -> usize {
        0x100 - usize::from(self.ram()) - self.stack()
    }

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
    pub totals: Totals,
    /// Set if the state is in cartridge RAM between calls.
    pub transfer: Option<Transfer>,
}

impl Plan {
    /// The updates of all the banks together.
    pub fn worst_frame(&self) -> Cycles {
        self.totals.worst_frame
    }

    pub fn temp_size(&self) -> usize {
        self.totals.scratch
    }

    /// The position in `banks` of the bank that holds `sound`.
    pub fn position_of(&self, sound: SoundId) -> usize {
        let position = self.banks.iter().position(|bank| bank.contents.holds(sound));
        position.expect("each of the program's sounds is in a bank")
    }

    /// An update of its bank in which only `sound` plays, once.
    pub fn alone(&self, sound: SoundId) -> Cycles {
        let bank = &self.banks[self.position_of(sound)];
        bank.timing.alone(&bank.contents, sound).unwrap_or_default() + self.transfer_cycles(UPDATE)
    }

    /// The bank at `position`, assembled.
    pub fn image(&self, position: usize, origin: u16, ram: u8, temp: u8) -> Image {
        let mut symbols = self.memory.symbols(position, ram, temp);
        symbols.extend(self.transfer.iter().flat_map(Transfer::symbols));
        Image::assemble(&self.banks[position].code, origin, symbols)
    }

    /// The bank at `position`, assembled where `host` has it.
    pub fn image_in(&self, position: usize, host: &dyn Host) -> Image {
        let temp = host.ram().wrapping_add(self.memory.size() as u8);
        self.image(position, self.banks[position].origin, host.ram(), temp)
    }
}
