//! Every layout of random songs.

use crate::compose::Recipe;
use crate::{native, play_every_layout};
use fastrand::Rng;
use vcsnd_core::Optimize;
use vcsnd_testkit::{cartridge_agrees_with_model, every_layout_agrees, random};

const CALLS: &str = "calls stop, stop_song, stop_all, pause, is_playing\n";
const EFFECT: &str = "script blip { MOVI AUDC, 3  MOVI AUDF, 2  MOVI AUDV, 9  WAIT 5 }\n";

fn awkward_song(name: &str, seed: u64) -> String {
    Recipe::random(&mut Rng::with_seed(seed)).song(name, seed)
}

#[test]
fn tidy_songs_play_as_the_model_does() {
    for seed in 0..8 {
        play_every_layout(&random::song(&mut Rng::with_seed(seed)), 700);
    }
}

#[test]
fn awkward_songs_play_as_the_model_does() {
    for seed in 0..20 {
        println!("seed {seed}");
        play_every_layout(&awkward_song("tune", seed), 700);
    }
}

#[test]
fn several_songs_follow_random_calls() {
    for seed in 0..8 {
        let songs: String =
            (0..2 + seed % 3).map(|song| awkward_song(&format!("tune{song}"), 100 * seed + song)).collect();
        every_layout_agrees(&native(&format!("{CALLS}{songs}"), Optimize::Size), seed, 600);
    }
}

#[test]
fn a_song_comes_back_from_under_effects() {
    for seed in 0..8 {
        let calls = if seed % 2 == 0 { CALLS } else { "" };
        let recipe = Recipe { lengths: Recipe::SMALL.lengths, bars: 3, ..Recipe::random(&mut Rng::with_seed(seed)) };
        let text = format!("{calls}{}{EFFECT}", recipe.song("tune", seed));
        every_layout_agrees(&native(&text, Optimize::Size), seed, 400);
    }
}

#[test]
fn songs_play_in_a_cartridge() {
    for (seed, optimize) in [(1, Optimize::Size), (2, Optimize::Speed)] {
        let text = format!("{}bank 1 {{ {} }}{EFFECT}", awkward_song("near", seed), awkward_song("far", !seed));
        cartridge_agrees_with_model(&native(&format!("size 8k\n{text}"), optimize), seed, 120);
    }
}
