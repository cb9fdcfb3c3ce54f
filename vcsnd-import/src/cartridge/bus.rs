//! The console's memory map: a cartridge, RAM, the timer, the controls, and as much of the TIA as keeps time and sounds.
//!
//! There is no picture, so nothing ever collides.

use super::schemes::has_superchip;
use crate::options::Port;
use mos6502::memory::Bus;
use vcsnd_core::ir::TiaReg;
use vcsnd_core::{Frame, Scheme};

/// The RIOT's timer.
#[derive(Clone, Copy, Debug)]
struct Timer {
    /// The cycle in which the count goes from 0 to 255.
    wraps_at: u64,
    /// Cycles for each count until then. Afterwards it counts every cycle.
    interval: u64,
}

impl Timer {
    fn set(now: u64, count: u8, interval: u64) -> Timer {
        Timer { wraps_at: now + u64::from(count) * interval + 1, interval }
    }

    /// Reading the count after it has wrapped clears the flag and restores the interval.
    fn read(&mut self, now: u64) -> u8 {
        let Some(late) = now.checked_sub(self.wraps_at) else {
            return ((self.wraps_at - now - 1) / self.interval) as u8;
        };
        let count = !(late as u8);
        if late > 0 {
            self.wraps_at = now + u64::from(count) * self.interval + self.interval - late % self.interval;
        }
        count
    }
}

/// What decides all that a cartridge will do, once its controls are left alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Memory {
    pub bank: u8,
    pub audio: Frame,
    ram: [u8; 128],
    superchip: Option<[u8; 128]>,
}

pub(super) struct Board<'i> {
    image: &'i [u8],
    pub scheme: Scheme,
    pub memory: Memory,
    timer: Timer,
    /// For each [`Port`], the bits whose controls are held.
    pub held: [u8; 3],
    /// The cycle of the access that is under way.
    pub now: u64,
    pub waits_for_line: bool,
    pub is_in_vsync: bool,
    /// How often a volume has changed.
    pub volume_changes: u32,
}

impl<'i> Board<'i> {
    pub fn new(image: &'i [u8], scheme: Scheme) -> Board<'i> {
        // A cartridge should start in any bank, but some were only ever tried in the one that Stella picks.
        let bank = u8::from(scheme == Scheme::F8);
        let superchip = has_superchip(image).then(|| std::array::from_fn(|offset| image[offset]));
        Board {
            image,
            scheme,
            memory: Memory { bank, audio: Frame::default(), ram: [0; 128], superchip },
            timer: Timer::set(0, 255, 1024),
            held: [0; 3],
            now: 0,
            waits_for_line: false,
            is_in_vsync: false,
            volume_changes: 0,
        }
    }

    fn switch(&mut self, address: u16) {
        if address & 0xFF0 == 0xFF0 {
            self.memory.bank = self.scheme.bank_selected_by(address).unwrap_or(self.memory.bank);
        }
    }

    fn read_tia(&self, address: u16) -> u8 {
        let is_released = |button: u8| self.held[Port::Buttons as usize] & button == 0;
        let is_high = matches!(address & 0xF, 0xC if is_released(1)) || matches!(address & 0xF, 0xD if is_released(2));
        // The TIA drives two bits. The others keep what was last on the bus, which is mostly the address.
        u8::from(is_high) << 7 | address as u8 & 0x3F
    }

    fn read_riot(&mut self, address: u16) -> u8 {
        // At rest, the console is set to colour and both difficulty switches to B.
        const SWITCHES: u8 = 0x3F;
        match address & 7 {
            0 => !self.held[Port::Joysticks as usize],
            2 => SWITCHES ^ self.held[Port::Switches as usize],
            4 | 6 => self.timer.read(self.now),
            5 | 7 => u8::from(self.now >= self.timer.wraps_at) << 7,
            _ => 0,
        }
    }

    fn write_tia(&mut self, address: u16, value: u8) {
        match usize::from(address & 0x3F) {
            0x00 => self.is_in_vsync = value & 2 != 0,
            0x02 => self.waits_for_line = true,
            register @ 0x15..=0x1A => {
                let channel = &mut self.memory.audio[(register - 0x15) % 2];
                let volume = channel.audv;
                channel.write(TiaReg::ALL[(register - 0x15) / 2], value);
                self.volume_changes += u32::from(channel.audv != volume);
            }
            _ => {}
        }
    }
}

impl Bus for Board<'_> {
    fn get_byte(&mut self, address: u16) -> u8 {
        if address & 0x1000 != 0 {
            self.switch(address);
            match &self.memory.superchip {
                Some(ram) if address & 0xF80 == 0x080 => ram[usize::from(address & 0x7F)],
                _ => self.image[self.scheme.image_offset(self.memory.bank, address)],
            }
        } else if address & 0x80 == 0 {
            self.read_tia(address)
        } else if address & 0x200 == 0 {
            self.memory.ram[usize::from(address & 0x7F)]
        } else {
            self.read_riot(address)
        }
    }

    fn set_byte(&mut self, address: u16, value: u8) {
        if address & 0x1000 != 0 {
            self.switch(address);
            if let (Some(ram), 0) = (&mut self.memory.superchip, address & 0xF80) {
                ram[usize::from(address & 0x7F)] = value;
            }
        } else if address & 0x80 == 0 {
            self.write_tia(address, value);
        } else if address & 0x200 == 0 {
            self.memory.ram[usize::from(address & 0x7F)] = value;
        } else if address & 0x14 == 0x14 {
            self.timer = Timer::set(self.now, value, [1, 8, 64, 1024][usize::from(address & 3)]);
        }
    }
}
