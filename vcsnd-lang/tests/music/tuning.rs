//! Pitches, and the manual's table of them.

use crate::{song, try_compile};
use vcsnd_core::Tv;
use vcsnd_core::ir::Tone;
use vcsnd_lang::music::{DEFAULT_TOLERANCE, Note, Scale, Tuning, pitch_of};

#[test]
fn tones_have_the_frequencies_of_the_hardware() {
    for (audc, audf, hertz, name) in
        [(4, 17, 872.2, "A5"), (12, 31, 163.5, "E3"), (1, 31, 65.4, "C2"), (6, 0, 1012.9, "B5"), (14, 0, 337.6, "E4")]
    {
        let heard = pitch_of(Tone { audc, audf }, Tv::Ntsc).unwrap();
        assert!((heard.hertz - hertz).abs() < 0.05, "{heard:?}");
        assert_eq!(heard.note.to_string(), name);
    }
    let cents = |tv| pitch_of(Tone { audc: 4, audf: 17 }, tv).unwrap().cents;
    assert!((cents(Tv::Ntsc) - cents(Tv::Pal) - 15.9).abs() < 0.05);
    assert_eq!(pitch_of(Tone { audc: 8, audf: 1 }, Tv::Ntsc), None);
}

#[test]
fn no_tone_is_nearer_than_the_one_chosen() {
    let (waves, tuning) = ([4, 12, 1, 6, 14], Tuning::new(Tv::Pal, 443.0));
    let scale = Scale::new(&waves).unwrap();
    for pitch in (0..14_000).step_by(37).map(f64::from) {
        let tones = waves.iter().flat_map(|&audc| (0..32).map(move |audf| Tone { audc, audf }));
        let errors = tones.map(|tone| (tuning.pitch(tone).unwrap() - pitch).abs());
        let (tone, cents) = scale.nearest(pitch, tuning);
        assert!((errors.fold(f64::MAX, f64::min) - cents.abs()).abs() < 1e-6);
        assert!((tuning.pitch(tone).unwrap() - pitch - cents).abs() < 1e-6);
    }
}

#[test]
fn the_consoles_get_different_dividers_where_they_need_them() {
    let text = "song s { instrument lead { wave 4  volume 9 }  channel 0 { lead D#5(-26) } }";
    let [ntsc, pal] = [Tv::Ntsc, Tv::Pal].map(|tv| crate::frames(&song(text, tv)).next().unwrap()[0].audf);
    assert_eq!((ntsc, pal), (25, 24));
}

#[test]
fn a_song_that_is_all_out_of_tune_gets_few_warnings() {
    let notes: Vec<String> = (24..100).map(|note| Note(note).to_string()).collect();
    let text = format!("song s {{ instrument i {{ wave 6  volume 9 }} channel 0 {{ i [{}]*9 }} }}", notes.join(" "));
    let program = try_compile(&text, Tv::Ntsc).unwrap();
    assert_eq!(program.warnings().iter().count(), 5);
    assert!(program.warnings().to_string().contains("more pass the tolerance"));
}

#[test]
fn the_manual_lists_the_notes_that_are_in_tune() {
    let mut table = String::new();
    for (label, waves) in [("4", [4]), ("12", [12]), ("1", [1]), ("6, 7", [6])] {
        let scale = Scale::new(&waves).unwrap();
        let [ntsc, pal] = [Tv::Ntsc, Tv::Pal].map(|tv| {
            let in_tune = (24..108).map(Note).filter_map(|note| {
                let (_, cents) = scale.nearest(note.pitch().into(), Tuning::new(tv, Tuning::CONCERT));
                let cents = cents.round() as i32;
                (cents.abs() <= DEFAULT_TOLERANCE.into()).then(|| format!("{note} ({cents:+})"))
            });
            in_tune.collect::<Vec<_>>().join(", ").replace("+0", "0")
        });
        table += &format!("| {label} | {ntsc} | {pal} |\n");
    }
    let manual = std::fs::read_to_string("../docs/music.md").unwrap();
    assert!(manual.replace('\r', "").contains(&table), "docs/music.md should hold:\n{table}");
}

#[test]
fn the_example_tune_is_in_tune_everywhere() {
    let text = std::fs::read_to_string("../examples/tune.vcsnd").unwrap();
    for &tv in Tv::ALL {
        assert_eq!(try_compile(&text, tv).unwrap().warnings().to_string(), "");
    }
}
