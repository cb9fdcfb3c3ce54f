//! What `?` in `main` prints, which is an error's `Debug`.

use pretty_assertions::assert_eq;
use vcsnd::{Cartridge, Diagnostics, Driver, Program, Settings, Sources, check_budgets, compile, store_bytecode};

fn program(text: &str) -> Result<Program, Diagnostics> {
    compile(Sources::new().add_text("zap.vcsnd", text), &Settings::default())
}

#[test]
fn an_error_in_the_source_has_its_file_line_and_excerpt() {
    let errors = program("MOVI AUDC, 4\r\n\tMOVI AUDV, 16 ; é\r\nDONE").unwrap_err();
    let printed = format!("{errors:?}");
    assert_eq!(printed, errors.to_string());
    let place: Vec<&str> = printed.lines().skip(1).take(3).collect();
    assert_eq!(place, ["--> zap.vcsnd:2:13", " | MOVI AUDV, 16 ; é", " |            ^^"]);
}

#[test]
fn so_has_an_error_of_each_later_stage() {
    let program = program("budget 5 cycles\nMOVI AUDV, 8  DONE").unwrap();
    let results = [
        Driver::build(&program).map(drop),
        Cartridge::build(&program).map(drop),
        store_bytecode(&program).map(drop),
        check_budgets(&program),
    ];
    for printed in results.map(|result| format!("{:?}", result.unwrap_err())) {
        let parts = ["--> zap.vcsnd:2:", "MOVI AUDV, 8", "--> zap.vcsnd:1:8\n | budget 5 cycles"];
        assert!(parts.iter().all(|part| printed.contains(part)), "{printed}");
    }
}
