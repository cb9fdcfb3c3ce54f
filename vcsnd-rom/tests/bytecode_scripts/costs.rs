//! A program pays only for what it uses.

use crate::{build, compile, size_of};
use vcsnd_lang::stored;
use vcsnd_rom::Format;

fn ram(text: &str) -> usize {
    build(&compile(text)).costs().ram
}

#[test]
fn a_channel_has_a_pointer_and_only_the_registers_and_counters_in_use() {
    for (text, bytes) in [
        ("MOVI AUDV, 8  DONE", 2),
        ("MOVI AUDV, 8  WAIT 256", 3),
        ("MOVI AUDV, 8  WAIT 257", 4),
        ("MOVI AUDV, 8  DURD R7", 3),
        ("MOVI AUDV, 8  DURD R7  DURD R2", 4),
        ("script a { DURD R7 }  script b { DURD R2 }", 3),
        ("MOVI AUDV, 8  ZERT R0  FLGT  DONE", 3),
    ] {
        assert_eq!(ram(text), 2 * bytes, "{text}");
    }
}

#[test]
fn the_stack_is_as_deep_as_the_deepest_call() {
    let routines = "routine one(a) { DURD a }  routine two(a, b) { DURD b }
                    routine nested(a) { CALL two, a, a }  routine none() { DONE }";
    for (calls, bytes) in [
        ("CALL none", 2 + 1),
        ("CALL one, 1  CALL one, 2", 2 + 1 + 1),
        ("CALL two, 1, 2", 2 + 2 + 1),
        ("CALL nested, 1", 2 + 3 + 2),
    ] {
        assert_eq!(ram(&format!("{calls} {routines}")), 2 * bytes, "{calls}");
    }
    let deep_or_wide = "script deep { CALL two, 1, 2 }  script wide { DURD R0  DURD R1  DURD R2 }";
    assert!(ram(&format!("{deep_or_wide} {routines}")) <= 2 * (2 + 3 + 1 + 1));
}

fn listing(text: &str) -> String {
    let files = build(&compile(text)).export(Format::Dasm).unwrap();
    let texts = files.into_iter().map(|file| String::from_utf8(file.bytes));
    texts.map(Result::unwrap).collect()
}

#[test]
fn without_routines_or_flgt_there_is_no_trace_of_them() {
    let plain = "script a { MOVI R0, 9  again: TRUNC AUDF, R0  DURD R1  DECT R0  GO again }";
    let traces = ["window", "return_index", "return_page", "store_flag", "; CALL", "; RET"];
    let without = listing(plain);
    let with = listing(&format!(
        "{plain} script b {{ CALL r, 1  CALL q  FLGT  DONE }}
         routine q() {{ CALL r, 2  CALL p, 1, 2 }}  routine p(a, b) {{ CALL r, 3 }}
         routine r(a) {{ DECT a  RETF  RET }}"
    ));
    for trace in traces {
        assert!(with.contains(trace), "{trace}");
        assert!(!without.contains(trace), "{trace}");
    }
    let unused = format!("{plain} routine r(a) {{ FLGT  RETF  RET }}");
    assert_eq!(listing(&unused), without);
}

#[test]
fn only_what_can_run_has_a_handler() {
    let code = |text| size_of(&build(&compile(text)), "script player");
    let simplest = code("MOVI AUDV, 8  DONE");
    assert!(simplest <= 40, "{simplest} bytes");
    assert_eq!(code("MOVI AUDV, 8  DONE  STOP  XORI R0, 1"), simplest);
    assert!(code("MOVI AUDV, 8  DONE  XORI R0, 1") > simplest);
}

#[test]
fn a_chunk_of_an_effect_takes_a_byte_for_each_change() {
    let size = |text| stored::portable(&compile(text)).unwrap().bytes.len();
    assert_eq!(size("MOVI AUDC, 4  MOVI AUDF, 9  MOVI AUDV, 8  DONE"), 3 + 1);
    assert_eq!(size("MOVI AUDF, 9  MOVI AUDV, 8  WAIT 8"), 3 + 1);
}
