//! `{EXPR}`.

use pretty_assertions::assert_eq;
use vcsnd::{Script, sound_script};

const VOLUME: u8 = 12;
const STEP: i32 = -3;

#[derive(Clone, Copy)]
enum Wave {
    Square = 4,
}

#[test]
fn a_rust_const_plays_as_its_value_does() {
    static WITH_CONSTS: Script = sound_script! {
        MOVI AUDC, {Wave::Square}
        MOVI AUDV, #{VOLUME - 1}
        MOVI R0, {[0_usize; 2].len() in 0..=2}
        LKUP R1, pitches, R0
    again:
        ADDI R1, {STEP}
        CALL play, R1, {{ let gap = b'}' - b'{'; gap * gap / 2 }}
        CMPI R1, {if VOLUME > 8 { 10 } else { 20 }}, LT
        GO again
        table pitches { 1, {VOLUME}, {u16::MAX / 2500} }
        routine play(pitch, frames) { MOVR AUDF, pitch  DONE  DURD frames }
    };
    let expected = [23, 20, 17, 14, 11, 8].map(|pitch| [(4, pitch, 11); 2]).concat();
    assert_eq!(crate::builder::heard(&WITH_CONSTS.program(), "sound"), expected);
}

#[test]
fn a_cartridge_takes_the_value_too() {
    let with_const = vcsnd::cartridge! { backend bytecode  MOVI AUDV, {VOLUME}  DONE };
    assert!(with_const == vcsnd::cartridge! { backend bytecode  MOVI AUDV, 12  DONE });
}
