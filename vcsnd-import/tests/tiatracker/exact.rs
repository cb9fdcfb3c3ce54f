//! Songs that meet no defect of the player give its trace.

use crate::{HOLD, drum, import, note, pattern, player, program, random, sequence, trace};
use serde_json::json;
use vcsnd_core::{Registers, Settings, Tv};

const FRAMES: usize = 1_500;

#[test]
fn random_songs_play_as_in_tiatracker() {
    const SONGS: u64 = 600;
    let features = ["end after", "uneven_channels", "wrap", "!", "~@+", "overlay"];
    let (mut compared, mut seen) = (0, features.map(|_| 0));
    for (seed, mut rng) in vcsnd_seeds::seeds(SONGS) {
        let song = random::song(&mut rng);
        let imported = import(&song).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let source = &imported.source;
        let got = trace(&program(source, &Settings::default()), FRAMES);
        let is_harmless = |message: &str| message.contains("as in TIATracker") || message.contains("bends only");
        if imported.warnings.iter().all(|warning| is_harmless(&warning.message)) {
            let wanted = player::play(&song, FRAMES);
            if let Some(frame) = (0..FRAMES).find(|frame| got[*frame] != wanted[*frame]) {
                panic!("seed {seed}, frame {frame}: {:?}, not {:?}\n{source}", got[frame], wanted[frame]);
            }
            compared += 1;
            for (count, feature) in seen.iter_mut().zip(features) {
                *count += usize::from(source.contains(feature));
            }
        }
    }
    assert!(compared > SONGS * 2 / 3, "only {compared} songs were free of defects");
    assert!(!seen.contains(&0), "{features:?} turned up {seen:?} times");
}

#[test]
fn another_tv_standard_changes_no_note_and_keeps_the_tempo() {
    let rows: Vec<_> = (0..64).map(|value| note(0, value)).collect();
    for (tvmode, written) in [("ntsc", Tv::Ntsc), ("pal", Tv::Pal)] {
        let mut song = crate::song(&rows);
        song["instruments"][0]["waveform"] = 16.into();
        song["channels"][0] = sequence(&[(0, -1)]);
        song["tvmode"] = tvmode.into();
        (song["evenspeed"], song["oddspeed"]) = (9.into(), 8.into());
        let source = import(&song).unwrap().source;
        for &tv in Tv::ALL {
            let mut settings = Settings::default();
            settings.tv = Some(tv);
            let mut heard: Vec<Registers> = trace(&program(&source, &settings), FRAMES)
                .iter()
                .map(|frame| frame[0])
                .take_while(|registers| registers.audv > 0)
                .collect();
            let frames = 32.0 * 17.0 * tv.frame_rate() / written.frame_rate();
            assert!((heard.len() as f64 - frames).abs() <= 1.0, "{written} on {tv}: {}", heard.len());
            heard.dedup();
            let tones: Vec<_> = heard.iter().map(|registers| (registers.audc, registers.audf)).collect();
            let wanted = [4, 12].into_iter().flat_map(|audc| (0..32).map(move |audf| (audc, audf)));
            assert_eq!(tones, wanted.collect::<Vec<_>>());
        }
    }
}

/// With long drums and no opening hold, the player's silence before the first note carries the overlay mark.
#[test]
fn a_first_note_starts_early_where_the_player_starts_it_early() {
    for (frames, first_heard) in [(62, 8), (63, 5)] {
        let mut song = crate::song(&[drum(0), drum(1), drum(2)]);
        for number in 0..2 {
            song["percussion"][number] = json!({
                "envelopeLength": frames, "overlay": true,
                "volumes": vec![9; frames], "frequencies": vec![1; frames], "waveforms": vec![8; frames],
            });
        }
        (song["evenspeed"], song["oddspeed"]) = (4.into(), 4.into());
        song["patterns"][1] = pattern("late", &[HOLD, HOLD, note(0, 9)]);
        song["channels"][1] = sequence(&[(0, -1), (1, 1)]);
        song["startpattern1"] = 1.into();
        let got = trace(&program(&import(&song).unwrap().source, &Settings::default()), 60);
        assert_eq!(got.iter().position(|frame| frame[1].audv > 0), Some(first_heard));
        assert_eq!(got, player::play(&song, 60));
    }
}
