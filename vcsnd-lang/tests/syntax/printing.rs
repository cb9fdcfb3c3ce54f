//! The instruction table, held against the parser and the printer.

use crate::{module, sources};
use pretty_assertions::assert_eq;
use vcsnd_core::ir::Pc;
use vcsnd_core::ir::mnemonic::Mnemonic;
use vcsnd_core::ir::show;

const EVERY_FORM: &str = "DONE|WAIT 65535|DURD REG7|STOP|MOVI AUDF, 31|MOVI beat, 200|MOVR REG1, pitch|ADDI REG0, -16|\
    ADDR REG0, REG1|XORI REG2, 255|XORR REG2, REG3|ANDI REG4, 3|ANDR REG4, REG5|DIV2 REG6|TRUNC AUDV, REG0|\
    LKUP AUDC, steps, pitch|ONGO REG0|GO top|GO other|DECT REG0|ZERT pitch|CMPI REG0, 1|CMPI REG0, 1, LT|\
    CMPR REG0, REG1, GE|FLGT|CALL pair, REG0, 7|RET|RETF";

#[test]
fn the_manual_s_reference_is_the_table() {
    let manual = std::fs::read_to_string("../docs/language.md").unwrap();
    let rows = manual.lines().skip_while(|line| *line != "| Instruction | Meaning |").skip(2);
    let rows: Vec<&str> = rows.take_while(|line| !line.is_empty()).collect();
    let row = |mnemonic: &Mnemonic| format!("| `{}` | {} |", mnemonic.usage(), mnemonic.meaning());
    assert_eq!(rows, Mnemonic::ALL.iter().map(row).collect::<Vec<_>>());

    for (_, name) in vcsnd_core::Lint::NAMES {
        assert!(manual.contains(&format!("| `{name}` |")), "the manual lacks the warning {name}");
    }
}

#[test]
fn every_instruction_prints_as_it_was_written() {
    let written: Vec<&str> = EVERY_FORM.split('|').collect();
    let module = module(&sources(&format!(
        "script main {{ top: {} }} script other {{ top: }} routine pair(a, b) {{}}
        table steps {{ 1 }} input pitch in 0..=1 publish beat",
        written.join(" ")
    )));
    let printed: Vec<String> = (0..written.len() as u32).map(|pc| show(&module, Pc(pc))).collect();
    assert_eq!(printed, written);
    for mnemonic in Mnemonic::ALL {
        assert!(written.iter().any(|line| line.split(' ').next() == Some(mnemonic.name())), "{mnemonic:?}");
    }
}
