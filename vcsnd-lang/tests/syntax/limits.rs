//! Sources that are far larger or deeper than any real one. Anything quadratic here would never finish.

use crate::{assert_refused, code, read, sources};
use vcsnd_core::Diagnostics;
use vcsnd_lang::Sources;
use vcsnd_lang::limits::*;

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| sources(&format!("MOVI R0, {}1{}", "(".repeat(depth), ")".repeat(depth)));
    assert_eq!(code(&nested(MAX_NESTING)).len(), 2);
    assert_refused(&nested(MAX_NESTING + 1), "nested deeper than the limit of 64");
    assert_refused(&nested(200_000), "nested deeper than the limit of 64");
}

#[test]
fn no_bracket_overflows_the_stack() {
    for start in ["", "script a ", "table a ", "song a { channel 0 { ", "const A = "] {
        for bracket in ["(", "[", "{", "}", "bank 0 {", "script a {", "-(", "/*"] {
            let (_, diagnostics) = read(&sources(&format!("{start}{}", bracket.repeat(20_000))));
            assert!(diagnostics.has_errors(), "{start}{bracket}");
        }
    }
}

#[test]
fn long_expressions_and_long_chains_of_constants_are_fine() {
    const LENGTH: usize = 100_000;
    let one = code(&sources("MOVI R0, 1"));
    assert_eq!(code(&sources(&format!("MOVI R0, {}1", "-".repeat(LENGTH)))), one);
    assert_eq!(code(&sources(&format!("MOVI R0, 1{}", "+0".repeat(LENGTH)))), one);
    let chain = numbered(LENGTH, |n| format!("const C{n} = C{0} & C{0}", n + 1)) + "MOVI R0, C0\n";
    assert_eq!(code(&sources(&format!("{chain}const C{LENGTH} = 1"))), one);
    assert_refused(&sources(&format!("{chain}const C{LENGTH} = C0")), "in terms of itself");
}

#[test]
fn a_million_lines_are_refused_unless_they_are_comments() {
    assert_refused(&sources(&"DONE\n".repeat(1_000_000)), "limit of 250000 instructions");
    assert_refused(&sources(&"MOVI R0, 1\n".repeat(1_000_000)), "limit of 2000000 tokens");
    assert_eq!(code(&sources(&(";\n".repeat(1_000_000) + "DONE"))).len(), 2);
}

#[test]
fn each_count_is_limited() {
    let kinds = [
        (MAX_SOUNDS - 1, "script NAME {}", "sounds"),
        (MAX_ROUTINES, "routine NAME {}", "routines"),
        (MAX_TABLES, "table NAME { 1 }", "tables"),
        (MAX_GAME_REGISTERS, "publish NAME", "inputs and published registers"),
    ];
    for (limit, item, what) in kinds {
        let with = |count| sources(&(numbered(count, |n| item.replace("NAME", &format!("n{n}"))) + "script a {}"));
        assert!(!code(&with(limit)).is_empty());
        assert_refused(&with(limit + 1), what);
    }
    let songs = numbered(3 * MAX_SOUNDS, |n| format!("song s{n} {{}}"));
    assert_refused(&sources(&songs), "limit of 10000 sounds");
    let table = |entries| sources(&format!("DONE table t {{ {} }}", "0,".repeat(entries)));
    assert!(!code(&table(MAX_TABLE_ENTRIES)).is_empty());
    assert_refused(&table(MAX_TABLE_ENTRIES + 1), "has 257 entries");
}

#[test]
fn a_file_s_size_is_limited() {
    let blanks = " ".repeat(MAX_FILE_BYTES + 1);
    assert_refused(&sources(&blanks), "larger than the limit of 16 MiB");
    assert!(Sources::new().add_file("large", blanks.as_bytes()).is_err());
}

#[test]
fn thousands_of_unknown_names_among_thousands_of_known_ones_are_counted() {
    let text = numbered(50_000, |n| format!("label{n}: GO lable{n}"));
    let (_, diagnostics) = read(&sources(&text));
    assert_eq!(diagnostics.error_count(), 50_000);
    assert_eq!(diagnostics.iter().count(), Diagnostics::MAX_ERRORS);
}

#[test]
fn a_message_never_repeats_a_huge_token() {
    let (word, digits) = ("x".repeat(100_000), "9".repeat(100_000));
    for text in [word.clone(), format!("{word}:"), format!("GO {word}"), format!("WAIT {digits}"), format!("tv {word}")]
    {
        let (_, diagnostics) = read(&sources(&text));
        assert!((1..400).contains(&diagnostics.to_string().len()), "{diagnostics}");
    }
}
