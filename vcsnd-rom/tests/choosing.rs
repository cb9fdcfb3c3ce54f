//! The choice of a driver: goals, alternatives, ROM budgets and the room in each bank.

use vcsnd_core::{Cycles, Diagnostic, Optimize, Program, Settings};
use vcsnd_rom::{Cartridge, Costs, Driver};
use vcsnd_testkit::{agrees_with_model, compile, random};

const GAME: &str = "
    input pitch in 0..=31 = 8
    instrument bell { wave 4  volume 12, 9, 6, 4 }
    song tune { tempo 6 frames  channel 0 { bell B5 E6 B5:2 }  channel 1 { bell E6:4 } }
    script engine { MOVI AUDC, 3  again: MOVR AUDF, pitch  ADDI REG0, 40  TRUNC AUDV, REG0  WAIT 2  GO again }";

fn program(source: &str) -> Program {
    compile(source, &Settings::default())
}

fn costs(source: &str) -> Costs {
    Driver::build(&program(source)).unwrap_or_else(|errors| panic!("{errors}in:\n{source}")).costs().clone()
}

fn refusal(source: &str) -> Diagnostic {
    Driver::build(&program(source)).unwrap_err().iter().next().unwrap().clone()
}

/// ROM, RAM with scratch and stack, and cycles.
fn figures(costs: &Costs) -> [usize; 3] {
    [costs.rom, costs.ram + costs.scratch + costs.stack, costs.worst_frame.0 as usize]
}

/// A script of about `6 * frames` bytes, which no table of frames can play.
fn bulky(number: usize, frames: usize) -> String {
    let frame = |frame: usize| format!("ADDI REG0, {}  TRUNC AUDF, REG0  DONE\n", 3 + (frame * 7 + number) % 100);
    format!("script s{number} {{ MOVR REG0, step  MOVI AUDV, 8\n{}}}\n", (0..frames).map(frame).collect::<String>())
}

fn library(frames: &[usize]) -> String {
    let scripts: String = frames.iter().enumerate().map(|(number, frames)| bulky(number, *frames)).collect();
    format!("input step in 0..=3 = 1\n{scripts}")
}

#[test]
fn each_goal_gets_the_cheapest_of_all_layouts_by_its_own_price() {
    let prices = [("size", [1, 0, 0]), ("speed", [0, 0, 1]), ("ram", [1, 64, 0]), ("balanced", [1, 64, 1])];
    for (_, mut rng) in vcsnd_seeds::seeds(8) {
        let source = random::scripts(&mut rng);
        let program = program(&source);
        let layouts = Driver::every_layout(&program);
        for (goal, weights) in prices {
            let price =
                |costs: &Costs| figures(costs).iter().zip(weights).map(|(figure, weight)| figure * weight).sum();
            let least: Option<usize> = layouts.iter().map(|driver| price(driver.costs())).min();
            assert_eq!(Some(price(&costs(&format!("optimize {goal}\n{source}")))), least, "{goal}:\n{source}");
        }
    }
}

#[test]
fn a_budget_at_any_goals_figures_is_met_and_never_beats_size() {
    for (_, mut rng) in vcsnd_seeds::seeds(6) {
        let source = random::program(&mut rng);
        let smallest = costs(&source).rom;
        for goal in Optimize::ALL {
            let Costs { rom, ram, worst_frame, .. } = costs(&format!("optimize {goal}\n{source}"));
            let budgets = format!("budget {rom} bytes rom  budget {ram} bytes  budget {worst_frame} cycles");
            assert!((smallest..=rom).contains(&costs(&format!("{budgets}\n{source}")).rom), "{budgets}\n{source}");
        }
    }
}

#[test]
fn an_alternative_is_what_its_setting_gives_and_takes_less_of_something() {
    for goal in Optimize::ALL {
        let program = program(&format!("optimize {goal} {GAME}"));
        let for_game: fn(&Program) -> _ = |program| {
            let (driver, alternatives) = Driver::build_with_alternatives(program).unwrap();
            (figures(driver.costs()), alternatives)
        };
        let for_cartridge: fn(&Program) -> _ = |program| {
            let (cartridge, alternatives) = Cartridge::build_with_alternatives(program).unwrap();
            (figures(cartridge.costs()), alternatives)
        };
        assert_eq!(for_game(&program).0, figures(Driver::build(&program).unwrap().costs()));
        for build in [for_game, for_cartridge] {
            let (chosen, alternatives) = build(&program);
            assert!(!alternatives.is_empty());
            for alternative in alternatives {
                let (asked, _) = build(&self::program(&format!("optimize {} {GAME}", alternative.optimize)));
                let totals = alternative.totals;
                assert_eq!(asked, [totals.rom, totals.all_ram(), totals.worst_frame.0 as usize]);
                assert!(asked.iter().zip(chosen).any(|(other, own)| *other < own));
            }
        }
    }
}

