//! Tempo is right on every TV standard, and the channels stay in step.

use crate::{frames, song};
use vcsnd_core::Tv;

const TICK: &str = "drum tick { wave 8  pitch 0  volume 9 }";

/// The frames in which channel 0 is heard, which must be those of channel 1, and the song's length.
fn beats(text: &str, tv: Tv) -> (Vec<usize>, usize) {
    let trace: Vec<_> = frames(&song(&format!("{TICK} {text}"), tv)).collect();
    assert!(trace.iter().all(|[first, second]| first == second), "{text}");
    ((0..trace.len()).filter(|frame| trace[*frame][0].audv > 0).collect(), trace.len())
}

fn metronome(settings: &str, beats: u32) -> String {
    format!("song s {{ {settings}  channel 0 {{ tick/4*{beats} }} channel 1 {{ [tick/8 ./8]*{beats} }} }}")
}

#[test]
fn a_minute_at_150_bpm() {
    for (tv, wanted) in [(Tv::Ntsc, 3_595), (Tv::Pal, 2_992), (Tv::Pal60, 3_563)] {
        let (heard, length) = beats(&metronome("tempo 150 bpm", 150), tv);
        assert_eq!(heard.len(), 150);
        assert!(length.abs_diff(wanted) <= 1, "{length} frames on {tv}");
    }
}

#[test]
fn every_beat_of_a_minute_is_on_time_at_any_tempo() {
    for bpm in (10..=330).step_by(7) {
        for extra in ["", "beat 2 rows", "swing 66", "swing 55 beat 8 rows"] {
            for &tv in Tv::ALL {
                let (heard, length) = beats(&metronome(&format!("tempo {bpm} bpm {extra}"), bpm), tv);
                let beat = 60.0 * tv.frame_rate() / f64::from(bpm);
                for (count, frame) in heard.iter().chain([&length]).enumerate() {
                    let late = *frame as f64 - count as f64 * beat;
                    assert!((-1.25..=0.25).contains(&late), "{bpm} bpm {extra} on {tv}: beat {count} is {late} late");
                }
            }
        }
    }
}

#[test]
fn swing_lengthens_the_first_row_of_each_pair() {
    let text = "song s { tempo 60 bpm swing 70  channel 0 { tick*4 } channel 1 { tick*4 } }";
    assert_eq!(beats(text, Tv::Ntsc), (vec![0, 20, 29, 50], 59));
}

#[test]
fn a_change_of_tempo_applies_to_both_channels() {
    let text = "song s { tempo 120 bpm  channel 0 { tick/4*60 tempo 92.5 bpm tick/4*185 } channel 1 { tick/4*245 } }";
    let (_, length) = beats(text, Tv::Ntsc);
    assert!((length as f64 - 150.0 * Tv::Ntsc.frame_rate()).abs() < 2.0, "{length}");
}

#[test]
fn frames_are_rescaled_only_from_a_stated_tv() {
    let plain = metronome("tempo 6 frames", 100);
    let length = |text: &str, tv| beats(text, tv).1;
    assert_eq!(length(&plain, Tv::Pal), 2_400);
    assert_eq!(length(&format!("tv ntsc {plain}"), Tv::Ntsc), 2_400);
    assert_eq!(length(&format!("tv ntsc {plain}"), Tv::Pal), 1_996);
    let own = metronome("tempo 6 frames  written_for pal", 100);
    assert_eq!(length(&format!("tv ntsc {own}"), Tv::Ntsc), 2_884);
}
