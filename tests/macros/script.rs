//! `sound_script!` and `cartridge!`, held against the library.

use pretty_assertions::assert_eq;
use vcsnd::{Backend, Cartridge, Channel, Driver, Optimize, Script, Settings, cartridge, sound_script};
use vcsnd_testkit::{Game, compile, settings};

const BEEP_TEXT: &str = include_str!("files/beep.vcsnd");
const BEEP: Script = sound_script! { MOVI AUDC, 4  MOVI AUDF, 30  MOVI AUDV, 8  WAIT 10 };

#[test]
fn tokens_a_string_and_a_file_give_the_same_bytes() {
    static STRING: Script = sound_script!("MOVI AUDC, 4  MOVI AUDF, $1E ; don't\r\n MOVI AUDV, 8  WAIT 10");
    let raw = sound_script!(r#"title "Beep" MOVI AUDC, 4  MOVI AUDF, 30  MOVI AUDV, 8  WAIT 10"#);
    let file = sound_script!(file "tests/macros/files/beep.vcsnd");
    assert_eq!([STRING.bytes(), raw.bytes(), file.bytes()], [BEEP.bytes(); 3]);
}

#[test]
fn a_file_may_be_utf16_or_stored_bytecode() {
    let utf16 = sound_script!(file "tests/macros/files/beep_utf16.vcsnd");
    let stored = sound_script!(file "tests/macros/files/beep.vcsb");
    assert_eq!([utf16.bytes(), stored.bytes()], [BEEP.bytes(); 2]);
}

#[test]
fn files_and_tokens_make_one_program() {
    let joined = sound_script! { file "tests/macros/files/library.vcsnd"  CALL blip, 3 };
    let whole = sound_script! { routine blip(p) { MOVR AUDF, p  MOVI AUDV, 8  DONE }  CALL blip, 3 };
    assert_eq!(joined.bytes(), whole.bytes());
}

#[test]
fn every_spelling_that_rust_lets_through_means_what_it_does_in_a_file() {
    let tokens = sound_script! {
        //! An inner comment.
        /// An outer one.
        script r#type {
            movi AUDCx, #%100;
            MOVI R0, $F0; // a comment
        loop: /* another */
            MOVI AUDF, $1F & 0x1E >> 1 << 1
            /// And one more.
            TRUNC AUDV, REG0
            ADDI REG0, -0b1_0000
            DONE;
            GO loop
        }
    };
    let text = sound_script!("MOVI AUDC, 4 MOVI R0, 240 x: MOVI AUDF, 30 TRUNC AUDV, R0 ADDI R0, 240 DONE GO x");
    assert_eq!(tokens.bytes(), text.bytes());
}

#[test]
fn a_song_can_be_written_as_tokens() {
    let tokens = sound_script! {
        song tune {
            allow out_of_tune
            tempo 112.5 bpm
            instrument lead { wave 4, 12  volume 15 12 [9 8] 4 }
            channel 0 { lead Cs5 - . E5:2 ~G5 >C6:4 @17 }
        }
    };
    let text = sound_script!(
        "song tune { allow out_of_tune tempo 112.5 bpm instrument lead { wave 4, 12  volume 15 12 [9 8] 4 }
         channel 0 { lead C#5 - . E5:2 ~G5 >C6:4 @17 } }"
    );
    assert_eq!(tokens, text);
}

#[test]
fn what_another_macro_captured_stays_one_operand() {
    macro_rules! tone {
        ($label:ident, $register:expr, $pitch:expr, $volume:expr, $($wait:literal)*) => {
            sound_script! { $label: MOVI $register, 4  MOVI AUDF, $pitch * 2  MOVI AUDV, { $volume }  $(WAIT $wait;)* }
        };
    }
    macro_rules! text {
        ($text:expr) => {
            sound_script!($text)
        };
    }
    assert_eq!(tone!(top, AUDC, 10 + 5, 2_u8.pow(3), 10).bytes(), BEEP.bytes());
    assert_eq!(text!("MOVI AUDC, 4 MOVI AUDF, 30 MOVI AUDV, 8 WAIT 10"), BEEP);
}

#[test]
fn the_driver_holds_the_bytes_and_keeps_the_promises() {
    const ARRAY: [u8; BEEP.bytes().len()] = BEEP.to_array();
    let program = compile(BEEP_TEXT, &settings(Backend::Bytecode, Optimize::Size));
    let driver = Driver::build(&program).unwrap();
    assert_eq!(BEEP.ram_bytes(), driver.costs().ram);

    let rom = Cartridge::build(&program).unwrap();
    assert!(rom.bytes().windows(ARRAY.len()).any(|bytes| bytes == ARRAY));

    let mut worst = 0;
    for offset in 0..256 {
        for channel in Channel::BOTH {
            let mut game = Game::at(&driver, offset, 1);
            game.play(program.sounds().next().unwrap().0, channel);
            for _ in 0..12 {
                game.update();
                worst = worst.max(game.cycles.0);
            }
        }
    }
    assert!((worst..worst * 115 / 100).contains(&BEEP.worst_cycles()), "{worst} and {BEEP:?}");
}

#[test]
#[should_panic(expected = "the array's length must be")]
fn an_array_of_another_length_is_refused() {
    let _: [u8; 1] = BEEP.to_array();
}

#[test]
fn a_cartridge_is_the_one_that_the_library_builds() {
    static ROM: [u8; 8192] = cartridge! {
        tv pal
        bank 0 { script low  { MOVI AUDC, 6  MOVI AUDV, 8  WAIT 30 } }
        bank 1 { script high { MOVI AUDC, 4  MOVI AUDV, 8  WAIT 30 } }
    };
    let text = "tv pal
        bank 0 { script low  { MOVI AUDC, 6  MOVI AUDV, 8  WAIT 30 } }
        bank 1 { script high { MOVI AUDC, 4  MOVI AUDV, 8  WAIT 30 } }";
    assert!(ROM == Cartridge::build(&compile(text, &Settings::default())).unwrap().bytes());

    let sizes = (cartridge! { MOVI AUDV, 8  DONE }.len(), cartridge! { size 8k  MOVI AUDV, 8  DONE }.len());
    assert_eq!(sizes, (4096, 8192));
}
