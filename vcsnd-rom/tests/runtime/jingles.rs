//! Effects on both channels, scripts that hold the song, and channels that belong to the game.
//! The expected values are written out, so that these hold the model too.

use crate::both::{Both, in_every_layout};
use crate::program;
use vcsnd_core::Channel::{One, Zero};
use vcsnd_core::Optimize;
use vcsnd_rom::Driver;

/// Each sound has volumes of its own. The song's count its frames, and it ends after six.
const SONG: &str = "
    song climb {
        tempo 1 frames
        drum up { wave 4  pitch 9  volume 1 2 3 4 5 6 }
        channel 0 { up:6 }
        channel 1 { up:6 }
    }";
const SCRIPTS: &str = "
    script low  { priority 1  MOVI AUDV, 7  WAIT 3 }
    script high { priority 3  MOVI AUDV, 8  WAIT 3 }
    script hush { priority 1  holds_song  MOVI AUDV, 9  WAIT 2 }
    effect chord {
        priority 2  tempo 3 frames
        instrument a { wave 12  volume 10 }
        instrument b { wave 12  volume 11 }
        channel 0 { a C4 }
        channel 1 { b G4 }
    }
    effect fanfare {
        priority 2  holds_song  tempo 2 frames
        instrument a { wave 12  volume 12 }
        instrument b { wave 12  volume 13 }
        channel 0 { a C4 }
        channel 1 { b G4 }
    }";

fn in_one_bank_and_two(test: impl Fn(&mut Both<'_>)) {
    let calls = "calls play_any, stop, is_playing";
    in_every_layout(&format!("{calls} {SONG} {SCRIPTS}"), &test);
    in_every_layout(&format!("{calls} bank 0 {{ {SONG} }} bank 1 {{ {SCRIPTS} }}"), &test);
}

#[test]
fn a_jingle_starts_on_both_channels_or_on_neither() {
    in_one_bank_and_two(|both| {
        assert_eq!(both.play("low", Zero).play("chord", One).all_volumes(4), [[10, 11], [10, 11], [10, 11], [0, 0]]);
        for (channel, heard) in [(Zero, [8, 0]), (One, [0, 8])] {
            assert_eq!(both.play("high", channel).play("chord", Zero).all_volumes(4), [heard, heard, heard, [0, 0]]);
        }
        assert_eq!(both.play_any("chord").play("low", One).volumes(), [10, 11]);
    });
}

#[test]
fn replacing_or_stopping_either_half_ends_both() {
    in_one_bank_and_two(|both| {
        for (channel, heard) in [(Zero, [8, 2]), (One, [2, 8])] {
            assert_eq!(both.play("climb", Zero).play("chord", Zero).volumes(), [10, 11]);
            assert!(both.is_playing("chord"));
            assert_eq!(both.play("high", channel).volumes(), heard);
            assert!(!both.is_playing("chord"));
            assert_eq!(both.stop(channel).play("chord", Zero).volumes(), [10, 11]);
            assert_eq!(both.stop(channel).volumes(), [4, 4]);
        }
    });
}

#[test]
fn a_held_song_goes_on_from_where_it_stood() {
    in_one_bank_and_two(|both| {
        assert_eq!(both.play("climb", Zero).all_volumes(2), [[1, 1], [2, 2]]);
        assert_eq!(both.play("hush", One).all_volumes(3), [[0, 9], [0, 9], [3, 3]]);
        assert_eq!(both.play("fanfare", One).all_volumes(3), [[12, 13], [12, 13], [4, 4]]);
        assert_eq!(both.play("hush", Zero).play("low", One).volumes(), [9, 7]);
        assert_eq!(both.stop(Zero).volumes(), [5, 7]);
    });
}

#[test]
fn a_song_waits_for_a_hold_at_its_start_and_at_its_end() {
    in_one_bank_and_two(|both| {
        assert_eq!(both.play("hush", Zero).volumes(), [9, 0]);
        assert_eq!(both.play("climb", Zero).all_volumes(2), [[9, 0], [1, 1]]);
        assert_eq!(both.all_volumes(5)[4], [6, 6]);
        assert_eq!(both.play("hush", Zero).all_volumes(2), [[9, 0], [9, 0]]);
        assert!(both.is_playing("climb"));
        assert_eq!(both.volumes(), [0, 0]);
        assert!(!both.is_playing("climb"));
    });
}

#[test]
fn script_channel_takes_the_place_of_x_in_every_call() {
    let source = format!(
        "script_channel 1  calls play_any, stop  {SONG}
         script low {{ priority 1  MOVI AUDV, 7  WAIT 3 }}  script high {{ priority 3  MOVI AUDV, 8  WAIT 3 }}"
    );
    in_every_layout(&source, |both| {
        assert_eq!(both.play("climb", Zero).play("high", Zero).volumes(), [1, 8]);
        assert_eq!(both.play_any("low").volumes(), [2, 8]);
        assert_eq!(both.stop(Zero).volumes(), [3, 3]);
    });
}

#[test]
fn jingles_and_holds_take_no_ram_where_the_effects_are_recorded() {
    let ram = |source: &str| {
        let program = program(&format!("optimize {} {source}", Optimize::Ram));
        let driver = Driver::build(&program).unwrap();
        driver.costs().ram + driver.costs().scratch + driver.costs().stack
    };
    assert_eq!(ram(&format!("calls play_any, stop, is_playing {SONG} {SCRIPTS}")), ram(SONG) + 2);
}
