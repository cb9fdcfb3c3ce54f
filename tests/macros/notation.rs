//! The music notation among Rust tokens, held against the same in a string.

use vcsnd::{Script, sound_script};

#[test]
fn a_song_with_expression() {
    const TOKENS: Script = sound_script! {
        song air {
            allow out_of_tune  key Fs minor  meter 3/4  pickup 1/8  keep_apart
            instrument flute { wave 4, 12  volume 1..=15*9 [11] 4 }
            instrument breathy from flute { attack @(8, 3)*2 }
            channel 0 {
                breathy mp E4/8 | cresc A4/4. Cs5/8 [^C5 B4 ~A4]/4 | f grace D5 Cn5/4.*2 |
                tempo 92.5 bpm  volume 15..=3 [staccato 75 arpeggio 0 -5 wave 12 A4/12*3]
                sweep 1/4 { wave 4  pitch C5..=C6  volume [9 3] }
            }
        }
    };
    const TEXT: Script = sound_script!(
        "song air {
            allow out_of_tune  key F# minor  meter 3/4  pickup 1/8  keep_apart
            instrument flute { wave 4, 12  volume 1..=15*9 [11] 4  attack @(8, 3) @(8, 3) }
            channel 0 {
                flute volume 8 E4:2 cresc A4:6 C#5:2 ^C#5/12 B4/12 ~A4/12 volume 13 grace D5 Cn5:6 Cn5:6
                tempo 92.5 bpm  volume 15..=3 [staccato 75 arpeggio 0, -5 wave 12 A4/12*3]
                sweep 4 { wave 4  pitch 29..=14  volume [9 3] }
            }
        }"
    );
    assert_eq!(TOKENS.bytes(), TEXT.bytes());
}

#[test]
fn an_effect_is_the_script_of_its_frames() {
    let sweep = sound_script! { effect zap { sweep 2 frames { wave 4  pitch 4..=5  volume 9 } } };
    let script = sound_script! { MOVI AUDC, 4  MOVI AUDF, 4  MOVI AUDV, 9  DONE  MOVI AUDF, 5  DONE };
    assert_eq!(sweep.bytes(), script.bytes());
}

#[test]
fn a_jingle_is_one_sound() {
    let jingle = sound_script! {
        effect fanfare { holds_song  tempo 1 frame  channel 0 { wave 4 C5 } channel 1 { wave 12 C4 } }
    };
    let first = sound_script! { MOVI AUDC, 4  MOVI AUDF, C5  MOVI AUDV, 15  DONE };
    let second = sound_script! { MOVI AUDC, 12  MOVI AUDF, C4  MOVI AUDV, 15  DONE };
    assert_eq!(jingle.bytes(), [first.bytes(), second.bytes()].concat());
}

#[test]
fn a_table_repeats_a_rust_expression() {
    const LOUD: u8 = 12;
    let short = sound_script! { LKUP AUDV, t, R0  DONE  table t wave 4 { [{LOUD}, Cs5]*2, 3..=2*2 } };
    let long = sound_script! { LKUP AUDV, t, R0  DONE  table t { 12, 27, 12, 27, 3, 3, 2, 2 } };
    assert_eq!(short.bytes(), long.bytes());
}
