//! Sharing sounds out among banks.

use crate::{STEP, bulky, only_error, program};
use vcsnd_core::Program;
use vcsnd_rom::{Cartridge, Costs, Driver};
use vcsnd_testkit::{agrees_with_model, cartridge_agrees_with_model};

fn of_sizes(preamble: &str, sizes: &[usize]) -> Program {
    let scripts = sizes.iter().enumerate().map(|(number, size)| bulky(&format!("s{number}"), *size));
    program(&format!("{STEP} {preamble} {}", scripts.collect::<String>()))
}

fn homes(costs: &Costs) -> Vec<u8> {
    costs.sounds.iter().map(|sound| sound.bank).collect()
}

#[test]
fn a_cartridge_is_the_smallest_that_holds_everything() {
    let cases: [(&str, &[usize], usize); 6] = [
        ("", &[500], 4096),
        ("size 2k", &[500], 2048),
        ("size 8k", &[1000, 1000], 8192),
        ("", &[2000, 2000], 8192),
        ("", &[2500; 3], 16384),
        ("", &[2500; 5], 32768),
    ];
    for (preamble, sizes, bytes) in cases {
        let program = of_sizes(preamble, sizes);
        assert_eq!(Cartridge::build(&program).unwrap().bytes().len(), bytes);
        cartridge_agrees_with_model(&program, 1, 100);
    }
}

#[test]
fn a_split_is_found_where_taking_the_largest_first_fails() {
    let program = of_sizes("backend bytecode", &[1500, 1500, 1000, 1000, 1000]);
    let homes = homes(Cartridge::build(&program).unwrap().costs());
    assert!(homes[0] == homes[1] && homes[2..].iter().all(|bank| *bank != homes[0]), "{homes:?}");
    cartridge_agrees_with_model(&program, 2, 200);
    agrees_with_model(&program, 2, 200);
}

#[test]
fn pins_hold_and_take_connected_sounds_along() {
    let program = program(
        "script follower { MOVI AUDV, 2  DONE  GO pinned }
         bank 1 { script pinned { MOVI AUDV, 3  DONE }  table far { 4 } }
         bank 0 { script near { MOVI AUDV, 5  DONE } }
         script reader { LKUP AUDV, far, R0  DONE }",
    );
    assert_eq!(homes(Cartridge::build(&program).unwrap().costs()), [1, 1, 0, 1]);
    assert_eq!(homes(Driver::build(&program).unwrap().costs()), [1, 1, 0, 1]);
    cartridge_agrees_with_model(&program, 3, 200);
}

#[test]
fn a_bank_can_be_filled_to_its_last_byte_and_no_further() {
    for (size, last_bank) in [("4k", 0), ("8k", 1), ("16k", 3), ("32k", 7)] {
        let source = |tail: usize| {
            let table = |part| format!("table t{part} {{ {} }}", vec!["9"; (tail + part) / 4].join(","));
            let tables: String = (0..4).map(table).collect();
            let tail = format!(
                "script tail {{ LKUP AUDV, t0, R0 LKUP AUDF, t1, R0 LKUP AUDC, t2, R0 DONE LKUP AUDF, t3, R0 DONE {tables} }}"
            );
            program(&format!(
                "{STEP} size {size} backend bytecode bank {last_bank} {{ {} {tail} }}",
                bulky("bulk", 2780)
            ))
        };
        let free = |tail| Cartridge::build(&source(tail)).map(|cartridge| cartridge.costs().banks[last_bank].free);
        let estimate = (4..1024).rev().step_by(100).find_map(|tail| Some(tail + free(tail).ok()?)).unwrap();
        // Tables that grow into another page take 2 bytes more, for its address.
        let fullest = (4..=estimate).rev().find(|tail| free(*tail).is_ok()).unwrap();
        assert_eq!(free(fullest), Ok(0));
        let error = only_error(free(fullest + 1));
        assert_eq!(error.message, format!("bank {last_bank} is full: 1 byte too many"));
        assert_eq!(error.notes[0], "it holds `bulk`, `tail`");
        cartridge_agrees_with_model(&source(fullest), 4, 60);
    }
}

#[test]
fn a_library_that_fits_no_cartridge_can_be_surveyed() {
    let program = of_sizes("budget 2000 cycles", &[2100; 9]);
    assert!(only_error(Cartridge::build(&program)).message.contains("is full"));
    let error = only_error(Driver::build(&program));
    assert!(error.message.contains("is full") && error.help.is_some_and(|help| help.contains("up to `bank 15`")));
    assert!(Driver::survey(&program).unwrap().costs().banks.len() >= 4);
    assert_eq!(vcsnd_rom::check(&program), Ok(()));
}

#[test]
fn a_sound_that_fits_no_bank_is_named() {
    let error = only_error(Driver::survey(&of_sizes("", &[100, 5000, 100])));
    assert_eq!(error.notes[0], "it holds `s1`");
}

#[test]
fn only_an_export_has_banks_past_the_eighth() {
    let pinned = |preamble, bank| {
        program(&format!(
            "{preamble} bank 0 {{ script a {{ MOVI AUDV, 1 DONE }} }} bank {bank} {{ script b {{ MOVI AUDV, 2 DONE }} }}"
        ))
    };
    assert_eq!(homes(Cartridge::build(&pinned("", 5)).unwrap().costs()), [0, 5]);
    let error = only_error(Cartridge::build(&pinned("size 16k", 5)));
    assert_eq!(error.message, "a cartridge of 16k has no bank 5");
    assert!(error.help.unwrap().contains("size of 32k"));
    assert_eq!(only_error(Cartridge::build(&pinned("", 15))).message, "a cartridge has no bank 15");
    assert_eq!(homes(Driver::build(&pinned("", 15)).unwrap().costs()), [0, 15]);
    agrees_with_model(&pinned("", 15), 6, 60);
}

#[test]
fn the_jukebox_reaches_any_choice_of_banks() {
    let choices: [&[u8]; 6] =
        [&[0], &[2], &[1, 2, 3], &[0, 1, 2, 3], &[1, 2, 3, 4, 5, 6, 7], &[0, 1, 2, 3, 4, 5, 6, 7]];
    for (seed, banks) in (0..).zip(choices) {
        let script = |bank: &u8| format!("bank {bank} {{ script s{bank} {{ MOVI AUDV, {bank} + 1  WAIT 9 }} }}\n");
        let size = if banks.len() > 4 { "32k" } else { "16k" };
        let scripts: String = banks.iter().map(script).collect();
        cartridge_agrees_with_model(&program(&format!("size {size} {scripts}")), seed, 150);
    }
}

#[test]
fn a_sound_number_is_one_byte() {
    let many = |count| {
        program(&(0..count).map(|n| format!("script s{n} {{ MOVI AUDV, {} DONE }}", 1 + n % 15)).collect::<String>())
    };
    agrees_with_model(&many(256), 5, 300);
    cartridge_agrees_with_model(&many(256), 5, 300);
    assert_eq!(only_error(Driver::build(&many(257))).message, "a driver holds at most 256 sounds");
}
