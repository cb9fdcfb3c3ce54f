//! The stopwatch's arithmetic and timing, against an independent CPU.

use fastrand::Rng;
use mos6502::cpu::CPU;
use mos6502::instruction::Nmos6502;
use mos6502::memory::{Bus, Memory};
use mos6502::registers::Status;
use vcsnd_rom::asm::{Code, Image, Mnemonic, Mode, Opcode};
use vcsnd_rom::timing::{Machine, Placement, Stopwatch};

const ORIGIN: u16 = 0xF000;

#[test]
fn every_opcode_takes_and_does_what_it_does_on_another_cpu() {
    let mut rng = Rng::with_seed(6502);
    let mut cpu = CPU::new(Memory::new(), Nmos6502);
    let opcodes = Opcode::all().filter(|opcode| !matches!(opcode.mnemonic, Mnemonic::Rts | Mnemonic::Pla));
    for opcode in opcodes.flat_map(|opcode| [opcode; 40]) {
        // Every pointer leads into the ROM, and every operand to the RAM or the ROM.
        let mut rom: Vec<u8> = (0..0x400).map(|_| rng.u8(..)).collect();
        let at = rng.usize(0x100..0x200);
        let is_long = opcode.mode.size() == 3 && opcode.mode != Mode::Indirect;
        let is_store = matches!(opcode.mnemonic, Mnemonic::Sta);
        let is_pointer = matches!(opcode.mode, Mode::IndirectX | Mode::IndirectY | Mode::Indirect);
        let any_byte = matches!(opcode.mode, Mode::Immediate | Mode::Relative) || is_long && !is_store;
        let low = if any_byte { rng.u8(..) } else { rng.u8(0x80..0xB0) & !1 };
        rom[at..at + 3].copy_from_slice(&[opcode.byte, low, if is_long && !is_store { 0xF1 } else { 0 }]);
        let ram = (0x80..=0xFF).map(|address| match (is_pointer, is_store, address % 2) {
            (true, true, 0) => rng.u8(0x80..0xB0),
            (true, _, 1) => {
                if is_store {
                    0
                } else {
                    0xF1
                }
            }
            _ => rng.u8(..),
        });
        let ram: Vec<u8> = ram.collect();

        let mut machine =
            Machine::at(ORIGIN + at as u16).with_a(rng.u8(..)).with_x(rng.u8(..0x40) & !1).with_y(rng.u8(..0x40));
        let flags = [Status::PS_NEGATIVE, Status::PS_OVERFLOW, Status::PS_ZERO, Status::PS_CARRY];
        cpu.registers.status = Status::from_bits_truncate(rng.u8(..)) - Status::PS_DECIMAL_MODE;
        [machine.negative, machine.overflow, machine.zero, machine.carry] =
            flags.map(|flag| Some(cpu.registers.status.contains(flag)));
        (0x80..=0xFF).zip(&ram).for_each(|(address, value)| machine.write(address, Some(*value)));
        cpu.memory.set_bytes(ORIGIN, &rom);
        cpu.memory.set_bytes(0x80, &ram);
        let registers = &mut cpu.registers;
        registers.program_counter = machine.pc;
        [registers.accumulator, registers.index_x, registers.index_y] =
            [machine.a, machine.x, machine.y].map(Option::unwrap);
        cpu.cycles = 0;
        cpu.single_step();

        let image = Image::assemble(Code::new().data(rom), ORIGIN, Default::default());
        let [exact, anywhere] = [Placement::Fixed, Placement::Anywhere]
            .map(|placement| Stopwatch::new(&image, placement).paths(machine.clone(), |_| Some(())).remove(0));
        let (ours, theirs) = (&exact.machine, cpu.registers);
        assert_eq!(u64::from(exact.cycles.0), cpu.cycles, "{opcode:?}");
        assert!(anywhere.cycles >= exact.cycles, "{opcode:?}");
        assert_eq!(ours.pc, theirs.program_counter, "{opcode:?}");
        assert_eq!(
            [ours.a, ours.x, ours.y],
            [theirs.accumulator, theirs.index_x, theirs.index_y].map(Some),
            "{opcode:?}"
        );
        assert_eq!(
            [ours.negative, ours.overflow, ours.zero, ours.carry],
            flags.map(|flag| Some(theirs.status.contains(flag))),
            "{opcode:?}"
        );
        for address in 0x80..=0xFF {
            assert_eq!(ours.read(address), Some(cpu.memory.get_byte(address.into())), "{opcode:?}");
        }
    }
}
