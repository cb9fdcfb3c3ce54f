//! The promised worst frame is close to one that happens.

use crate::{build, compile, seeds};
use fastrand::Rng;
use vcsnd_core::{Channel, Cycles, Program, SoundId};
use vcsnd_rom::Cartridge;
use vcsnd_testkit::random::{Features, scripts_with};
use vcsnd_testkit::{Console, Game, Joystick};

/// Scripts that have no inputs, and the frame in which the first one is at its worst.
fn program(rng: &mut Rng, scripts: usize) -> Program {
    let mut features = Features::random(rng);
    (features.scripts, features.inputs, features.long_waits) = (scripts, 0, false);
    compile(&scripts_with(rng, &features))
}

/// How many frames of sound 0 include its worst, if they are few enough to play.
fn frames_to_worst(costs: &vcsnd_rom::Costs) -> Option<usize> {
    let frame = costs.sounds[0].frame.as_ref()?.frame?;
    (frame < 300).then_some(frame as usize + 1)
}

fn excess(bound: Cycles, measured: Cycles) -> f64 {
    f64::from(bound.0) / f64::from(measured.0) - 1.0
}

/// The most by which the promise passes the longest frame of sound 0 on both channels, at a few addresses.
fn excess_anywhere(program: &Program) -> Option<f64> {
    let driver = build(program);
    let frames = frames_to_worst(driver.costs())?;
    let measured = [0, 37, 101, 170, 222].map(|offset| {
        let mut game = Game::at(&driver, offset, 0);
        for channel in Channel::BOTH {
            game.play(SoundId(0), channel);
        }
        let update = |_| {
            game.update();
            game.cycles
        };
        (0..frames).map(update).max()
    });
    let least = measured.into_iter().min().flatten()?;
    Some(excess(driver.costs().worst_frame, least))
}

#[test]
fn the_promise_is_within_15_percent_at_any_address() {
    let programs = seeds(60).map(|(_, mut rng)| program(&mut rng, 1));
    let excesses: Vec<f64> = programs.filter_map(|it| excess_anywhere(&it)).collect();
    assert!(excesses.len() > 40);
    let worst = excesses.into_iter().fold(0.0, f64::max);
    println!("at most {worst:.3} over");
    assert!(worst <= 0.15, "{worst:.3} over");
}

#[test]
fn a_frame_that_repeats_one_instruction_is_within_15_percent_too() {
    let instructions = [
        "MOVI AUDC, 4",
        "MOVI AUDF, 4",
        "MOVI AUDV, 4",
        "MOVI R0, 4",
        "DIV2 R0",
        "DECT R1  DIV2 R1",
        "ADDR R0, R1",
        "MOVR AUDF, R0",
        "TRUNC AUDV, R0",
        "CMPR R0, R0, GE  DONE",
        "GO @  @:",
        "ZERT R0  GO end",
        "CMPI R0, 0  DONE",
        "LKUP AUDF, one, R0",
        "CALL nothing",
    ];
    let others = instructions.join("  DONE  ").replace('@', "label");
    for instruction in instructions {
        let copy = |number| instruction.replace('@', &format!("label_{number}")) + "\n";
        let repeated: String = (0..24).map(copy).collect();
        let program =
            compile(&format!("{repeated} DONE {others} end: STOP  table one {{ 1 }}  routine nothing() {{ RET }}"));
        let excess = excess_anywhere(&program).unwrap();
        println!("{instruction}: {excess:.3} over");
        assert!(excess <= 0.15, "{instruction}: {excess:.3} over");
    }
}

#[test]
fn in_a_cartridge_the_promise_is_within_5_percent() {
    let mut tried = 0;
    for (seed, mut rng) in seeds(16) {
        let program = program(&mut rng, 1 + seed as usize % 2);
        let cartridge = Cartridge::build(&program);
        let Ok(cartridge) = cartridge else { continue };
        let Some(frames) = frames_to_worst(cartridge.costs()).filter(|frames| *frames < 40) else {
            continue;
        };
        let mut console = Console::new(&cartridge, seed);
        let updates = (0..frames).map(|_| console.frame(Joystick::default()).update_cycles);
        let bound = cartridge.costs().sounds[0].worst_frame;
        let excess = excess(bound, updates.max().unwrap());
        assert!((0.0..=0.05).contains(&excess), "{excess:.3}, seed {seed}");
        tried += 1;
    }
    assert!(tried >= 8);
}
