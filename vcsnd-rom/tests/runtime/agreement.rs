//! Random programs and random calls, on the model and on the 6502.

use vcsnd_core::{Settings, Tv};
use vcsnd_testkit::{cartridge_agrees_with_model, compile, every_layout_agrees, random};

#[test]
fn drivers_follow_the_model_through_any_calls() {
    for (seed, mut rng) in vcsnd_seeds::seeds(60) {
        let source = random::program(&mut rng);
        println!("{source}");
        every_layout_agrees(&compile(&source, &Settings::default()), seed, 400);
    }
}

#[test]
fn cartridges_follow_the_model_under_any_joystick() {
    for (seed, mut rng) in vcsnd_seeds::seeds(30) {
        let source = random::program(&mut rng);
        println!("{source}");
        let mut settings = Settings::default();
        settings.tv = Some(Tv::ALL[seed as usize % 3]);
        cartridge_agrees_with_model(&compile(&source, &settings), seed, 150);
    }
}
