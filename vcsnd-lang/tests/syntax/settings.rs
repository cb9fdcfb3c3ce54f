//! What the statements about the whole program put in the module.

use vcsnd_core::ir::{Bank, Module};
use vcsnd_core::{Channel, Diagnostics, Settings};
use vcsnd_lang::Sources;

fn module(text: &str, settings: &Settings) -> Module {
    let mut diagnostics = Diagnostics::default();
    let module = vcsnd_lang::read(Sources::new().add_text("beep", text), settings, &mut diagnostics);
    assert!(diagnostics.is_empty(), "{diagnostics}");
    module
}

#[test]
fn the_tightest_rom_budget_counts_unless_the_caller_has_one() {
    let text = "budget 900 bytes rom  budget 800 BYTES ROM  budget 9 bytes  DONE";
    let stated = module(text, &Settings::default());
    assert_eq!((stated.settings.rom_budget, stated.settings.ram_budget), (Some(800), Some(9)));
    assert_eq!(&text[stated.rom_budget_span.unwrap().bytes()], "800");

    let mut settings = Settings::default();
    settings.rom_budget = Some(1000);
    let overridden = module(text, &settings);
    assert_eq!((overridden.settings.rom_budget, overridden.rom_budget_span), (Some(1000), None));
}

#[test]
fn a_rom_budget_in_a_bank_is_that_banks_room() {
    let text = "bank 1 { budget 300 bytes rom  budget 9 bytes }  budget 900 bytes rom
        bank 0 { }  bank 2 { budget 0 bytes rom }  bank 1 { budget 400 bytes rom }  DONE";
    let module = module(text, &Settings::default());
    let room: Vec<_> = module.bank_room.iter().map(|(bank, room)| (*bank, room.value)).collect();
    assert_eq!(room, [(Bank(1), 300), (Bank(2), 0)]);
    assert_eq!((module.settings.rom_budget, module.settings.ram_budget), (Some(900), Some(9)));
}

#[test]
fn songs_and_scripts_can_each_be_given_a_channel() {
    let settings = module("song_channel 1  script_channel 0  DONE", &Settings::default()).settings;
    assert_eq!((settings.song_channel, settings.script_channel), (Some(Channel::One), Some(Channel::Zero)));
}
