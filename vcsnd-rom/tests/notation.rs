//! Music notation on the 6502.

use vcsnd_core::{Backend, Channel, Optimize, Settings, Tv};
use vcsnd_rom::Driver;
use vcsnd_testkit::random::expression;
use vcsnd_testkit::{compile, every_layout_agrees, settings};

const TUNE: &str = include_str!("../../examples/tune.vcsnd");

fn assert_every_layout_agrees(song: &str) {
    for tv in [Tv::Ntsc, Tv::Pal] {
        let mut settings = Settings::default();
        settings.tv = Some(tv);
        let program = compile(&format!("song s {{ allow out_of_tune, pitch_limit  {song} }}"), &settings);
        assert!(every_layout_agrees(&program, 1, 400) >= 2);
    }
}

#[test]
fn a_three_note_arpeggio() {
    assert_every_layout_agrees(
        "instrument chord { wave 4, 12  volume 12 10 [8] 4 2  arpeggio 0 4 7 }
         loop { channel 0 { chord C6:3 . C5:2 ~G5 A4 } channel 1 { chord F3 - . E4 } }",
    );
}

#[test]
fn slides_to_both_ends_of_audf() {
    assert_every_layout_agrees(
        "tempo 4, 3 frames
         instrument lead { wave 12  volume [9] 3  vibrato 1 period 4 }
         loop { channel 0 { lead @4 >@-9:2 . @27 >@+9:3 ~@+1 } }",
    );
}

#[test]
fn swing_and_changes_of_tempo() {
    assert_every_layout_agrees(
        "tempo 150 bpm swing 62
         instrument bass { wave 1  volume 15 [9] }
         drum kick { wave 14  pitch 2 4  volume 12 6  overlay }
         loop { channel 0 { bass C2:3 tempo 97 bpm F2:2 tempo 5 frames . } channel 1 { bass kick A2 . } }",
    );
}

#[test]
fn the_example_tune_takes_under_500_bytes() {
    let program = compile(TUNE, &settings(Backend::Native, Optimize::Size));
    let used = Driver::build(&program).unwrap().costs().banks[0].used;
    assert!(used < 500, "{used} bytes");
}

#[test]
fn random_songs_with_every_item_and_direction() {
    for (seed, mut rng) in vcsnd_seeds::seeds(16) {
        let program = compile(&expression::song(&mut rng, "s", None), &Settings::default());
        assert!(every_layout_agrees(&program, seed, 300) >= 1);
    }
}

#[test]
fn random_effects_with_every_item_and_direction() {
    for (seed, mut rng) in vcsnd_seeds::seeds(12) {
        let text = Channel::BOTH.map(|channel| expression::effect(&mut rng, &format!("e{channel}"), Some(channel)));
        assert!(every_layout_agrees(&compile(&text.concat(), &Settings::default()), seed, 300) >= 2);
    }
}
