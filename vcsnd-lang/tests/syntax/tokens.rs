//! A macro's tokens, as it spells them out.

use crate::{assert_refused, code, module, sources};
use pretty_assertions::assert_eq;
use vcsnd_core::Tv;
use vcsnd_lang::Sources;

fn tokens(text: &str) -> Sources {
    let mut sources = Sources::new();
    sources.add_tokens("sound", text.to_owned());
    sources
}

#[test]
fn a_semicolon_may_only_end_a_line() {
    assert_eq!(code(&tokens("MOVI AUDV, 0 ;\nDONE ;")), code(&sources("MOVI AUDV, 0 DONE")));
    for text in ["MOVI AUDV, 0 ; MOVI AUDV, 15", "DONE ; fade out , then go on\nDONE", "script a { DONE ; }"] {
        assert_refused(&tokens(text), "use `//` for a comment");
    }
}

#[test]
fn a_rust_expression_has_the_range_of_its_place_or_the_one_that_it_states() {
    let text = "MOVI AUDV, { A } MOVI AUDF, # { f ( [ 1 ; 2 ] ) } ADDI R0, { if a { 1 } else { 2 } }
        CALL r, { B in - 2 . . = TOP } routine r ( a ) { } const TOP = 3 table t { { C } , 1 }";
    let ranges: Vec<_> = module(&tokens(text)).externs.into_iter().map(|value| value.range).collect();
    assert_eq!(ranges, [-128..=255, 0..=15, 0..=31, -128..=255, -2..=3]);
}

#[test]
fn a_rust_expression_stands_for_one_whole_byte() {
    for (text, message) in [
        ("WAIT { A }", "`WAIT` takes two"),
        ("MOVI R0, { A } + 1 DONE", "move the arithmetic inside the braces"),
        ("MOVI R0, 1 + { A } DONE", "a whole one-byte operand"),
        ("const B = { A } MOVI R0, B", "a whole one-byte operand"),
        ("MOVI R0, { } DONE", "expected a Rust expression"),
        ("script a { MOVI R0, { A in 0 . . 4 } DONE }", "expected `..=`"),
        ("MOVI AUDV, { A in 0 . . = 16 }", "`AUDV` takes 0 to 15"),
        ("MOVR R0, { A }", "use `MOVI`"),
        ("MOVI AUDV, VOLUME", "a Rust const is written in braces: `{VOLUME}`"),
    ] {
        assert_refused(&tokens(text), message);
    }
}

#[test]
fn a_macro_s_own_settings_win_over_its_files() {
    let mut sources = sources("tv ntsc  size 4k  DONE");
    sources.add_tokens("sound", "tv pal  size 8k".to_owned());
    assert_eq!(module(&sources).settings.tv, Some(Tv::Pal));
}
