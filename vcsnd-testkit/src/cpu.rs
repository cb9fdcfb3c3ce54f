//! What the stand-in game and the console share: a 6502, and the TIA's audio registers.

use fastrand::Rng;
use mos6502::cpu::CPU;
use mos6502::instruction::Nmos6502;
use mos6502::memory::Bus;
use mos6502::registers::Status;
use vcsnd_core::ir::TiaReg;
use vcsnd_core::{Frame, Registers};

pub type Cpu<B> = CPU<B, Nmos6502>;

/// Gives A, X, Y and the flags any value, decimal mode included.
pub fn scramble<B: Bus>(cpu: &mut Cpu<B>, rng: &mut Rng) {
    let registers = &mut cpu.registers;
    [registers.accumulator, registers.index_x, registers.index_y] = [(); 3].map(|()| rng.u8(..));
    registers.status = Status::from_bits_truncate(rng.u8(..));
}

pub fn step<B: Bus>(cpu: &mut Cpu<B>) {
    let at = cpu.registers.program_counter;
    assert!(cpu.single_step(), "no instruction at ${at:04X}");
}

/// Audio registers as they might be at power-on, and not silent.
pub fn noise(rng: &mut Rng) -> Frame {
    [(); 2].map(|()| Registers { audc: rng.u8(1..16), audf: rng.u8(1..32), audv: rng.u8(1..16) })
}

/// Returns whether `address` is an audio register.
pub fn write_audio(audio: &mut Frame, address: u16, value: u8) -> bool {
    let Some(index @ ..6) = usize::from(address).checked_sub(0x15) else {
        return false;
    };
    audio[index % 2].write(TiaReg::ALL[index / 2], value);
    true
}
