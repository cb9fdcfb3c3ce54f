//! The files of each export. `tests/acceptance/assemblers.py` gives them to the real assemblers.

use crate::{only_error, program};
use vcsnd_core::Diagnostics;
use vcsnd_rom::{Addresses, Driver, ExportFile, Format};

const AT: Addresses = Addresses { rom: 0xF400, ram: 0x90, temp: None };
const TEXT_FORMATS: [Format; 4] = [Format::Dasm, Format::Tass64, Format::Ca65, Format::BatariBasic];
const BEEP: &str = "script beep { MOVI AUDV, 1  DONE }";
const BANKED: &str = "bank 0 { script low { MOVI AUDV, 1 DONE } } bank 1 { script high { MOVI AUDV, 2 DONE } }";

fn export(source: &str, format: Format) -> Result<Vec<(String, String)>, Diagnostics> {
    let files = Driver::build(&program(source)).unwrap().export(format)?.into_iter();
    Ok(files.map(|file| (file.name, String::from_utf8_lossy(&file.bytes).into_owned())).collect())
}

/// What a dasm file defines once and for all.
fn symbols(text: &str) -> Vec<&str> {
    text.lines()
        .filter(|line| !line.starts_with([' ', ';']) && !line.contains(" set "))
        .filter_map(|line| line.split_whitespace().next())
        .collect()
}

#[test]
fn files_have_their_promised_names() {
    let names = |source, format| {
        export(source, format).unwrap().into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names(BEEP, Format::Dasm), "vcsnd_vars.asm vcsnd_code.asm");
    assert_eq!(names(BANKED, Format::Dasm), "vcsnd_vars.asm vcsnd_code_0.asm vcsnd_code_1.asm");
    assert_eq!(names(BEEP, Format::Ca65), "vcsnd.s vcsnd.inc vcsnd.h vcsnd_cc65.s");
    assert_eq!(names(BEEP, Format::BatariBasic), "vcsnd.asm vcsnd_gosub.asm");
    assert_eq!(names(BANKED, Format::Tass64), "vcsnd_vars.s vcsnd_code_0.s vcsnd_code_1.s");
    assert_eq!(names(BANKED, Format::Bin(AT)), "vcsnd_0.bin vcsnd_1.bin vcsnd.inc");
}

#[test]
fn public_symbols_have_their_promised_names() {
    let source = format!(
        "calls play_any, stop, stop_song, stop_all, pause, is_playing  input pitch in 0..=9 = 0  publish beat {BEEP}"
    );
    let text: String = export(&source, Format::Dasm).unwrap().into_iter().map(|(_, text)| text).collect();
    let mut public: Vec<&str> = symbols(&text)
        .into_iter()
        .filter(|symbol| !symbol.starts_with("vcsnd__") && !symbol.starts_with("vcsnd_cycles_"))
        .collect();
    public.sort();
    assert_eq!(
        public.join(" "),
        "SOUND_BEEP VCSND_TEMP_SIZE VCSND_WORST_CYCLES vcsnd_in_pitch vcsnd_init vcsnd_is_playing vcsnd_out_beat vcsnd_pause \
         vcsnd_play vcsnd_play_any vcsnd_resume vcsnd_set_pitch vcsnd_stop vcsnd_stop_all vcsnd_stop_song vcsnd_update"
    );
}

#[test]
fn banks_define_no_symbol_twice() {
    let text: String = export(BANKED, Format::Dasm).unwrap().into_iter().map(|(_, text)| text).collect();
    let all = symbols(&text);
    assert_eq!(all.iter().collect::<std::collections::HashSet<_>>().len(), all.len());
    for wanted in ["vcsnd_update_0", "vcsnd_play_1", "vcsnd_init_1", "VCSND_WORST_CYCLES_1", "vcsnd_bank_of_high"] {
        assert!(all.contains(&wanted), "{wanted}");
    }
}

#[test]
fn no_two_names_of_a_random_driver_become_one_symbol() {
    for (_, mut rng) in vcsnd_seeds::seeds(6) {
        let program = program(&vcsnd_testkit::random::steered_game(&mut rng));
        for driver in Driver::every_layout(&program) {
            let files = driver.export(Format::Dasm).unwrap();
            let text: String = files.iter().map(|file| String::from_utf8_lossy(&file.bytes)).collect();
            let mut all = symbols(&text);
            all.sort();
            assert_eq!(all.windows(2).find(|pair| pair[0] == pair[1]), None);
        }
    }
}

