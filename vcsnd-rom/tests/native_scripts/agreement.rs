//! Every layout plays what the model plays, within its bounds, wherever it lies.

use super::{Witness, if_playable, native, seeds};
use fastrand::Rng;
use vcsnd_core::Optimize;
use vcsnd_testkit::{cartridge_agrees_with_model, every_layout_agrees, random};

fn every_layout_plays(generate: fn(&mut Rng) -> String, count: u64) {
    for (seed, mut rng) in seeds(count) {
        let source = generate(&mut rng);
        let _witness = Witness(&source);
        every_layout_agrees(&native(&source, Optimize::Size), seed, 300);
    }
}

#[test]
fn random_scripts() {
    every_layout_plays(random::scripts, 60);
}

#[test]
fn random_effects() {
    every_layout_plays(random::effects, 40);
}

#[test]
fn random_programs_with_calls_and_banks() {
    every_layout_plays(random::program, 15);
}

#[test]
fn careless_programs_that_the_checker_accepts() {
    let mut accepted = 0;
    for (seed, mut rng) in seeds(400) {
        let source = random::wild(&mut rng);
        let _witness = Witness(&source);
        if let Some(program) = if_playable(&source) {
            every_layout_agrees(&program, seed, 80);
            accepted += 1;
        }
    }
    assert!(accepted >= 40, "only {accepted} programs were tried");
}

#[test]
fn cartridges() {
    for (seed, mut rng) in seeds(8) {
        let source = random::program(&mut rng);
        let _witness = Witness(&source);
        let optimize = Optimize::ALL[seed as usize % 2];
        cartridge_agrees_with_model(&native(&source, optimize), seed, 60);
    }
}

#[test]
fn every_layout_of_both_back_ends_serves_a_lone_channel() {
    for (seed, mut rng) in seeds(12) {
        let source = format!("script_channel {}\n{}", seed % 2, random::scripts(&mut rng));
        let _witness = Witness(&source);
        every_layout_agrees(&vcsnd_testkit::compile(&source, &Default::default()), seed, 150);
    }
}
