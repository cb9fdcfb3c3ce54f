//! What the checker accepts runs on an emulated 6502 with the model's trace, inside its bound and its own RAM.
//! The test kit's game and console fail on any stray access and on any frame that is too long.

use crate::{seeds, sources};
use vcsnd_core::{Backend, Cycles, Optimize, Program, Settings};
use vcsnd_rom::Cartridge;
use vcsnd_testkit::random::{self, Features};
use vcsnd_testkit::{Console, Joystick, agrees_with_model, cartridge_agrees_with_model, compile, settings};

const FRAMES: usize = 200;

/// Goes through each back end with each aim.
fn settings_for(seed: u64) -> Settings {
    let backend = [Backend::Bytecode, Backend::Native][seed as usize % 2];
    settings(backend, [Optimize::Size, Optimize::Speed][seed as usize / 2 % 2])
}

/// Names the source if a test fails while it is in hand.
struct Suspect<'a>(u64, &'a str);

impl Drop for Suspect<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}, {:?}\n{}", self.0, settings_for(self.0).backend, self.1);
        }
    }
}

#[test]
fn programs_with_routines_and_inputs_run_as_drivers_and_cartridges() {
    for (seed, mut rng) in seeds(40) {
        let features = Features { routines: rng.usize(1..=4), inputs: rng.usize(1..=2), ..Features::random(&mut rng) };
        let text = if seed % 5 == 0 { random::program(&mut rng) } else { random::scripts_with(&mut rng, &features) };
        let _suspect = Suspect(seed, &text);
        let program = compile(&text, &settings_for(seed));
        agrees_with_model(&program, seed, FRAMES);
        cartridge_agrees_with_model(&program, seed, FRAMES / 4);
    }
}

/// Back ends leave out the checks and the code that the proof says are not needed, so these programs test the proof.
#[test]
fn whatever_the_checker_accepts_runs() {
    let (mut drivers, mut cartridges) = (0, 0);
    for (seed, mut rng) in seeds(200) {
        let text = random::wild(&mut rng);
        let _suspect = Suspect(seed, &text);
        let Ok(program) = vcsnd_lang::compile(&sources(&text), &settings_for(seed)) else {
            continue;
        };
        agrees_with_model(&program, seed, FRAMES / 2);
        drivers += 1;
        match Cartridge::build(&program) {
            Ok(_) => {
                cartridge_agrees_with_model(&program, seed, FRAMES / 10);
                cartridges += 1;
            }
            Err(errors) => assert!(errors.to_string().contains("blanking"), "{errors}"),
        }
    }
    assert!(drivers > 80 && cartridges > 60, "{drivers} drivers, {cartridges} cartridges");
}

/// The promised worst frame, and the longest that the cartridge takes with its script started on both channels at once.
/// `None` if there is no such promise, or if that frame comes too late to wait for.
fn promised_and_measured(program: &Program, seed: u64) -> Option<(Cycles, Cycles)> {
    let cartridge = Cartridge::build(program).ok()?;
    let costs = cartridge.costs();
    let last = costs.sounds[0].frame.as_ref()?.frame? as usize + 20;
    let mut console = Console::new(&cartridge, seed);
    let both = Joystick { up: true, fire: true, ..Joystick::default() };
    (last < 500 && program.module().inputs.is_empty()).then(|| {
        console.frame(Joystick::default());
        let updates = (0..last).map(|_| console.frame(both).update_cycles);
        (costs.worst_frame, updates.max().unwrap_or_default())
    })
}

#[test]
fn a_cartridge_promises_a_worst_frame_that_really_occurs() {
    let mut compared = 0;
    for (seed, mut rng) in seeds(40) {
        let features = Features { scripts: 1, inputs: 0, ..Features::random(&mut rng) };
        for text in [random::scripts_with(&mut rng, &features), random::wild(&mut rng)] {
            let _suspect = Suspect(seed, &text);
            let program = vcsnd_lang::compile(&sources(&text), &settings_for(seed)).ok();
            if let Some((promised, measured)) = program.and_then(|program| promised_and_measured(&program, seed)) {
                assert!(
                    measured <= promised && promised.0 * 100 <= measured.0 * 105,
                    "{promised} promised, {measured} measured"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 35, "only {compared} were compared");
}
