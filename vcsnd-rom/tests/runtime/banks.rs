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
    for (preamble, sizes, bytes) in
        [("", [1000, 1000], 4096), ("size 8k", [1000, 1000], 8192), ("", [2000, 2000], 8192)]
    {
        let program = of_sizes(preamble, &sizes);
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
    for (size, last_bank) in [("4k", 0), ("8k", 1)] {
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
    let program = of_sizes("budget 2000 cycles", &[2000; 7]);
    assert!(only_error(Cartridge::build(&program)).message.contains("is full"));
    let error = only_error(Driver::build(&program));
    assert!(error.message.contains("is full") && error.help.is_some_and(|help| help.contains("up to `bank 7`")));
    assert!(Driver::survey(&program).unwrap().costs().banks.len() >= 4);
    assert_eq!(vcsnd_rom::check(&program), Ok(()));
}

#[test]
fn a_sound_that_fits_no_bank_is_named() {
    let error = only_error(Driver::survey(&of_sizes("", &[100, 5000, 100])));
    assert_eq!(error.notes[0], "it holds `s1`");
}

#[test]
fn only_an_export_has_banks_past_the_second() {
    let program = program("bank 0 { script a { MOVI AUDV, 1 DONE } } bank 5 { script b { MOVI AUDV, 2 DONE } }");
    assert_eq!(only_error(Cartridge::build(&program)).message, "a cartridge has no bank 5");
    assert_eq!(homes(Driver::build(&program).unwrap().costs()), [0, 5]);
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
