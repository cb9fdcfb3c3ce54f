//! The bytes of `driver!` on an emulated CPU, with nothing to go by but its consts.

use mos6502::cpu::CPU;
use mos6502::instruction::Nmos6502;
use mos6502::memory::{Bus, Memory};
use pretty_assertions::assert_eq;

/// The macro defines a const of this name too, which must not hide this one.
const RAM: u8 = 5;

const AUDC0: u16 = 0x15;

/// Calls `entry` with these values in A and X.
fn call(cpu: &mut CPU<Memory, Nmos6502>, entry: u16, a: u8, x: u8) {
    const CALLER: u16 = 0x0200;
    let [low, high] = entry.to_le_bytes();
    cpu.memory.set_bytes(CALLER, &[0x20, low, high]);
    (cpu.registers.program_counter, cpu.registers.accumulator, cpu.registers.index_x) = (CALLER, a, x);
    let returns = (0..10_000).any(|_| {
        cpu.single_step();
        cpu.registers.program_counter == CALLER + 3
    });
    assert!(returns);
}

/// AUDC, AUDF and AUDV.
fn channel(cpu: &mut CPU<Memory, Nmos6502>, channel: u16) -> [u8; 3] {
    [(0, 15), (2, 31), (4, 15)].map(|(register, mask)| cpu.memory.get_byte(AUDC0 + register + channel) & mask)
}

macro_rules! plays_from_its_consts {
    ($test:ident, $backend:ident) => {
        #[test]
        fn $test() {
            vcsnd::driver! {
                /// Attributes pass through.
                struct Audio { rom: 0xF3F7, ram: 0xC0, temp: 0x80, }
                backend $backend
                calls stop_all
                input pitch in 0..=20 = 8
                publish beat
                script jump { MOVI AUDC, 4  MOVI AUDF, {RAM + 1}  MOVI AUDV, {RAM}  WAIT 2 }
                script engine { MOVI AUDC, 3  MOVI AUDV, 6  MOVI beat, 77  again: MOVR AUDF, pitch  DONE  GO again }
            }
            let mut cpu = CPU::new(Memory::new(), Nmos6502);
            cpu.memory.set_bytes(0x80, &[0xA5; 128]);
            cpu.memory.set_bytes(Audio::ROM, &Audio::CODE);

            call(&mut cpu, Audio::INIT, 0, 0);
            call(&mut cpu, Audio::PLAY, Audio::SOUND_JUMP, 0);
            call(&mut cpu, Audio::PLAY, Audio::SOUND_ENGINE, 1);
            call(&mut cpu, Audio::SET_PITCH, 99, 0);
            call(&mut cpu, Audio::UPDATE, 0, 0);
            assert_eq!([channel(&mut cpu, 0), channel(&mut cpu, 1)], [[4, 6, 5], [3, 20, 6]]);
            assert_eq!(cpu.memory.get_byte(u16::from(Audio::OUT_BEAT) + 1), 77);
            assert_eq!(cpu.memory.get_byte(Audio::IN_PITCH.into()), 20);

            call(&mut cpu, Audio::STOP_ALL, 0, 0);
            call(&mut cpu, Audio::UPDATE, 0, 0);
            assert_eq!([channel(&mut cpu, 0)[2], channel(&mut cpu, 1)[2]], [0, 0]);

            let is_within = |address: u8, start: u8, size| usize::from(address.wrapping_sub(start)) < size;
            for address in 0x80..=0xFF {
                let is_granted = is_within(address, Audio::RAM, Audio::RAM_SIZE)
                    || is_within(address, Audio::TEMP, Audio::TEMP_SIZE);
                assert!(is_granted || cpu.memory.get_byte(address.into()) == 0xA5, "{address:#X}");
            }
        }
    };
}

plays_from_its_consts!(the_bytecode_driver_plays_from_its_consts, bytecode);
plays_from_its_consts!(the_native_driver_plays_from_its_consts, native);

