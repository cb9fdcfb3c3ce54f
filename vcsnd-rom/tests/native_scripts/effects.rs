//! Sets of plain effects take less ROM than in SpiceWare's driver, the same RAM, and at most 2 cycles more.

use super::{Witness, longest_update, native, seeds};
use fastrand::Rng;
use vcsnd_core::{Cycles, Optimize, SoundId};
use vcsnd_rom::Driver;
use vcsnd_testkit::driver_agrees_with_model;

/// His 70, a page crossing on each channel, the `JSR` and the `RTS`.
const MOST_CYCLES: Cycles = Cycles(70 + 2 + 12);

fn noise(rng: &mut Rng) -> String {
    format!("MOVI AUDC, {} MOVI AUDF, {} MOVI AUDV, {} DONE\n", rng.u8(..16), rng.u8(..32), rng.u8(1..16))
}

/// A few waveforms, with some silence, as in real effects.
fn tones(rng: &mut Rng) -> String {
    let audc = [0, 4, 4, 6, 8, 12, 12, 15][rng.usize(..8)];
    format!("MOVI AUDC, {audc} MOVI AUDF, {} MOVI AUDV, {} DONE\n", rng.u8(..32), rng.u8(..16))
}

/// `total` counts the frames and the effects.
fn set(rng: &mut Rng, effects: usize, total: usize, frame: fn(&mut Rng) -> String) -> String {
    let mut bodies = vec![String::new(); effects];
    for _ in effects..total {
        let frame = frame(rng);
        bodies[rng.usize(..effects)] += &frame;
    }
    let script = |(number, body)| format!("script effect{number} {{\n{body}STOP }}\n");
    bodies.into_iter().enumerate().map(script).collect()
}

/// Checks all but the cycles, and returns those.
fn cycles_of(source: &str, total: usize) -> Cycles {
    let _witness = Witness(source);
    let program = native(source, Optimize::Size);
    let driver = Driver::build(&program).unwrap();
    let costs = driver.costs();
    assert!(costs.banks[0].used < 94 + 2 * total, "{} bytes for {total}", costs.banks[0].used);
    assert_eq!((costs.ram, costs.scratch, costs.stack), (2, 0, 0));
    driver_agrees_with_model(&driver, 0, 150);
    let effects = program.sounds().count();
    let longest = |sound| longest_update(&driver, SoundId(sound), 2 * total / effects + 4);
    (0..effects).map(longest).max().unwrap()
}

#[test]
fn sets_of_tones_of_every_size() {
    for (seed, mut rng) in seeds(25) {
        let total = 255 - (seed as usize * 37) % 254;
        let effects = rng.usize(1..=total.div_ceil(10));
        let source = set(&mut rng, effects, total, tones);
        assert!(cycles_of(&source, total) <= MOST_CYCLES, "{effects} effects in {total}");
    }
}

#[test]
fn sets_of_noise_at_the_sizes_where_tables_meet_page_boundaries() {
    let mut rng = Rng::with_seed(0);
    for total in [96, 97, 128, 129, 145, 161, 164, 193, 194, 224, 225, 255] {
        for effects in [1, 20] {
            let source = set(&mut rng, effects, total, noise);
            assert!(cycles_of(&source, total) <= MOST_CYCLES, "{effects} effects in {total}");
        }
    }
}

#[test]
fn sets_of_very_many_short_effects() {
    let mut rng = Rng::with_seed(0);
    for (effects, total) in
        [(40, 120), (40, 150), (40, 200), (50, 228), (75, 225), (60, 240), (127, 255), (200, 255), (255, 255)]
    {
        let source = set(&mut rng, effects, total, noise);
        assert!(cycles_of(&source, total) <= MOST_CYCLES, "{effects} effects in {total}");
    }
}
