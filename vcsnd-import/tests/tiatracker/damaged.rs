//! Files that cannot be imported.

use crate::{HOLD, import, note, pattern, program, random, sequence, song};
use serde_json::{Value, json};

fn refusal(text: &str) -> String {
    let result = vcsnd_import::import("song.ttt", text.as_bytes(), &Default::default());
    result.unwrap_err().to_string()
}

#[test]
fn a_wrong_value_is_named_by_its_path() {
    for (pointer, value, message) in [
        ("/version", json!(2), "version: expected version 1, found 2"),
        ("/tvmode", json!("secam"), "tvmode: expected `pal` or `ntsc`, found the text `secam`"),
        ("/oddspeed", json!(0), "oddspeed: expected a speed from 1 to 15, found 0"),
        ("/instruments", json!([]), "instruments: expected a list of 7 instruments, found a list of 0"),
        ("/instruments/2/releaseStart", json!(0), "instruments[2].releaseStart: expected a frame from 1 to 2"),
        ("/instruments/0/volumes", json!([1]), "instruments[0].volumes: expected a list of 3 values"),
        ("/percussion/14", json!(null), "percussion[14]: expected an object, found null"),
        ("/patterns/0/notes/0/number", json!(7), "patterns[0].notes[0].number: expected an instrument from 0 to 6"),
        ("/patterns/0/notes/0/value", json!(1.5), "patterns[0].notes[0].value: expected a note from 0 to 63"),
        ("/patterns/1", json!({}), "patterns[1]: `notes` is missing"),
        ("/channels/1/sequence/0/patternindex", json!(2), "sequence[0].patternindex: expected a pattern from 0 to 1"),
        ("/channels/0/sequence/0/gototarget", json!(1), "sequence[0].gototarget: expected an entry from -1 to 0"),
    ] {
        let mut song = song(&[note(0, 5)]);
        *song.pointer_mut(pointer).unwrap() = value;
        let said = refusal(&song.to_string());
        assert!(said.starts_with("song.ttt: ") && said.contains(message), "{said}");
    }
}

#[test]
fn broken_json_is_named_by_its_line() {
    assert!(refusal("{\n \"é\": 1,,").starts_with("song.ttt:2:9: the song is not valid JSON: key must be"));
    assert!(refusal("{\n \"patterns\": [").contains("cut short"));
    assert!(refusal(&"{\"a\":".repeat(100_000)).contains("recursion limit"));
    assert!(refusal("{\"envelopeLength\": 2}").contains("one instrument or drum"));
}

#[test]
fn leftovers_in_ignored_fields_are_no_damage() {
    let mut song = song(&[note(0, 5), [0, -99, 999], [2, 99, -1], [3, 0, 1000]]);
    song["metaName"] = json!(7);
    song["patterns"][0]["evenspeed"] = json!("unused");
    assert_eq!(import(&song).unwrap().warnings, []);
}

#[test]
fn loops_that_take_too_long_to_meet_are_refused() {
    let mut song = song(&[note(0, 5); 127]);
    song["patterns"][1] = pattern("right", &[[note(0, 1), note(0, 2), HOLD]; 42].concat()[..125]);
    song["globalspeed"] = false.into();
    (song["patterns"][1]["evenspeed"], song["patterns"][1]["oddspeed"]) = (2.into(), 5.into());
    let mut entries = vec![(0, -1); 40];
    entries.push((1, 0));
    song["channels"][0] = sequence(&entries);
    assert!(refusal(&song.to_string()).contains("vcsnd cannot hold this song"));
}

#[test]
fn any_damage_gives_a_message_or_a_program() {
    let wrong = [json!(null), json!(-1), json!(0), json!(99), json!(1e30), json!("x"), json!([]), json!({})];
    let (mut refused, mut imported) = (0, 0);
    for (seed, mut rng) in vcsnd_seeds::seeds(400) {
        let rng = &mut rng;
        let mut song = random::song(rng);
        let mut value = &mut song;
        while rng.u8(..12) > 0 && (value.is_array() || value.is_object()) {
            let children: Vec<&mut Value> = match value {
                Value::Array(items) => items.iter_mut().collect(),
                other => other.as_object_mut().unwrap().values_mut().collect(),
            };
            value = rng.choice(children).unwrap();
        }
        *value = rng.choice(&wrong).unwrap().clone();
        match import(&song) {
            Ok(result) => imported += program(&result.source, &Default::default()).sounds().count(),
            Err(error) => {
                assert!(!error.to_string().contains("cannot hold"), "seed {seed}: {error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 80 && imported > 80, "{refused} refused, {imported} imported");
}
