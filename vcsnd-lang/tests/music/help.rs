//! Messages about notation, and that their help works when it is followed.

use crate::{frames, song, try_compile};
use vcsnd_core::{Diagnostic, Settings, Tv};
use vcsnd_lang::{Sources, compile};

const MINUET: &str = include_str!("minuet.vcsnd");

fn in_song(statements: &str, notes: &str) -> String {
    format!("instrument i {{ wave 12, 4  volume 8 }}\nsong s {{\n{statements}\nchannel 0 {{ i\n{notes}\n}} }}")
}

fn messages(text: &str) -> Vec<Diagnostic> {
    let result = try_compile(text, Tv::Ntsc);
    result.as_ref().map_or_else(|errors| errors, |program| program.warnings()).iter().cloned().collect()
}

/// `text` has one message, which says `says`. Its help holds `advice`, and `followed` then has none.
#[track_caller]
fn assert_helps(text: &str, says: &str, advice: &str, followed: &str) {
    let [Diagnostic { message, help, .. }] = &messages(text)[..] else { panic!("{:?}", messages(text)) };
    assert!(message.contains(says), "{message}");
    assert!(help.as_ref().unwrap().contains(advice), "{help:?}");
    assert_eq!(messages(followed), []);
}

fn tones(text: &str) -> Vec<(u8, u8)> {
    let mut tones: Vec<_> = frames(&song(text, Tv::Ntsc)).map(|[first, _]| (first.audc, first.audf)).collect();
    tones.dedup();
    tones
}

#[test]
fn neighbours_that_become_one_tone() {
    let trill = |statements| in_song(statements, "G4 G#4 G4 G#4");
    let apart = trill("keep_apart  tolerance 82 cents");
    let advice = "`keep_apart` in the song, which makes G4 82 cents flat";
    assert_helps(&trill("tolerance 54 cents"), "G4 and G#4 become one tone", advice, &apart);
    assert_eq!(tones(&trill("tolerance 54 cents")), [(12, 12)]);
    assert_eq!(tones(&apart), [(12, 13), (12, 12), (12, 13), (12, 12)]);
}

#[test]
fn noise_in_a_list_of_waveforms() {
    let with = |fields| in_song(&format!("instrument v {{ {fields}  volume 9 }}"), "v C5");
    let followed = with("wave 4  attack @(8, 3)*2");
    assert_helps(&with("wave 8 8 4"), "no named note takes waveform 8", "`attack @(8, 3)*2`", &followed);
    assert_eq!(tones(&followed), [(8, 3), (4, 29)]);
}

#[test]
fn a_dot_after_a_note() {
    assert_helps(&in_song("", "C5."), "is a rest", "`C5/4.`", &in_song("", "C5/4. C5 . C5... C5:2."));
    assert!(frames(&song(&in_song("", "C5."), Tv::Ntsc)).eq(frames(&song(&in_song("", "C5 ."), Tv::Ntsc))));
}

#[test]
fn a_vibrato_of_more_than_a_semitone() {
    let followed = in_song("", "vibrato 1 C4 [vibrato 0 A4]");
    assert_helps(&in_song("", "vibrato 1 C4 A4"), "+151 and -139 cents", "`vibrato 0`", &followed);
    let in_instrument = in_song("instrument v from i { vibrato 1 }", "v A4");
    assert_helps(
        &in_instrument,
        "+151 and -139",
        "`allow wide_vibrato`",
        &format!("allow wide_vibrato {in_instrument}"),
    );
}

#[test]
fn a_transposed_note_is_named_as_it_is_written() {
    let says = "F4 is transposed to G4, which is 46 cents sharp";
    assert_helps(
        &in_song("transpose 2", "F4"),
        says,
        "`tolerance 46 cents`",
        &in_song("transpose 2 tolerance 46 cents", "F4"),
    );
    assert_helps(
        &in_song("transpose -1", "[F4]+3"),
        says,
        "`tuning best`",
        &in_song("transpose -1 tuning best allow best_fit", "[F4]+3"),
    );
}