#[test]
fn names_that_differ_only_in_case_are_refused() {
    for format in TEXT_FORMATS {
        let error = only_error(export(&format!("{BEEP} script Beep {{ MOVI AUDV, 2 DONE }}"), format));
        assert_eq!(error.message, "`Beep` and `beep` differ only in case");
    }
}

#[test]
fn a_title_stays_in_its_comment() {
    let source = r#"script beep { title "\"a\n INJECTED */ INJECTED\r INJECTED"  author "/*\\"  MOVI AUDV, 1  DONE }"#;
    for (name, text) in TEXT_FORMATS.into_iter().flat_map(|format| export(source, format).unwrap()) {
        let lines: Vec<&str> = text.split(['\n', '\r']).filter(|line| line.contains("INJECTED")).collect();
        assert!(lines.iter().all(|line| line.starts_with([';', ' ']) && !line.contains("*/")), "{name}");
        assert_eq!(lines.is_empty(), name == "vcsnd_cc65.s");
        assert!(lines.iter().all(|line| line.starts_with(if name == "vcsnd.h" { " * " } else { "; " })), "{name}");
    }
}

#[test]
fn addresses_must_leave_room() {
    let source = concat!("backend bytecode\n", include_str!("songs.vcsnd"));
    let refusal = |addresses| only_error(export(source, Format::Bin(addresses))).message;
    assert!(refusal(Addresses { rom: 0x0800, ..AT }).contains("not in the cartridge"));
    assert!(refusal(Addresses { rom: 0xFFF0, ..AT }).contains("there is room for 12"));
    assert!(refusal(Addresses { ram: 0x7F, ..AT }).contains("outside the RAM"));
    assert!(refusal(Addresses { ram: 0xFF, ..AT }).contains("outside the RAM"));
    assert!(refusal(Addresses { temp: Some(0x91), ..AT }).contains("overlap"));
}

#[test]
fn batari_basic_has_only_26_letters_or_48_superchip_variables() {
    let outputs: String = (0..24).map(|number| format!("publish p{number} ")).collect();
    assert!(
        only_error(export(&format!("{outputs} {BEEP}"), Format::BatariBasic)).message.contains("26 letter variables")
    );
}

#[test]
fn a_prefix_replaces_ours_in_every_file_and_symbol() {
    for source in [BEEP, BANKED] {
        let program = program(&format!("calls stop, is_playing  input pitch in 0..=9 = 0  publish beat {source}"));
        let driver = Driver::build(&program).unwrap();
        for format in TEXT_FORMATS.into_iter().chain([Format::Bin(AT)]) {
            for file in driver.export_with_prefix(format, &"title".parse().unwrap()).unwrap() {
                assert!(file.name.starts_with("title"), "{}", file.name);
                let text = String::from_utf8_lossy(&file.bytes).replace(ExportFile::SIGNATURE, "");
                let code =
                    text.lines().map(|line| line.split(';').next().unwrap_or_default().replace("TITLE_SOUND_", ""));
                let missed = code.filter(|line| line.to_lowercase().contains("vcsnd") || line.contains("SOUND_"));
                assert_eq!(missed.collect::<Vec<_>>(), [""; 0], "{}", file.name);
            }
        }
    }
}

#[test]
fn variables_on_the_return_address_are_warned_of() {
    let warnings = |source: &str, gap: usize| {
        let program = program(source);
        let driver = Driver::build(&program).unwrap();
        let ram = (0x100 - driver.costs().ram - driver.costs().stack - gap) as u8;
        driver.address_warnings(Addresses { ram, temp: Some(0x80), ..AT }).iter().count()
    };
    assert_eq!([warnings(BEEP, 2), warnings(BEEP, 1), warnings(&format!("allow address {BEEP}"), 0)], [0, 1, 0]);
}

#[test]
fn names_that_cc65_cannot_tell_apart_are_refused() {
    let name = "i".repeat(127);
    let source = format!("input {name}a in 0..=1  input {name}b in 0..=1 {BEEP}");
    assert!(only_error(export(&source, Format::Ca65)).message.ends_with("would be one name in C"));
    assert!(export(&source, Format::Dasm).is_ok());
}
