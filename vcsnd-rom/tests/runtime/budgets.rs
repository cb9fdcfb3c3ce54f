//! Budgets for time and RAM, and the choice of back end.

use crate::{only_error, program};
use vcsnd_core::{Backend, Cycles, Optimize, Settings};
use vcsnd_rom::{Cartridge, Costs, Driver};
use vcsnd_testkit::{Game, compile, settings};

const LOOP: &str =
    "MOVI AUDV, 8  DONE  MOVI R0, TIMES  again: ADDI R1, 3  MOVR AUDF, R1  ADDR R1, step  DECT R0  GO again  DONE";

fn looping(times: u8, more: &str) -> String {
    format!("input step in 0..=3 = 1  script busy {{ {more} {} }}", LOOP.replace("TIMES", &times.to_string()))
}

fn costs(source: &str, settings: &Settings) -> Costs {
    Driver::build(&compile(source, settings)).unwrap().costs().clone()
}

#[test]
fn a_budget_holds_to_the_cycle() {
    for backend in Backend::ALL {
        let mut settings = settings(*backend, Optimize::Speed);
        let source = looping(5, "");
        let for_driver: fn(&_) -> _ = |program| Driver::build(program).map(|driver| driver.costs().worst_frame);
        let for_cartridge: fn(&_) -> _ =
            |program| Cartridge::build(program).map(|cartridge| cartridge.costs().worst_frame);
        for worst in [for_driver, for_cartridge] {
            settings.budget = Some(Cycles(100_000));
            let least = worst(&compile(&source, &settings)).unwrap();
            settings.budget = Some(least);
            assert_eq!(worst(&compile(&source, &settings)), Ok(least));
            settings.budget = Some(least - Cycles(1));
            let error = only_error(worst(&compile(&source, &settings)));
            assert!(error.message.starts_with(&format!("the worst frame takes {least} cycles")), "{error:?}");
        }
    }
}

#[test]
fn a_missed_budget_lists_the_worst_frame_and_its_rows_add_up() {
    let source = format!("backend bytecode {}", looping(5, "budget 2 scanlines"));
    let error = only_error(vcsnd_rom::check(&program(&source)));
    let rows: Vec<(u32, &str)> = error.notes[0]
        .lines()
        .skip(1)
        .map(|row| row.trim().split_once("  ").unwrap())
        .map(|(cycles, what)| (cycles.parse().unwrap(), what))
        .collect();
    let listed: Vec<&str> = rows.iter().map(|(_, what)| *what).collect();
    assert_eq!(listed[..2], ["MOVI REG0, 5", "ADDI REG1, 3  (5 times)"]);
    let sum: u32 = rows.iter().map(|(cycles, _)| cycles).sum();
    assert!(error.message.starts_with(&format!("the worst frame of `busy` takes {sum} cycles")), "{error:?}");
    assert!(error.message.ends_with("but its budget is 152"));
}

#[test]
fn a_ram_budget_holds_to_the_byte() {
    let ram = costs(&looping(2, "budget 100 bytes"), &settings(Backend::Bytecode, Optimize::Size)).ram;
    let neighbour =
        "script other { MOVI R5, 1 ADDR R4, R5 ADDR R3, R4 DONE MOVR AUDV, R3 MOVR AUDF, R4 MOVR AUDC, R5 DONE }";
    for (budget, fits) in [(ram, true), (ram - 1, false)] {
        let budget = format!("budget {budget} bytes");
        for source in [looping(2, &budget), looping(2, "") + &budget, looping(2, &budget) + neighbour] {
            assert_eq!(Driver::build(&program(&format!("backend bytecode {source}"))).is_ok(), fits, "{source}");
        }
    }
}

#[test]
fn a_frame_that_does_not_fit_the_blanking_time_is_refused() {
    let program = program(&looping(255, ""));
    assert!(only_error(Cartridge::build(&program)).message.contains("blanking time"));
    assert!(Driver::build(&program).is_ok());
}

#[test]
fn the_longest_frame_that_a_cartridge_accepts_keeps_the_picture_still() {
    let source = |times| format!("backend bytecode {}", looping(times, ""));
    let most = (1..).take_while(|times| Cartridge::build(&program(&source(*times))).is_ok()).last().unwrap();
    let cartridge = Cartridge::build(&program(&source(most))).unwrap();
    let mut console = vcsnd_testkit::Console::new(&cartridge, 0);
    let everything = vcsnd_testkit::Joystick { up: true, down: true, left: true, right: true, fire: true };
    let frames = [everything, Default::default(), Default::default()].map(|joystick| console.frame(joystick));
    assert_eq!(frames.map(|frame| frame.lines), [262; 3]);
    assert!(frames[1].update_cycles > Cycles(3800));
}

#[test]
fn with_no_back_end_the_smaller_or_the_faster_is_chosen() {
    for (_, mut rng) in vcsnd_seeds::seeds(10) {
        let source = vcsnd_testkit::random::scripts(&mut rng);
        for optimize in &[Optimize::Size, Optimize::Speed] {
            let measure = |settings: &Settings| {
                let costs = costs(&source, settings);
                if *optimize == Optimize::Size { costs.banks[0].used } else { costs.worst_frame.0 as usize }
            };
            let mut open = Settings::default();
            open.optimize = Some(*optimize);
            let each = Backend::ALL.iter().map(|backend| measure(&settings(*backend, *optimize)));
            assert_eq!(Some(measure(&open)), each.min(), "{source}");
        }
    }
}

#[test]
fn a_profile_bounds_each_frame_and_peaks_at_the_sounds_worst() {
    let program = program(&looping(3, ""));
    let driver = Driver::build(&program).unwrap();
    let sound = program.sound("busy").unwrap();
    let profile = driver.profile(sound, 5);
    let mut game = Game::new(&driver, 0);
    game.play(sound, vcsnd_core::Channel::Zero);
    for bound in &profile {
        game.update();
        assert!(game.cycles <= *bound);
    }
    let worst = driver.costs().sounds[0].worst_frame;
    assert!((worst - Cycles(8)..=worst).contains(&profile[1]), "{profile:?} against {worst}");
}

#[test]
fn a_frame_that_takes_seconds_has_a_profile_too() {
    let program = program("backend bytecode  MOVI AUDV, 1  a: DECT R0  GO a  MOVR AUDF, R1  DECT R1  GO a  DONE");
    let driver = Driver::build(&program).unwrap();
    let worst = driver.costs().sounds[0].worst_frame;
    assert!(worst > Cycles(1_000_000));
    assert_eq!(driver.profile(program.sounds().next().unwrap().0, 1), [worst]);
}
