//! What the imported source looks like.

use crate::{HOLD, PAUSE, drum, import, note, pattern, sequence, slide, song};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use vcsnd_lang::{Sources, compile};

fn sample() -> Value {
    let bar = [drum(0), note(0, 29), HOLD, PAUSE, note(0, 23), slide(-1), HOLD, HOLD];
    let mut song = song(&[bar, [HOLD; 8]].concat());
    song["metaName"] = json!("A \"Song\"");
    song["metaAuthor"] = json!("Anon");
    song["metaComment"] = json!("Two\nlines");
    song["pitchGuideBaseFrequency"] = json!(440);
    song["tvmode"] = json!("pal");
    (song["oddspeed"], song["evenspeed"]) = (json!(6), json!(5));
    song["instruments"][0]["name"] = json!("Soft lead");
    song["percussion"][0]["name"] = json!("Hi-hat");
    song["patterns"][1] = pattern("C5", &[drum(0), HOLD, drum(0), drum(0)]);
    song["channels"] = json!([sequence(&[(0, -1), (0, -1), (0, 1)]), sequence(&[(1, 0)])]);
    song
}

#[test]
fn it_keeps_the_names_and_the_structure() {
    let wanted = r#"// Imported from song.ttt.
//
// Two
// lines

tv pal

song song {
    title "A \"Song\""
    author "Anon"
    written_for pal
    tempo 6, 5 frames
    tuning 436 hz
    allow uneven_channels

    instrument Soft_lead {
        wave 4
        volume [9] 5 2
    }

    drum Hi_hat {
        wave 8
        volume 12 6
        pitch 3 4
    }

    pattern left { Hi_hat Soft_lead C5 - . E5 ~@-1:11 | }

    pattern pattern_C5 { Hi_hat . Hi_hat Hi_hat }

    channel 0 { left }
    channel 1 { }
    loop {
        channel 0 { left }
        channel 1 { pattern_C5 }
    }
}
"#;
    assert_eq!(import(&sample()).unwrap().source, wanted);
}

#[test]
fn notes_have_the_names_that_the_pitch_guide_gave_them() {
    let mut song = sample();
    song["pitchGuideBaseFrequency"] = json!(585.327);
    let source = import(&song).unwrap().source;
    assert!(source.contains("tuning 582 hz") && source.contains("G4 - . B4"), "{source}");
}

#[test]
fn two_imported_songs_make_one_program() {
    let mut sources = Sources::new();
    for name in ["first.ttt", "second.ttt"] {
        let imported = vcsnd_import::import(name, sample().to_string().as_bytes(), &Default::default());
        sources.add_text(name, imported.unwrap().source);
    }
    let program = compile(&sources, &Default::default()).unwrap();
    assert!(program.warnings().is_empty());
    assert!(program.sounds().map(|(_, name)| name).eq(["first", "second"]));
}

#[test]
fn a_title_that_is_not_utf_8_does_not_spoil_the_song() {
    let text = sample().to_string();
    let (before, after) = text.split_once("Anon").unwrap();
    let bytes = [before.as_bytes(), b"Andr\xE9", after.as_bytes()].concat();
    let imported = vcsnd_import::import("song.ttt", &bytes, &Default::default()).unwrap();
    assert!(imported.source.contains(r#"author "Andr\u{fffd}""#));
}

#[test]
fn a_chosen_tv_standard_wins_and_chosen_columns_are_called_useless() {
    let mut options = vcsnd_import::Options::default();
    options.tv = Some(vcsnd_core::Tv::Ntsc);
    options.columns = "audf,audc,audv".parse().ok();
    let imported = vcsnd_import::import("song.ttt", sample().to_string().as_bytes(), &options).unwrap();
    let own = import(&sample()).unwrap().source;
    assert_eq!(imported.source, own.replace("\ntv pal\n", "\ntv ntsc\n"));
    assert!(imported.warnings[0].message.contains("columns is ignored"));
}