#[test]
fn each_bank_has_its_own_code_and_entry_points() {
    vcsnd::driver! {
        struct Audio { rom: 0xF800, ram: 0x80 }
        bank 0 { script low { MOVI AUDC, 6  MOVI AUDV, 8  WAIT 30 } }
        bank 3 { script high { MOVI AUDC, 4  MOVI AUDF, 2  MOVI AUDV, 9  WAIT 30 } }
    }
    assert_eq!((Audio::BANK_OF_LOW, Audio::BANK_OF_HIGH), (0, 3));
    let mut cpu = CPU::new(Memory::new(), Nmos6502);
    cpu.memory.set_bytes(Audio::ROM, &Audio::CODE_0);
    call(&mut cpu, Audio::INIT_0, 0, 0);
    cpu.memory.set_bytes(Audio::ROM, &Audio::CODE_3);
    call(&mut cpu, Audio::PLAY_3, Audio::SOUND_HIGH, 1);
    call(&mut cpu, Audio::UPDATE_3, 0, 0);
    assert_eq!(channel(&mut cpu, 1), [4, 2, 9]);
}

macro_rules! takes_rust_values_everywhere {
    ($test:ident, $backend:ident, $aim:ident) => {
        #[test]
        fn $test() {
            vcsnd::driver! {
                struct Audio { rom: 0xF0F0, ram: 0x80 }
                backend $backend  optimize $aim
                MOVI AUDC, {4}  MOVI AUDV, {11}
                MOVI R0, {2 in 0..=2}
                LKUP R1, pitches, R0
                XORI R1, {0x43}  ANDI R1, {0x3F}
                CMPI R1, {255}, LE
                STOP
                CMPI R1, {0}, GT
                STOP
            again:
                ADDI R1, {-3}
                CALL play, R1, {2}
                CMPI R1, {14}, LT
                GO again
                table pitches { 1, {7}, {25} }
                routine play(pitch, frames) { MOVR AUDF, pitch  DONE  DURD frames }
            }
            for number in [0, 1] {
                let mut cpu = CPU::new(Memory::new(), Nmos6502);
                cpu.memory.set_bytes(Audio::ROM, &Audio::CODE);
                call(&mut cpu, Audio::INIT, 0, 0);
                call(&mut cpu, Audio::PLAY, Audio::SOUND_SOUND, number);
                let mut frame = || {
                    call(&mut cpu, Audio::UPDATE, 0, 0);
                    channel(&mut cpu, number.into())
                };
                for pitch in [23, 20, 17, 14, 11] {
                    assert_eq!([frame(), frame()], [[4, pitch, 11]; 2]);
                }
                assert_eq!(frame()[2], 0);
            }
        }
    };
}

takes_rust_values_everywhere!(small_bytecode_takes_rust_values, bytecode, size);
takes_rust_values_everywhere!(fast_bytecode_takes_rust_values, bytecode, speed);
takes_rust_values_everywhere!(small_native_code_takes_rust_values, native, size);
takes_rust_values_everywhere!(fast_native_code_takes_rust_values, native, speed);

#[test]
fn the_header_and_the_source_may_come_from_another_macro() {
    macro_rules! outer {
        ($($piece:expr),*; $visibility:vis $name:ident) => { inner!($($piece),*; $visibility $name); };
    }
    macro_rules! inner {
        ($rom:expr, $ram:literal, $source:expr; $visibility:vis $name:ident) => {
            vcsnd::driver! { $visibility struct $name { rom: $rom, ram: $ram } $source }
        };
    }
    outer!(0xF8_00u16, 0b1001_0000, "MOVI AUDV, \x38\n\u{57}AIT 2"; pub(crate) Captured);
    vcsnd::driver! { struct Plain { rom: 63488, ram: 144 }  MOVI AUDV, 8  WAIT 2 }
    assert_eq!((Captured::ROM, Captured::RAM), (0xF800, 0x90));
    assert_eq!(Captured::CODE, Plain::CODE);
}
