//! What a game can do at run time. The expected values are written out, so that these hold the model too.

use crate::both::in_every_layout;
use crate::program;
use vcsnd_core::Channel::{One, Zero};
use vcsnd_core::{Call, Frame, Registers};
use vcsnd_rom::Driver;
use vcsnd_testkit::audible;

/// Each has its own volume, and `twin` has the priority of `middle`.
const RANKED: &str = "
    script low    { priority 0    MOVI AUDV, 1  WAIT 5 }
    script middle { priority 7    MOVI AUDV, 2  WAIT 5 }
    script twin   { priority 7    MOVI AUDV, 3  WAIT 5 }
    script high   { priority 255  MOVI AUDV, 4  WAIT 5 }
";

const MUSIC: &str = "
    script blip { MOVI AUDC, 8  MOVI AUDF, 3  MOVI AUDV, 15  WAIT 5 }
    SONGS
";

fn with_songs(more: &str) -> String {
    MUSIC.replace("SONGS", include_str!("songs.vcsnd")) + more
}

#[test]
fn a_script_gives_way_unless_its_priority_is_higher() {
    for frames_between in [0, 2] {
        for (second, winner) in [("low", 2), ("twin", 3), ("high", 4)] {
            in_every_layout(RANKED, |both| {
                both.play("middle", One).frames(frames_between);
                assert_eq!(both.play(second, One).volumes(), [0, winner]);
            });
        }
    }
}

#[test]
fn a_priority_ends_with_its_script() {
    in_every_layout(RANKED, |both| {
        both.play("high", Zero).frames(6);
        assert_eq!(both.play("low", Zero).volumes(), [1, 0]);
    });
}

#[test]
fn play_any_takes_a_free_channel_and_then_the_lower_priority() {
    in_every_layout(&format!("calls play_any {RANKED}"), |both| {
        assert_eq!(both.play_any("middle").volumes(), [0, 2]);
        assert_eq!(both.play_any("low").volumes(), [1, 2]);
        assert_eq!(both.play_any("twin").volumes(), [3, 2]);
        assert_eq!(both.play_any("low").volumes(), [3, 2]);
        assert_eq!(both.play_any("high").volumes(), [3, 4]);
    });
}

#[test]
fn a_pause_is_silent_and_loses_no_frame() {
    in_every_layout(&with_songs("calls pause"), |both| {
        let unbroken = both.play("drone", Zero).play("blip", Zero).frames(12);
        let mut frames = both.play("drone", Zero).play("blip", Zero).frames(2);
        both.model.pause();
        both.game.call("vcsnd_pause", None, None);
        assert_eq!(audible(both.game.audio()), Frame::default(), "silence does not wait for an update");
        assert_eq!(both.frames(30), [Frame::default(); 30]);
        both.model.resume();
        both.game.call("vcsnd_resume", None, None);
        frames.extend(both.frames(10));
        assert_eq!(frames, unbroken);
    });
}

#[test]
fn the_song_is_back_in_the_frame_in_which_an_effect_stops() {
    let note = Registers { audc: 12, audf: 20, audv: 6 };
    let blip = Registers { audc: 8, audf: 3, audv: 15 };
    let in_two_banks =
        format!("bank 0 {{ {} }} bank 1 {{ {} }}", include_str!("songs.vcsnd"), MUSIC.replace("SONGS", ""));
    for source in [with_songs(""), in_two_banks] {
        in_every_layout(&source, |both| {
            both.play("drone", Zero).frames(40);
            let heard: Vec<Registers> = both.play("blip", Zero).frames(7).iter().map(|frame| frame[0]).collect();
            assert_eq!(heard, [blip, blip, blip, blip, blip, note, note]);
        });
    }
}

#[test]
fn a_song_that_opens_with_a_rest_silences_the_song_before_it() {
    in_every_layout(&with_songs(""), |both| {
        assert_eq!(both.play("drone", Zero).volumes(), [6, 6]);
        assert_eq!(both.play("late", Zero).volumes(), [6, 0]);
    });
}

#[test]
fn an_input_is_clamped_and_outlives_sounds() {
    let source = "input level in 3..=9 = 5  script hum { again: MOVR AUDV, level  DONE  GO again }";
    in_every_layout(source, |both| {
        assert_eq!(both.play("hum", One).volumes(), [0, 5]);
        for (value, clamped) in [(0, 3), (3, 3), (8, 8), (9, 9), (10, 9), (255, 9)] {
            both.model.set_input(both.program.input("level").unwrap(), value);
            both.game.call("vcsnd_set_level", Some(value), None);
            assert_eq!(both.play("hum", One).volumes(), [0, clamped]);
        }
    });
}

#[test]
fn what_is_not_asked_for_is_left_out() {
    let plain = program(&with_songs(""));
    let plain = Driver::build(&plain).unwrap().costs().clone();
    let names: Vec<&str> = plain.calls.iter().map(|call| &*call.name).collect();
    assert_eq!(names, ["vcsnd_init", "vcsnd_play", "vcsnd_update"]);
    for call in Call::ALL {
        let asking = program(&with_songs(&format!("calls {call}")));
        let driver = Driver::build(&asking).unwrap();
        assert!(driver.costs().banks[0].used > plain.banks[0].used || *call == Call::StopAll, "{call}");
        let blobs = driver.link(vcsnd_rom::Addresses { rom: 0xF000, ram: 0x80, temp: None }).unwrap();
        assert!(blobs[0].symbol(&format!("vcsnd_{call}")).is_some(), "{call}");
    }
}

#[test]
fn equal_priorities_cost_nothing() {
    let size = |source: &str| {
        let program = program(source);
        let costs = Driver::build(&program).unwrap().costs().clone();
        (costs.banks[0].used, costs.ram)
    };
    let pair = |first: u8, second: u8| {
        format!("script a {{ priority {first} MOVI AUDV, 1 DONE }} script b {{ priority {second} MOVI AUDV, 2 DONE }}")
    };
    assert_eq!(size(&pair(9, 9)), size(&pair(0, 0)));
    assert_eq!(size(&pair(0, 9)).1, size(&pair(0, 0)).1, "a position in a table tells the priority");
}
