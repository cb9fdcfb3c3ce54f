//! Small programs that each stand for a kind of real one.

use crate::*;
use pretty_assertions::assert_eq;

fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_table_is_read_as_its_player_reads_it_and_other_tables_draw_no_message() {
    let chirp = held(&[([4, 9, 10], 2), ([4, 7, 6], 1)]);
    for (file, name, expected) in [
        ("volume-only.bas", "dwindle", held(&[14, 13, 11, 9, 7, 5, 3, 1].map(|volume| ([8, 20, volume], 2)))),
        ("movement-table.bas", "chirp", chirp.clone()),
        ("ambiguous-other-table.bas", "chirp", chirp.clone()),
        ("offset-table.bas", "chirp", chirp),
        ("pitch-and-length.bas", "air", held(&[23, 23, 19, 17, 17].map(|pitch| ([12, pitch, 7], 1)))),
        ("constants.bas", "snd_ping", held(&[([4, 9, 12], 2), ([4, 9, 8], 1)])),
        ("level-table.bas", "sfx_tick", held(&[([4, 5, 9], 1)])),
        ("first-byte-zero.bas", "beep", held(&[([4, 12, 10], 2)])),
    ] {
        let imported = imported(case(file), "");
        assert_eq!((sounds(&imported), warnings(&imported)), (vec![(name.to_owned(), expected)], vec![]), "{file}");
    }
}

#[test]
fn stated_columns_leave_other_tables_alone_too() {
    for file in ["offset-table.bas", "level-table.bas"] {
        assert_eq!(imported(case(file), "audv,audc,audf,frames"), imported(case(file), ""), "{file}");
    }
}

#[test]
fn a_tune_that_its_player_restarts_loops() {
    let turn = [[12, 20, 9, 6, 10, 5], [12, 20, 9, 6, 10, 5], [12, 15, 9, 6, 12, 5], [12, 15, 9, 6, 12, 5]];
    assert_eq!(first_frames(&imported(case("restarts.bas"), ""), 40), [turn.repeat(10)]);
}

#[test]
fn the_end_mark_is_what_the_player_tests_for() {
    let heard: Vec<_> = sounds(&imported(case("zero-ends.bas"), "")).into_iter().map(|(_, rows)| rows).collect();
    assert_eq!(heard, [held(&[([4, 20, 10], 2), ([4, 25, 6], 1)]), held(&[([8, 3, 12], 2)])]);
    let minus_one = String::from_utf8(case("constants.bas")).unwrap().replace("255", "-1");
    assert_eq!(imported(minus_one, ""), imported(case("constants.bas"), ""));
}

#[test]
fn what_is_lost_is_named() {
    for (file, expected) in [
        ("assembly-constants.bas", "`ballad` has its 255 within a row"),
        ("songdata.bas", "in:9:11: a table is left out: `stroll` is a song for 7800basic's tracker"),
        ("pitch-offset.bas", "in:1:15: `beep` is imported without the offset"),
    ] {
        let warnings = warnings(&imported(case(file), ""));
        assert!(warnings.len() == 1 && warnings[0].contains(expected), "{warnings:?}");
    }
    assert!(refusal(case("colour-table.bas"), "").starts_with("in: the program has no sound table"));
}

#[test]
fn a_trace_may_count_its_channels_from_one() {
    assert_eq!(heard(&imported(case("channels-from-one.csv"), "")), [[4, 11, 8, 6, 3, 9], [4, 10, 8, 6, 3, 9]]);
    let refusal = refusal("audc0,audf0,audv0,audc2,audf2,audv2\n1,2,3,4,5,6", "");
    assert!(refusal.starts_with("in:1:19: this column is for a channel that the TIA lacks"), "{refusal}");
}

#[test]
fn a_furnace_module_is_named() {
    let module = b"-Furnace module-\xC0\0\0\0 \0\0\0";
    for bytes in [module.to_vec(), miniz_oxide::deflate::compress_to_vec_zlib(&module.repeat(50), 6)] {
        assert!(refusal(bytes, "").starts_with("in: this is a Furnace module, a format that vcsnd does not read"));
    }
}
