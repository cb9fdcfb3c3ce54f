//! The edits that diagnostics offer.

use crate::{read, sources};

/// `text` after each fix of its first diagnostic.
fn fixed(text: &str) -> Vec<String> {
    let (_, diagnostics) = read(&sources(text));
    let fixes = &diagnostics.iter().next().unwrap_or_else(|| panic!("nothing is wrong with {text}")).fixes;
    let apply = |fix: &vcsnd_core::Fix| {
        let mut text = text.to_owned();
        text.replace_range(fix.span.bytes(), &fix.replacement);
        text
    };
    fixes.iter().map(apply).collect()
}

#[test]
fn a_fix_leaves_a_source_with_nothing_wrong() {
    let cases = [
        ("MOVI AUDV, 16", "MOVI AUDV, 15"),
        ("MOVI R0, 010", "MOVI R0, 10"),
        ("MOVI AUDV0, 1", "MOVI AUDV, 1"),
        ("MOVI AUDV 1", "MOVI AUDV, 1"),
        ("MOVI AUDV, 1,", "MOVI AUDV, 1"),
        ("movi AUDV, R0", "MOVR AUDV, R0"),
        ("ADDR R0, 1", "ADDI R0, 1"),
        ("WAIT R0", "DURD R0"),
        ("MVOI AUDV, 1", "MOVI AUDV, 1"),
        ("top: DONE JMP top", "top: DONE GO top"),
        ("again: DONE GO agian", "again: DONE GO again"),
        ("again\nDONE GO again", "again:\nDONE GO again"),
        ("routine r { DONE } GO r", "routine r { DONE } CALL r"),
        ("LOUD = 8\nMOVI AUDV, LOUD", "const LOUD = 8\nMOVI AUDV, LOUD"),
        ("LOUD equ 8\nMOVI AUDV, LOUD", "const LOUD = 8\nMOVI AUDV, LOUD"),
        ("ADDI R0, \u{2212}1", "ADDI R0, -1"),
        ("# loud\nDONE", "// loud\nDONE"),
        ("title \"zap\r\nDONE", "title \"zap\"\r\nDONE"),
        ("backend nativ DONE", "backend native DONE"),
        ("input speed in 0..3 DONE", "input speed in 0..=3 DONE"),
        ("table t { 1 2 } DONE", "table t { 1, 2 } DONE"),
        ("MOVI\u{200B}AUDV, 1", "MOVI AUDV, 1"),
        ("song s { tempo=90 bpm channel 0 { . } }", "song s { tempo 90 bpm channel 0 { . } }"),
        ("song s { channel 0 { wave 4 C5,E5 } }", "song s { channel 0 { wave 4 C5 E5 } }"),
        ("song s { channel 0 { wave 12 C } }", "song s { channel 0 { wave 12 C4 } }"),
        ("song s { channel 0 { wave 4 H5 } }", "song s { channel 0 { wave 4 B5 } }"),
        ("song s { channel 0 { wave 4 C5 r } }", "song s { channel 0 { wave 4 C5 . } }"),
        ("song s { channel 0 { wave 4 [C5 } }", "song s { channel 0 { wave 4 [C5] } }"),
        ("script a { DONE", "script a { DONE }"),
        ("script a { DONE; }", "script a { DONE }"),
        ("script a { DONE }}", "script a { DONE }"),
    ];
    for (faulty, right) in cases {
        assert_eq!(fixed(faulty), [right], "{faulty}");
        assert!(read(&sources(right)).1.is_empty(), "{right}");
    }
}

#[test]
fn a_word_that_may_be_a_label_or_a_slip_has_both_fixes() {
    assert_eq!(fixed("DOME\nSTOP"), ["DONE\nSTOP", "DOME:\nSTOP"]);
}

#[test]
fn no_fix_spoils_what_is_right() {
    for text in ["MOVI R0, 1 << 64", "backend\ntable t { 1 } DONE", "tv\nDONE"] {
        assert_eq!(fixed(text), [""; 0], "{text}");
    }
}
