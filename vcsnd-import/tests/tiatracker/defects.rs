//! Where TIATracker's player goes wrong, the import plays what the composer wrote and says so.

use crate::{HOLD, PAUSE, drum, import, note, pattern, program, sequence, slide, song, trace};
use serde_json::Value;

/// `heard` is AUDF and AUDV of channel 0 in each frame.
#[track_caller]
fn assert_plays(song: &Value, heard: &[(u8, u8)], warning: &str) {
    let imported = import(song).unwrap();
    let frames = trace(&program(&imported.source, &Default::default()), heard.len());
    let got: Vec<_> = frames.iter().map(|frame| (frame[0].audf, frame[0].audv)).collect();
    assert_eq!(got, heard);
    let said: Vec<String> =
        imported.warnings.iter().map(|remark| format!("{}: {}", remark.location("song.ttt"), remark.message)).collect();
    assert!(said.iter().any(|line| line.contains(warning)), "{said:?}");
}

#[test]
fn a_pause_after_a_drum_lets_it_ring() {
    let heard = [(3, 12), (4, 6), (0, 0)];
    assert_plays(&song(&[drum(0), PAUSE, HOLD]), &heard, "patterns[0].notes[1]: this pause follows no note");
}

#[test]
fn a_second_pause_changes_nothing() {
    let heard = [(7, 9), (7, 5), (7, 2), (0, 0)];
    assert_plays(&song(&[note(0, 7), PAUSE, PAUSE, HOLD]), &heard, "notes[2]: this pause follows another");
}

#[test]
fn a_slide_after_a_drum_is_left_out() {
    assert_plays(&song(&[drum(0), slide(2)]), &[(3, 12), (4, 6)], "notes[1]: this slide follows no note");
}

#[test]
fn a_slide_stops_at_the_end_of_its_slot() {
    let heard = [(30, 9), (31, 9), (29, 9)];
    assert_plays(&song(&[note(0, 30), slide(5), slide(-2)]), &heard, "notes[1]: this slide passes AUDF");
}

#[test]
fn a_loop_of_slides_runs_to_the_end_and_stays() {
    let mut song = song(&[note(0, 5)]);
    song["patterns"].as_array_mut().unwrap().push(pattern("fall", &[slide(-2)]));
    song["channels"][0] = sequence(&[(0, -1), (2, 1)]);
    let heard = [5, 3, 1, 0, 0, 0].map(|audf| (audf, 9));
    assert_plays(&song, &heard, "patterns[2].notes[0]: this slide passes AUDF");
}

#[test]
fn a_low_note_of_the_seventh_slot_is_held() {
    let mut rows: Vec<_> = (0..7).map(|instrument| note(instrument, 24)).collect();
    rows.extend([HOLD, slide(1)]);
    let mut heard = vec![(24, 9); 8];
    heard.push((25, 9));
    assert_plays(&song(&rows), &heard, "notes[7]: TIATracker's player takes this row for a pause");
}

#[test]
fn gotos_lead_where_they_say() {
    let mut song = song(&[note(0, 0)]);
    let more = (2..5).map(|value| pattern("p", &[note(0, value)]));
    song["patterns"].as_array_mut().unwrap().extend(more);
    song["channels"][0] = sequence(&[(0, 2), (2, -1), (3, 3), (4, 1)]);
    let heard = [0, 3, 4, 2, 3, 4, 2].map(|audf| (audf, 9));
    assert_plays(&song, &heard, "channels[0].sequence[0]: TIATracker's player misses the target");
}

#[test]
fn more_instruments_than_the_player_holds_are_played() {
    let mut song = song(&[note(0, 1), note(1, 2), note(2, 3), note(3, 4)]);
    (0..4).for_each(|number| song["instruments"][number]["waveform"] = 16.into());
    assert_plays(&song, &[1, 2, 3, 4].map(|audf| (audf, 9)), "the song has 8 instruments");
}
