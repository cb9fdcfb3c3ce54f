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

#[test]
fn a_channel_that_no_script_covers_keeps_its_pitch_among_several_looping_envelopes() {
    let text = "script_channel 1  backend native
        script blip { MOVI AUDV, 8  WAIT 2 }
        song loops {
            rate 55567
            envelope one { volume [2 1 15] }
            envelope two { volume [9 3] }
            track 0 { NOTE one, 12, 23, 8  NOTE two, 12, 11, 6  SLUR 12, 9, 5  NOTE one, 4, 30, 7 }
            track 1 { NOTE two, 4, 30, 17  SLUR 4, 3, 2  NOTE one, 12, 23, 7 }
        }";
    let program = vcsnd_testkit::compile(text, &Default::default());
    for driver in vcsnd_rom::Driver::every_layout(&program) {
        crate::play_through(&driver, 40);
    }
}
