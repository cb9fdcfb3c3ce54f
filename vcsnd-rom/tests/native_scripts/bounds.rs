//! How fast the code is, and how close its bounds are to what it takes.

use super::{Witness, longest_update, native, seeds};
use fastrand::Rng;
use vcsnd_core::{Backend, Cycles, Optimize, SoundId};
use vcsnd_rom::{Cartridge, Costs, Driver};
use vcsnd_testkit::random::{self, Features};
use vcsnd_testkit::{Console, Joystick, agrees_with_model, compile, settings};

/// One script that always plays the same.
fn lone_script(rng: &mut Rng) -> String {
    let features = Features { scripts: 1, inputs: 0, long_waits: false, ..Features::random(rng) };
    random::scripts_with(rng, &features)
}

#[track_caller]
fn assert_within(percent: u32, costs: &Costs, measured: Cycles) {
    let (bound, layout) = (costs.worst_frame, &costs.banks[0].layout);
    assert!(measured <= bound && bound * 100 <= measured * (100 + percent), "{layout}: {bound} for {measured}");
}

#[test]
fn the_worst_frame_takes_at_most_two_fifths_of_the_interpreters() {
    let mut ratios = Vec::new();
    for (seed, mut rng) in seeds(50) {
        let source = random::scripts(&mut rng);
        let _witness = Witness(&source);
        let [bytecode, native] = [Backend::Bytecode, Backend::Native].map(|backend| {
            let program = compile(&source, &settings(backend, Optimize::Speed));
            let promised = Driver::build(&program).unwrap().costs().worst_frame;
            [promised, agrees_with_model(&program, seed, 300)].map(|cycles| f64::from(cycles.0))
        });
        let [promised, measured] = [0, 1].map(|kind| native[kind] / bytecode[kind]);
        assert!(promised.max(measured) <= 0.4, "seed {seed}: {native:?} against {bytecode:?}");
        ratios.push(promised);
    }
    ratios.sort_by(f64::total_cmp);
    println!("median {:.2}, highest {:.2}", ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
}

#[test]
fn the_bound_for_any_address_is_within_15_percent_in_every_layout() {
    let mut tried = 0;
    for (_, mut rng) in seeds(25) {
        let source = lone_script(&mut rng);
        let _witness = Witness(&source);
        let program = native(&source, Optimize::Size);
        for driver in Driver::every_layout(&program) {
            let costs = driver.costs();
            let Some(frame) = costs.sounds[0].frame.as_ref().and_then(|worst| worst.frame) else {
                continue;
            };
            let measured = longest_update(&driver, SoundId(0), frame as usize + 300);
            assert_within(15, costs, measured);
            tried += 1;
        }
    }
    assert!(tried >= 50, "only {tried} layouts were tried");
}

#[test]
fn a_cartridges_bound_is_within_5_percent_of_a_frame_that_occurs() {
    let mut tried = 0;
    for (seed, mut rng) in seeds(16) {
        let source = lone_script(&mut rng);
        let _witness = Witness(&source);
        let cartridge = Cartridge::build(&native(&source, Optimize::ALL[seed as usize % 2])).unwrap();
        let costs = cartridge.costs();
        let Some(frame @ ..100) = costs.sounds[0].frame.as_ref().and_then(|worst| worst.frame) else {
            continue;
        };
        let mut console = Console::new(&cartridge, seed);
        let on_both_channels = Joystick { up: true, fire: true, ..Joystick::default() };
        let measured = (0..frame + 20).map(|_| console.frame(on_both_channels).update_cycles).max().unwrap();
        assert_within(5, costs, measured);
        tried += 1;
    }
    assert!(tried >= 8, "only {tried} cartridges were tried");
}
