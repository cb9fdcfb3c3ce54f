//! As much of an Atari 2600 as a cartridge needs to be timed and heard.

use crate::cpu::{self, Cpu};
use fastrand::Rng;
use mos6502::instruction::Nmos6502;
use mos6502::memory::Bus;
use mos6502::registers::StackPointer;
use vcsnd_core::{Cycles, Frame};
use vcsnd_rom::Cartridge;

const LINE: u64 = 76;

/// The timer is only ever reached by four-cycle instructions.
const ACCESS_DELAY: u64 = 4;

/// What is held down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Joystick {
    /// Plays the chosen sound on channel 1.
    pub up: bool,
    /// Stops everything.
    pub down: bool,
    /// Chooses the sound before.
    pub left: bool,
    /// Chooses the next sound.
    pub right: bool,
    /// Plays the chosen sound on channel 0.
    pub fire: bool,
}

/// From one end of VSYNC to the next.
#[derive(Clone, Copy, Debug)]
pub struct TvFrame {
    /// Its scanlines.
    pub lines: u32,
    /// The audio registers at its end.
    pub audio: Frame,
    /// Every `jsr vcsnd_update` in it, with `JSR` and `RTS`.
    pub update_cycles: Cycles,
}

struct Board {
    rom: Vec<u8>,
    bank: usize,
    ram: [u8; 128],
    audio: Frame,
    joystick: Joystick,
    now: u64,
    timer_wraps_at: u64,
    waits_for_line: bool,
    is_in_vsync: bool,
}

impl Board {
    fn switch(&mut self, address: u16) {
        // These are stated apart from the builder's, so that one can catch the other's mistake.
        let first_hotspot = match (self.rom.len(), address & 0x1FFF) {
            (0x2000, 0x1FF8..=0x1FF9) => 0x1FF8,
            (0x4000, 0x1FF6..=0x1FF9) => 0x1FF6,
            (0x8000, 0x1FF4..=0x1FFB) => 0x1FF4,
            _ => return,
        };
        self.bank = usize::from((address & 0x1FFF) - first_hotspot);
    }
}

impl Bus for Board {
    fn get_byte(&mut self, address: u16) -> u8 {
        self.switch(address);
        let Joystick { up, down, left, right, fire } = self.joystick;
        match address & 0x1FFF {
            address @ 0x1000.. => self.rom[(self.bank * 4096 + usize::from(address & 0xFFF)) % self.rom.len()],
            address @ (0x80..=0xFF | 0x180..=0x1FF) => self.ram[usize::from(address & 0x7F)],
            0x0C => u8::from(!fire) << 7,
            0x280 => !(u8::from(right) << 7 | u8::from(left) << 6 | u8::from(down) << 5 | u8::from(up) << 4),
            0x284 => match self.timer_wraps_at.checked_sub(self.now + 1) {
                Some(left) => (left / 64) as u8,
                None => panic!("the timer ran out"),
            },
            address => panic!("a read at ${address:04X}"),
        }
    }

    fn set_byte(&mut self, address: u16, value: u8) {
        match address {
            0x00 => self.is_in_vsync = value & 2 != 0,
            0x02 => self.waits_for_line = true,
            0x01 | 0x04..=0x2C => _ = cpu::write_audio(&mut self.audio, address, value),
            0x80..=0xFF | 0x180..=0x1FF => self.ram[usize::from(address & 0x7F)] = value,
            0x296 => self.timer_wraps_at = self.now + 64 * u64::from(value) + 1,
            _ => panic!("a write at ${address:04X}"),
        }
    }
}

/// An Atari 2600 with no picture, which panics at an access that the jukebox has no reason for.
pub struct Console {
    cpu: Cpu<Board>,
    updates: Vec<(u8, u16)>,
}

impl Console {
    /// Switches on in any bank, with any RAM, registers and flags, and runs to the start of the first frame.
    pub fn new(cartridge: &Cartridge, seed: u64) -> Console {
        let mut rng = Rng::with_seed(seed);
        let mut board = Board {
            rom: cartridge.bytes().to_vec(),
            bank: rng.usize(..cartridge.bytes().len().div_ceil(4096)),
            ram: [0; 128].map(|_| rng.u8(..)),
            audio: cpu::noise(&mut rng),
            joystick: Joystick::default(),
            now: 0,
            timer_wraps_at: 0,
            waits_for_line: false,
            is_in_vsync: false,
        };
        let reset = u16::from_le_bytes([board.get_byte(0xFFFC), board.get_byte(0xFFFD)]);
        let mut cpu = Cpu::new(board, Nmos6502);
        cpu::scramble(&mut cpu, &mut rng);
        cpu.registers.stack_pointer = StackPointer(rng.u8(..));
        cpu.registers.program_counter = reset;
        let mut console = Console { cpu, updates: cartridge.updates().to_vec() };
        console.frame(Joystick::default());
        console
    }

    /// Runs one TV frame with the joystick held like this.
    pub fn frame(&mut self, joystick: Joystick) -> TvFrame {
        const JSR: u64 = 6;
        let cpu = &mut self.cpu;
        cpu.memory.joystick = joystick;
        let first_line = cpu.cycles / LINE;
        let mut update_cycles = 0;
        let mut stack_in_update = None;
        loop {
            let place = (cpu.memory.bank as u8, cpu.registers.program_counter);
            if stack_in_update.is_none() && self.updates.contains(&place) {
                stack_in_update = Some(cpu.registers.stack_pointer.0);
                update_cycles += JSR;
            }
            let (before, was_in_vsync) = (cpu.cycles, cpu.memory.is_in_vsync);
            cpu.memory.now = before + ACCESS_DELAY;
            cpu::step(cpu);
            if let Some(stack) = stack_in_update {
                update_cycles += cpu.cycles - before;
                stack_in_update = (cpu.registers.stack_pointer.0 <= stack).then_some(stack);
            }
            if std::mem::take(&mut cpu.memory.waits_for_line) {
                cpu.cycles = cpu.cycles.next_multiple_of(LINE);
            }
            let lines = (cpu.cycles / LINE - first_line) as u32;
            assert!(lines < 1000, "the frame does not end");
            if was_in_vsync && !cpu.memory.is_in_vsync {
                return TvFrame { lines, audio: cpu.memory.audio, update_cycles: Cycles(update_cycles as u32) };
            }
        }
    }
}
