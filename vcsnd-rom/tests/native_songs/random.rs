//! Every layout of random songs.

use crate::compose::Recipe;
use crate::{native, play_every_layout};
use fastrand::Rng;
use vcsnd_core::{Channel, Optimize};
use vcsnd_seeds::seeds;
use vcsnd_testkit::{cartridge_agrees_with_model, every_layout_agrees, random};

const CALLS: &str = "calls stop, stop_song, stop_all, pause, is_playing\n";
const EFFECT: &str = "script blip { MOVI AUDC, 3  MOVI AUDF, 2  MOVI AUDV, 9  WAIT 5 }\n";

/// In turn a song in notation, and one with the corners that tidy music lacks.
fn any_song(name: &str, seed: u64, rng: &mut Rng) -> String {
    if seed.is_multiple_of(2) { random::tune(rng, name, None) } else { Recipe::random(rng).song(name, rng.u64(..)) }
}

#[test]
fn tidy_songs_play_as_the_model_does() {
    for (_, mut rng) in seeds(8) {
        play_every_layout(&random::song(&mut rng), 700);
    }
}

#[test]
fn songs_in_notation_and_awkward_ones_play_as_the_model_does() {
    for (seed, mut rng) in seeds(40) {
        play_every_layout(&any_song("tune", seed, &mut rng), 900);
    }
}

#[test]
fn several_songs_follow_random_calls() {
    for (seed, mut rng) in seeds(12) {
        // A pause makes a player write its registers in every frame, so it is also tried without.
        let calls = if rng.bool() { CALLS } else { "calls stop_song, stop_all, is_playing\n" };
        let songs: String = (0..1 + seed % 3).map(|song| any_song(&format!("tune{song}"), seed, &mut rng)).collect();
        every_layout_agrees(&native(&format!("{calls}{songs}"), Optimize::Size), seed, 600);
    }
}

#[test]
fn a_song_comes_back_from_under_effects() {
    for (seed, mut rng) in seeds(8) {
        let calls = if rng.bool() { CALLS } else { "" };
        let text = format!("{calls}{}{EFFECT}", any_song("tune", seed, &mut rng));
        every_layout_agrees(&native(&text, Optimize::Size), seed, 400);
    }
}

#[test]
fn a_song_on_one_channel_replaces_another_banks_song_on_two() {
    for (seed, mut rng) in seeds(4) {
        let channel = Channel::BOTH[rng.usize(..2)];
        let (near, far) = (random::tune(&mut rng, "near", Some(channel)), random::tune(&mut rng, "far", None));
        let effect = if rng.bool() { EFFECT } else { "" };
        every_layout_agrees(
            &native(&format!("bank 0 {{ {near} }} bank 1 {{ {far} {effect} }}"), Optimize::Size),
            seed,
            400,
        );
    }
}

#[test]
fn songs_play_in_a_cartridge() {
    for (seed, mut rng) in seeds(2) {
        let [near, far] = ["near", "far"].map(|name| any_song(name, seed, &mut rng));
        let program = native(
            &format!("size 8k\n{near}bank 1 {{ {far} }}{EFFECT}"),
            Optimize::ALL[rng.usize(..Optimize::ALL.len())],
        );
        cartridge_agrees_with_model(&program, seed, 120);
    }
}

fn each_layout_plays(text: &str) {
    let program = crate::native(text, vcsnd_core::Optimize::Size);
    let drivers = vcsnd_rom::Driver::every_layout(&program);
    assert!(drivers.len() > 2);
    for driver in drivers {
        crate::play_through(&driver, 60);
    }
}

#[test]
fn a_channel_that_no_script_covers_keeps_its_pitch_among_several_looping_envelopes() {
    each_layout_plays(
        "script_channel 1
        script blip { MOVI AUDV, 8  WAIT 2 }
        song loops {
            rate 55567
            envelope pulse { volume [2 1 15] }
            envelope flat { volume [6] }
            envelope swell { volume 8 6 14 15 9 7 9 9 [0] }
            track 0 {
                NOTE pulse, 12, 23, 8  NOTE flat, 12, 23, 6  NOTE swell, 12, 23, 7  NOTE swell, 12, 11, 4
                NOTE pulse, 4, 30, 1  HOLD 7
            }
            track 1 {
                NOTE flat, 4, 30, 4  HOLD 5  HOLD 8  SLUR 1, 3, 2  NOTE pulse, 12, 23, 1  SLUR 12, 11, 1  SLUR 12, 23, 3
                NOTE pulse, 12, 11, 1  NOTE flat, 12, 11, 1  SLUR 12, 11, 1  NOTE flat, 4, 30, 1  SLUR 12, 11, 5
            }
        }",
    );
}

#[test]
fn a_song_stays_silent_after_an_end_that_shares_a_cell_with_an_envelope() {
    each_layout_plays(
        "instrument chord { wave 1  volume 10 1 12 [10 6]  arpeggio 0 4 7 }
        instrument gapped { wave 1  volume 1 14 1 [6 4] 7  vibrato 1 period 4 }
        song ends {
            tempo 4 frames
            channel 0 { chord D5:3 gapped G5:2 A5 }
            channel 1 { chord C4:4 volume 5 D5:2 }
        }",
    );
}