#[test]
fn a_pickup() {
    let with = |pickup: &str| in_song("meter 3/4", &format!("{pickup} D5/4 | G5/4 G5/4 G5/4 |"));
    assert_helps(&with(""), "comes after 4 rows", "`pickup 1/4`", &with("pickup 1/4"));
}

#[test]
fn a_swell_of_three_seconds_plays() {
    let text = in_song("instrument swell { wave 4  volume 1..=15*12 }", "swell C5:2/1");
    let volumes: Vec<u8> = frames(&song(&text, Tv::Ntsc)).map(|[first, _]| first.audv).collect();
    assert!(volumes.is_sorted() && volumes.len() == 239);
    for volume in 1..15 {
        assert!(volumes.iter().filter(|heard| **heard == volume).count().abs_diff(12) <= 1, "{volumes:?}");
    }
}

/// Counted from the tracks, and not from the warnings.
fn notes_past_the_tolerance(text: &str) -> usize {
    let song = song(text, Tv::Ntsc);
    let notes = song.tracks.iter().flat_map(|track| track.events.iter().zip(&track.cents));
    let is_release = |event: &vcsnd_core::ir::Event| match event {
        vcsnd_core::ir::Event::Note { envelope, .. } => song.envelopes[envelope.0].origin.unwrap().is_release,
        _ => false,
    };
    notes.filter(|(event, cents)| !is_release(event) && cents.is_some_and(|cents| cents.abs() > 20)).count()
}

#[test]
fn best_is_advised_only_where_it_leaves_fewer_notes_out_of_tune() {
    let with = |statements: &str| MINUET.replace("step 1/8\n", &format!("step 1/8 {statements}\n"));
    let mut advised = 0;
    for stated in ["", "transpose best", "tuning best", "transpose best  tuning best", "transpose 5", "tuning 436 hz"] {
        let before = notes_past_the_tolerance(&with(stated));
        for help in messages(&with(stated)).iter().filter_map(|warning| warning.help.clone()) {
            let choices = ["transpose", "tuning"].map(|word| (word, help.contains(&format!("`{word} best`"))));
            if choices.iter().any(|(_, is_advised)| *is_advised) {
                let statement = |(word, is_advised): (&str, bool)| match is_advised {
                    true => format!("{word} best"),
                    false => stated.split("  ").find(|it| it.starts_with(word)).unwrap_or("").to_owned(),
                };
                let after = notes_past_the_tolerance(&with(&choices.map(statement).join("  ")));
                assert!(
                    after < before && help.contains(&format!("leaves {after} notes")),
                    "{stated}: {help}, but {after}"
                );
                advised += 1;
            }
        }
    }
    assert!(advised > 0);
    assert!(notes_past_the_tolerance(&with("transpose best")) <= 14);
    assert!(notes_past_the_tolerance(&with("transpose best  tuning best")) <= 14);
}

#[test]
fn an_instruction_in_a_song() {
    let followed = format!("{} publish beat  script flash {{ allow inaudible  MOVI beat, 1 }}", in_song("", "C5"));
    for text in [in_song("MOVI beat, 1", "C5"), in_song("", "C5 MOVI beat, 1")] {
        assert_helps(&text, "`MOVI` is an instruction of a script", "into a `script`", &followed);
    }
}

#[test]
fn a_note_in_a_script() {
    let followed = "MOVI AUDC, 4  MOVI AUDF, B5  MOVI AUDV, 9  DONE";
    assert_helps("MOVI AUDF, B5", "only on a waveform", "`MOVI AUDC, 4`", followed);
}

/// Rust's lexer refuses `C#5` before a macro runs, and advises a space.
#[test]
fn a_sharp_among_rust_tokens() {
    for text in [in_song("", "C # 5"), "MOVI AUDC, 4  MOVI AUDF, C # 5".to_owned()] {
        let mut sources = Sources::new();
        sources.add_tokens("macro", text);
        let errors = compile(&sources, &Settings::default()).unwrap_err();
        assert_eq!(errors.iter().map(|error| error.help.as_deref()).collect::<Vec<_>>(), [Some("write `Cs5`")]);
    }
}
