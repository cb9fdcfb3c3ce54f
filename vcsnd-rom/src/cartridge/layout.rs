//! What a cartridge leaves for the driver: room in each bank, RAM, and time in each frame.

use super::jukebox::{self, Jukebox};
use super::{ORIGIN, detection, switching};
use crate::asm::{Code, Image};
use crate::plan::{Host, Site};
use crate::runtime::{BankTiming, Caller, INIT, PLAY};
use crate::timing::Placement;
use vcsnd_core::ir::Bank;
use vcsnd_core::{Cycles, Program, Scheme, Tv};

/// Versions of Stella after 6.7 take this text for the TV format, which they cannot tell from NTSC otherwise.
const PAL60_MARK: &[u8] = b"PAL60";

/// A cartridge of one scheme, before the driver is in it.
pub(super) struct Layout {
    pub jukebox: Jukebox,
    /// Where the driver may start in each bank.
    starts: Vec<usize>,
    /// The sound's share of each frame, after the jukebox's own work.
    blanking: Cycles,
}

impl Layout {
    pub fn new(program: &Program, scheme: Scheme) -> Layout {
        let sounds = program.sounds().count().min(256);
        let jukebox = Jukebox { tv: program.tv(), sounds, scheme };
        // It is not yet known which banks will hold sounds. The jukebox grows with their number, and its calls are
        // longer if bank 0 is not among them.
        let homes = vec![0; sounds];
        let costliest = [0, 1].map(|first| Vec::from_iter((first..scheme.banks).take(sounds.max(2))));
        let costliest = || costliest.iter().filter(|in_use| !in_use.is_empty());
        let start = |bank| costliest().map(|in_use| jukebox.code(bank, in_use, &homes).size()).max().unwrap_or(0);
        let blanking = costliest().map(|in_use| jukebox.time_for_sound(in_use, &homes)).min().unwrap_or_default();
        Layout { jukebox, starts: (0..scheme.banks).map(start).collect(), blanking }
    }

    pub fn scheme(&self) -> Scheme {
        self.jukebox.scheme
    }

    /// The last bytes of each bank. The 6507 has no NMI, so the PAL60 mark can lie over that vector. Otherwise the
    /// vector points into $Fxxx, or Stella might take it for the address of a PlusROM's host name.
    pub fn footer(&self, bank: u8) -> Vec<u8> {
        let vector = ORIGIN.to_le_bytes();
        let first = if self.jukebox.tv == Tv::Pal60 && bank == 0 { PAL60_MARK } else { &vector };
        [first, &vector, &vector].concat()
    }

    /// Where the driver must end in `bank`.
    pub fn end(&self, bank: u8) -> usize {
        self.scheme().usable_bytes().min(self.scheme().bank_size - self.footer(bank).len())
    }
}

impl Host for Layout {
    fn caller(&self) -> Caller {
        Caller::Jukebox { volumes: jukebox::VOLUMES_ADDRESS }
    }

    fn placement(&self) -> Placement {
        Placement::Fixed
    }

    fn banks(&self) -> Vec<Bank> {
        (0..self.scheme().banks).map(Bank).collect()
    }

    /// The last bank has the most room, since the jukebox is in the first.
    fn lone_bank(&self) -> Bank {
        Bank(self.scheme().banks - 1)
    }

    fn site(&self, bank: Bank, _: bool) -> Site {
        let start = self.starts[usize::from(bank.0)];
        Site { origin: ORIGIN + start as u16, capacity: self.end(bank.0) - start }
    }

    fn ram(&self) -> u8 {
        jukebox::RAM_END
    }

    /// A gate adds a return address.
    fn stack(&self) -> usize {
        if self.scheme().banks > 1 { 4 } else { 2 }
    }

    /// The joystick can ask for silence and for a start on each channel, all in one frame.
    fn time_left(&self, banks: &[&BankTiming]) -> Option<Cycles> {
        let longest = |entry| banks.iter().map(|bank| bank.call(entry)).max().unwrap_or_default();
        Some(self.blanking - longest(INIT) - longest(PLAY) * 2)
    }

    fn objections(&self, code: &Code, image: &Image) -> Option<usize> {
        let is_safe = !switching::has_branch_through_hotspot(self.scheme(), code, image);
        is_safe.then(|| detection::suspects(&image.bytes, self.scheme()))
    }
}
