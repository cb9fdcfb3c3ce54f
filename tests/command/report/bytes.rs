//! Which sound the report gives each byte to.

use super::{figures, sum};
use crate::Desk;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

/// One note with a long envelope.
const SMALL: &str =
    "song small { allow out_of_tune instrument l { wave 4 volume 15..=1 15..=1 15..=1 [0] } channel 0 { l C5:16 } }\n";
/// Few written notes, but many different ones once they are transposed.
const BIG: &str =
    "song big { allow out_of_tune instrument l { wave 4 volume 9 8 } pattern p { l C5 E5 G5 D5:2 B5 A5:2 }
    channel 0 { p p+1 p+2 p+3 p+4 p+5 p+6 p+7 p+8 p+9 p+10 p+11 p+12 } }\n";

fn figures_of(source: &str, options: &str) -> Value {
    let desk = Desk::new();
    desk.write("sounds.vcsnd", source);
    figures(&desk, &format!("sounds.vcsnd {options}"))
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

fn mapped(figures: &Value, name: &str) -> u64 {
    let map = figures["banks"][0]["map"].as_array().unwrap().iter();
    map.filter(|region| region["name"] == name).map(|region| number(&region["bytes"])).sum()
}

#[test]
fn a_song_s_bytes_are_near_what_deleting_it_saves() {
    for backend in ["--backend native", "--backend bytecode"] {
        let both = figures_of(&[SMALL, BIG].concat(), backend);
        let saved =
            [BIG, SMALL].map(|rest| number(&both["rom_bytes"]) - number(&figures_of(rest, backend)["rom_bytes"]));
        let own = [0, 1].map(|sound| number(&both["sounds"][sound]["bytes"]));
        // A deletion also saves the code that chooses between two songs.
        let is_near = own.iter().zip(saved).all(|(own, saved)| (saved * 2 / 3..=saved).contains(own));
        assert!(is_near && (own[0] < own[1]) == (saved[0] < saved[1]), "{backend}: {own:?} and {saved:?}");
    }
}

#[test]
fn scripts_that_share_a_routine_have_bytes_of_their_own() {
    for options in ["", "--backend bytecode", "--optimize speed"] {
        let figures = figures_of(include_str!("../../../examples/routines.vcsnd"), options);
        let sounds = figures["sounds"].as_array().unwrap();
        assert!(sounds.iter().all(|sound| number(&sound["bytes"]) >= 5), "{options}: {sounds:#?}");
        assert_eq!(sum(&figures["sounds"], "bytes") + sum(&figures["shared"], "bytes"), mapped(&figures, "scripts"));
    }
}

#[test]
fn a_routine_is_listed_apart_and_no_script_is_called_the_player() {
    let source = "input x in 0..=31
        routine hum() { again: MOVR AUDF, x  ADDI R0, 3  MOVR AUDV, R0  DONE  GO again }
        script one { MOVI AUDC, 1  CALL hum }
        script two { MOVI AUDC, 2  CALL hum }
        script three { MOVI AUDC, 3  again: MOVR AUDV, x  DONE  GO again }";
    for options in ["--backend bytecode", "--backend native", "--backend native --optimize speed"] {
        let figures = figures_of(source, options);
        let shared = &figures["shared"][0];
        assert_eq!(shared["sounds"], json!(["one", "two"]), "{options}");
        assert_eq!([0, 2].map(|sound| &figures["sounds"][sound]["shared_bytes"] == 0), [false, true], "{options}");
        assert!(mapped(&figures, "scripts") >= sum(&figures["lines"], "bytes"), "{options}: {figures:#}");
    }
}

#[test]
fn what_only_another_input_reaches_is_the_script_s_own() {
    let source = "input mood in 0..=3
        script first { MOVR AUDV, mood  DONE }
        script second { LKUP AUDV, levels, mood  DONE  table levels { 3, 5, 7, 9 } }";
    let figures = figures_of(source, "--backend bytecode");
    let lines = figures["lines"].as_array().unwrap();
    for (sound, line) in figures["sounds"].as_array().unwrap().iter().zip(lines) {
        // Each also has its address in the driver's table.
        assert_eq!(number(&sound["bytes"]), number(&line["bytes"]) + 2);
    }
}

#[test]
fn an_effect_has_its_notes_and_its_lines() {
    let source = "allow out_of_tune  instrument bell { wave 4  volume 9 8 7 }
        effect coin { tempo 3 frames  channel 1 { bell B5 E6:4 } }
        effect fanfare { tempo 3 frames  channel 0 { bell C6 }  channel 1 { bell E6 } }";
    let figures = figures_of(source, "");
    let notes =
        |sound: &Value| sound["notes"].as_array().unwrap().iter().map(|note| note["note"].clone()).collect::<Value>();
    let sounds: Value = figures["sounds"].as_array().unwrap().iter().map(|it| json!([it["kind"], notes(it)])).collect();
    assert_eq!(sounds, json!([["effect", ["B5", "E6"]], ["effect", ["C6", "E6"]]]));
    assert_eq!(sum(&figures["lines"], "bytes"), sum(&figures["sounds"], "bytes"));
}

#[test]
fn dynamics_cost_what_removing_them_saves() {
    let song = |[soft, loud]: [&str; 2]| {
        let source = format!(
            "song tune {{ allow out_of_tune  instrument lead {{ wave 4  volume 15 12 10 9 [8] }}
                channel 0 {{ lead C5 E5 G5 {soft} C5 E5 G5 {loud} C5 E5 }} }}"
        );
        figures_of(&source, "")
    };
    let (plain, expressive) = (song(["", ""]), song(["volume 5", "volume 10"]));
    let cost = number(&expressive["rom_bytes"]) - number(&plain["rom_bytes"]);
    assert!(cost > 10);
    assert_eq!([&plain, &expressive].map(|it| &it["sounds"][0]["dynamics_bytes"]), [&Value::Null, &json!(cost)]);
}
