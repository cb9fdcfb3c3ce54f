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
                struct Audio { rom: 0xF3F7, ram: 0xC0, temp: 0x82, }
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
        struct Audio { rom: 0xF800, ram: 0xA0 }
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
                struct Audio { rom: 0xF0F0, ram: 0xA0 }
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
    outer!(0xF8_00u16, 0b1011_0000, "MOVI AUDV, \x38\n\u{57}AIT 2"; pub(crate) Captured);
    vcsnd::driver! { struct Plain { rom: 63488, ram: 176 }  MOVI AUDV, 8  WAIT 2 }
    assert_eq!((Captured::ROM, Captured::RAM), (0xF800, 0xB0));
    assert_eq!(Captured::CODE, Plain::CODE);
}

macro_rules! is_relocated_as_if_linked {
    ($test:ident, $backend:ident, $aim:ident) => {
        #[test]
        fn $test() {
            const END: usize = 0xDFFA;
            const fn after<A, B>(start: u8) -> u8 {
                start + (size_of::<A>() + size_of::<B>()) as u8
            }
            vcsnd::driver! {
                struct Audio { rom: END - 0xC03, ram: after::<u16, u8>(0xB0), temp: RAM + 0x7F }
                file "tests/macros/files/game.vcsnd"
                backend $backend  optimize $aim
            }
            let text = concat!(include_str!("files/game.vcsnd"), stringify!(backend $backend optimize $aim));
            let program = vcsnd_testkit::compile(text, &vcsnd::Settings::default());
            let addresses = vcsnd::Addresses { rom: 0xD3F7, ram: 0xB3, temp: Some(0x84) };
            let linked = &vcsnd::Driver::build(&program).unwrap().link(addresses).unwrap()[0];
            assert_eq!(Audio::CODE[..], linked.bytes);
            let consts = [Audio::UPDATE, Audio::SET_PITCH, Audio::IN_PITCH.into(), Audio::TEMP.into()];
            let symbols = ["vcsnd_update", "vcsnd_set_pitch", "vcsnd_in_pitch", "vcsnd_temp"];
            assert_eq!(consts.map(|value| Some(value.into())), symbols.map(|name| linked.symbol(name)));
        }
    };
}

is_relocated_as_if_linked!(bytecode_takes_const_addresses, bytecode, size);
is_relocated_as_if_linked!(small_native_code_takes_const_addresses, native, size);
is_relocated_as_if_linked!(fast_native_code_takes_const_addresses, native, speed);

#[test]
fn long_effects_with_priorities_take_const_addresses() {
    const START: u16 = 0xF1C5;
    vcsnd::driver! { struct Moved { rom: START, ram: 0xC0 + 1 }  file "examples/effects.vcsnd" }
    let program = vcsnd_testkit::compile(include_str!("../../examples/effects.vcsnd"), &vcsnd::Settings::default());
    let linked = vcsnd::Driver::build(&program).unwrap().link(vcsnd::Addresses { rom: START, ram: 0xC1, temp: None });
    assert_eq!(Moved::CODE[..], linked.unwrap()[0].bytes);
}

#[test]
fn under_the_c_abi_stop_takes_its_channel_in_a() {
    const START: u16 = 0xF8F0;
    vcsnd::driver! { struct Plain { rom: START, ram: 0xA0 }  calls stop  MOVI AUDV, 8  WAIT 30 }
    vcsnd::driver! { struct Audio { rom: START, ram: 0xA0, abi: "C" }  calls stop  MOVI AUDV, 8  WAIT 30 }
    assert_eq!((Audio::CODE.len(), Audio::CYCLES_STOP), (Plain::CODE.len() + 4, Plain::CYCLES_STOP + 5));
    let mut cpu = CPU::new(Memory::new(), Nmos6502);
    cpu.memory.set_bytes(Audio::ROM, &Audio::CODE);
    call(&mut cpu, Audio::INIT, 0, 0);
    call(&mut cpu, Audio::PLAY, Audio::SOUND_SOUND, 0);
    call(&mut cpu, Audio::PLAY, Audio::SOUND_SOUND, 1);
    call(&mut cpu, Audio::UPDATE, 0, 0);
    call(&mut cpu, Audio::STOP, 1, 0);
    call(&mut cpu, Audio::UPDATE, 0, 0);
    assert_eq!([channel(&mut cpu, 0)[2], channel(&mut cpu, 1)[2]], [8, 0]);
}
