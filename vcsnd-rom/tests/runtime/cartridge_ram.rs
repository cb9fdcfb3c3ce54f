//! A driver whose state is in cartridge RAM. The stand-in game overwrites all of page zero between calls, and panics
//! at a read of the write port, or if a byte that was not lent comes back changed.

use crate::only_error;
use vcsnd_core::{CartridgeRam, Cycles, Optimize, Program, Settings};
use vcsnd_rom::{Addresses, Cartridge, Driver, Format};
use vcsnd_testkit::{agrees_with_model, compile, random};

const LASER: &str = "input pitch in 0..=31 = 4  script laser { MOVI AUDV, 9  MOVR AUDF, pitch  WAIT 9 }";

fn with_ports(source: &str, optimize: Optimize, write: u16, read: u16) -> Program {
    let mut settings = Settings::default();
    (settings.cartridge_ram, settings.optimize) = (Some(CartridgeRam::new(write, read)), Some(optimize));
    compile(source, &settings)
}

fn on_superchip(source: &str, optimize: Optimize) -> Program {
    with_ports(source, optimize, 0x1010, 0x1090)
}

#[test]
fn random_programs_agree_with_the_model() {
    for (seed, mut rng) in vcsnd_seeds::seeds(16) {
        let optimize = if seed % 2 == 0 { Optimize::Size } else { Optimize::Ram };
        agrees_with_model(&on_superchip(&random::program(&mut rng), optimize), seed, 120);
    }
}

#[test]
fn the_state_takes_scratch_bytes_or_with_optimize_ram_none() {
    let costs = |program: &Program| Driver::build(program).unwrap().costs().clone();
    let [copied, exchanged] = [Optimize::Size, Optimize::Ram].map(|goal| costs(&on_superchip(LASER, goal)));
    assert!(copied.scratch >= copied.ram && exchanged.scratch == 0);
    assert!(exchanged.worst_frame > copied.worst_frame);
}

#[test]
fn a_budget_counts_the_transfer() {
    let worst = |program: &Program| Driver::build(program).map(|driver| driver.costs().worst_frame);
    let Cycles(plain) = worst(&crate::program(&format!("optimize speed {LASER}"))).unwrap();
    let budgeted = |cycles| on_superchip(&format!("budget {cycles} cycles {LASER}"), Optimize::Speed);
    let Cycles(fastest) = worst(&budgeted(9999)).unwrap();
    assert!(fastest > plain + 14 && worst(&budgeted(fastest)).is_ok());
    assert!(only_error(worst(&budgeted(fastest - 1))).message.contains("the budget is"));
}

#[test]
fn ports_that_cannot_work_are_refused() {
    let refusal = |write, read, rom| {
        let program = with_ports(LASER, Optimize::Size, write, read);
        only_error(Driver::build(&program).unwrap().link(Addresses { rom, ram: 0x80, temp: None })).message
    };
    assert!(refusal(0x0080, 0x1080, 0xF400).contains("not in the cartridge"));
    assert!(refusal(0x1000, 0x1FFB, 0xF400).contains("not in the cartridge"));
    assert!(refusal(0x107F, 0xF080, 0xF400).contains("overlap"));
    assert!(refusal(0x1000, 0x1080, 0xF0F0).contains("shares a page"));
    let program = on_superchip(LASER, Optimize::Size);
    assert!(only_error(Driver::build(&program).unwrap().export(Format::BatariBasic)).help.unwrap().contains("var0"));
}

#[test]
fn a_jukebox_has_no_use_for_it() {
    let bytes = |program: &Program| Cartridge::build(program).unwrap().bytes().to_vec();
    assert_eq!(bytes(&on_superchip(LASER, Optimize::Size)), bytes(&crate::program(LASER)));
}