#[test]
fn a_missed_budget_names_the_nearest_that_can_be_met() {
    for unit in ["cycles", "bytes", "bytes rom"] {
        let with_budget = |budget: usize| format!("budget {budget} {unit} {GAME}");
        let help = refusal(&with_budget(2)).help.unwrap();
        let named = help.strip_prefix("the nearest budget that can be met is ").unwrap();
        let (nearest, rest) = named.split_once(' ').unwrap();
        let nearest: usize = nearest.parse().unwrap();
        assert!(rest.starts_with(&format!("{unit};")), "{help}");
        costs(&with_budget(nearest));
        assert_eq!(refusal(&with_budget(nearest - 1)).help, Some(help));
    }
}

#[test]
fn a_rom_budget_holds_a_goal_back_and_bounds_the_free_bytes() {
    let [smallest, fastest] = ["size", "speed"].map(|goal| costs(&format!("optimize {goal} {GAME}")));
    let budget = fastest.rom - 1;
    let between = costs(&format!("optimize speed  budget {budget} bytes rom {GAME}"));
    assert!(between.worst_frame < smallest.worst_frame);
    assert_eq!(between.rom + between.banks[0].free, budget);
    assert!(vcsnd_rom::check(&program(&format!("budget 40 bytes rom {GAME}"))).is_err());
}

#[test]
fn unpinned_sounds_go_in_the_banks_that_state_their_room() {
    let rooms = [(2, 700), (3, 450), (5, 600)];
    let preamble = rooms.map(|(bank, room)| format!("bank {bank} {{ budget {room} bytes rom }}\n")).concat();
    let source = preamble.clone() + &library(&[40, 40, 30, 30, 25, 20, 20, 10]);
    let banks = costs(&source).banks;
    assert_eq!(banks.iter().map(|bank| (bank.number, bank.used + bank.free)).collect::<Vec<_>>(), rooms);
    agrees_with_model(&program(&source), 1, 200);

    let lone = costs(&(preamble.clone() + &library(&[10]))).banks;
    assert_eq!((lone.len(), lone[0].number), (1, 2));
    assert!(refusal(&(preamble + &library(&[60; 9]))).message.contains("is full"));
}

#[test]
fn no_more_banks_are_used_than_it_takes() {
    let used = |source: &str| costs(source).banks.iter().map(|bank| bank.number).collect::<Vec<_>>();
    let rooms = [(0, 400), (1, 800), (2, 300), (3, 800)];
    let preamble = rooms.map(|(bank, room)| format!("bank {bank} {{ budget {room} bytes rom }}\n")).concat();
    assert_eq!(used(&(preamble + &library(&[20; 8]))), [1, 3]);
    assert_eq!(used(&format!("size 16k  backend bytecode {}", library(&[250; 8]))), [0, 1, 2]);
}

#[test]
fn a_bank_keeps_to_its_room_to_the_byte() {
    let needed = costs(&library(&[20, 20])).rom;
    let in_room = |room: usize| format!("bank 0 {{ budget {room} bytes rom }} {}", library(&[20, 20]));
    assert_eq!(costs(&in_room(needed)).banks[0].free, 0);
    let error = refusal(&in_room(needed - 1));
    assert_eq!(error.message, "bank 0 is full: 1 byte too many");
    assert!(error.help.unwrap().starts_with(&format!("the nearest budget that can be met is {needed} bytes rom")));
}

#[test]
fn a_cartridge_keeps_to_the_stated_room_too() {
    let source = format!("bank 0 {{ budget 500 bytes rom }} bank 1 {{ budget 500 bytes rom }} {}", library(&[40; 3]));
    let cartridge = Cartridge::build(&program(&source)).unwrap();
    let costs = cartridge.costs();
    assert_eq!(costs.rom + costs.banks[0].free + costs.banks[1].free, 1000);
}

#[test]
fn a_frame_longer_than_the_televisions_gets_a_warning() {
    let warnings = |preamble: &str, rounds: u8| {
        let body = "outer: MOVI REG1, 100  inner: ADDR REG2, step  DECT REG1  GO inner  DECT REG0  GO outer";
        let source = format!(
            "{preamble} input step in 0..=3 = 1  script slow {{ MOVI REG0, {rounds}  {body}  MOVR AUDV, REG2  DONE }}"
        );
        let program = program(&format!("backend native {source}"));
        let driver = Driver::build(&program).unwrap();
        let names: Vec<_> = driver.warnings().iter().filter_map(Diagnostic::lint_name).collect();
        (driver.costs().worst_frame > Cycles(262 * 76), names)
    };
    assert_eq!(warnings("", 2), (false, vec![]));
    assert_eq!(warnings("", 6), (true, vec!["long_frame"]));
    assert_eq!(warnings("allow long_frame", 6), (true, vec![]));
}
