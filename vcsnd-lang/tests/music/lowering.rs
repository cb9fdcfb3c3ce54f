//! What the back ends rely on.

use crate::random::{self, VOICES};
use crate::{frames, song};
use fastrand::Rng;
use pretty_assertions::assert_eq;
use vcsnd_core::Tv;
use vcsnd_core::ir::{Event, Rate, Song};
use vcsnd_lang::music::listing;

/// A looping song, and the same with its loop written out for at least 500 frames.
fn looped_and_written_out(rng: &mut Rng) -> [String; 2] {
    let tempo = random::tempo(rng);
    let intro = rng.u32(0..6);
    let [intro_0, intro_1] = [0, 1].map(|_| format!("plain C5 {}", random::items(rng, intro)));
    let [mut loop_0, loop_1] = [0, 1].map(|_| {
        let rows = rng.u32(1..100) % rng.choice([5, 12, 100]).unwrap() + 1;
        random::items(rng, rows)
    });
    if rng.u8(..3) == 0 {
        let (first, second) = (random::tempo(rng), random::tempo(rng));
        loop_0 = format!("{first} {loop_0} {second} {}", random::items(rng, 2));
    }
    let head = format!("{VOICES} song s {{ {tempo} channel 0 {{ {intro_0} }} channel 1 {{ {intro_1} }}");
    [
        format!("{head} loop {{ channel 0 {{ {loop_0} }} channel 1 {{ {loop_1} }} }} }}"),
        format!("{head} channel 0 {{ [{loop_0}]*501 }} channel 1 {{ [{loop_1}]*501 }} end after 501 rows }}"),
    ]
}

#[test]
fn a_loop_plays_as_if_it_were_written_out() {
    for seed in 0..300 {
        let [looped, written_out] = looped_and_written_out(&mut Rng::with_seed(seed));
        let [got, wanted] =
            [&looped, &written_out].map(|text| frames(&song(text, Tv::Ntsc)).take(500).collect::<Vec<_>>());
        assert!(got == wanted && got.len() == 500, "seed {seed}: {looped}");
    }
}

fn without_places(mut song: Song) -> Song {
    for track in &mut song.tracks {
        assert_eq!([track.spans.len(), track.cents.len()], [track.events.len(); 2]);
        (track.spans, track.cents) = (Vec::new(), Vec::new());
    }
    song.envelopes.iter_mut().for_each(|envelope| envelope.name.clear());
    song
}

/// Tracks are checked against every rule of the lowered form as they are read, so this holds notation to them too.
#[test]
fn a_listing_compiles_to_the_same_song_on_any_tv() {
    for seed in 0..300 {
        let texts = looped_and_written_out(&mut Rng::with_seed(seed));
        let lowered = song(&texts[usize::from(seed % 10 == 0)], Tv::Ntsc);
        let again = song(&format!("song s {{\n{}}}", listing(&lowered)), Tv::Pal);
        assert_eq!(without_places(again), without_places(lowered), "seed {seed}");
    }
}

#[test]
fn tracks_hold_nothing_needless() {
    let text = "song s {
        tempo 5 frames
        instrument held { wave 4  volume 9 9 [8 8] 0 0 }
        instrument same { wave 4  volume 9*2 8 }
        instrument brief { wave 6  volume 9 0 }
        instrument fades { wave 4  volume [8] 4 }
        channel 0 { . . held @1 - - . . ! same @2:60 }
        loop { channel 0 { brief @3 . . fades @4 ~@4 . . } }
    }";
    let wanted = "    envelope held { volume 9 9 [8] }
    envelope brief { volume 9 [0] }
    envelope fades { volume [8] }
    envelope fades_release { volume 4 [0] }
    track 0 {
        REST 10
        NOTE held, 4, 1, 15
        REST 15
        NOTE held, 4, 2, 255
        HOLD 45
    LOOP
        NOTE brief, 6, 3, 15
        NOTE fades, 4, 4, 10
        NOTE fades_release, 4, 4, 10
    }
    track 1 {
    LOOP
        REST 35
    }
";
    assert_eq!(listing(&song(text, Tv::Ntsc)), wanted);
}

#[test]
fn changes_of_a_tempo_in_frames_need_no_clock() {
    let text =
        format!("{VOICES} song s {{ tempo 4, 3 frames  loop {{ channel 0 {{ kick kick tempo 9 frames kick }} }} }}");
    let song = song(&text, Tv::Pal);
    assert_eq!(song.rate, Rate::EVERY_FRAME);
    assert!(song.tracks[0].events.iter().map(|event| event.ticks()).eq([4, 3, 9]));
    assert!(!song.tracks[0].events.iter().any(|event| matches!(event, Event::Tempo(_))));
}
