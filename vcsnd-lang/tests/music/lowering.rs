//! What the back ends rely on.

use crate::random::{self, VOICES};
use crate::{expression, frames, song, try_compile};
use fastrand::Rng;
use pretty_assertions::assert_eq;
use vcsnd_core::ir::{Event, Rate, Song};
use vcsnd_core::{Channel, Model, Tv};
use vcsnd_lang::music::listing;
use vcsnd_seeds::seeds;

/// A looping song, and the same with its loop written out for at least 500 frames.
///
/// Its tempo changes only among tempos in frames. Other changes are rounded to frames, which a loop and its written-out
/// form may do differently, and `time` holds both to the exact times.
fn looped_and_written_out(rng: &mut Rng) -> [String; 2] {
    let changes_tempo = rng.u8(..3) == 0;
    let tempo = if changes_tempo { random::tempo_in_frames(rng) } else { random::tempo(rng) };
    let intro = rng.u32(0..6);
    let [intro_0, intro_1] = [0, 1].map(|_| format!("plain C5 {}", random::items(rng, intro)));
    let [mut loop_0, loop_1] = [0, 1].map(|_| {
        let rows = rng.u32(1..100) % rng.choice([5, 12, 100]).unwrap() + 1;
        random::items(rng, rows)
    });
    if changes_tempo {
        let (first, second) = (random::tempo_in_frames(rng), random::tempo_in_frames(rng));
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
    for (seed, mut rng) in seeds(300) {
        let [looped, written_out] = looped_and_written_out(&mut rng);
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
    song.envelopes.iter_mut().for_each(|envelope| (envelope.name, envelope.origin) = (String::new(), None));
    song
}

/// Tracks are checked against every rule of the lowered form as they are read, so this holds notation to them too.
#[test]
fn a_listing_compiles_to_the_same_song_on_any_tv() {
    for (seed, mut rng) in seeds(400) {
        let text = match seed % 2 {
            0 => looped_and_written_out(&mut rng)[usize::from(seed % 10 == 0)].clone(),
            _ => expression::song(&mut rng, "s", None),
        };
        let lowered = song(&text, Tv::ALL[seed as usize % 3]);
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

#[test]
fn an_effect_plays_the_frames_of_the_same_song() {
    for (seed, mut rng) in seeds(150) {
        let text = expression::effect(&mut rng, "e", Some(Channel::BOTH[seed as usize % 2]));
        let as_song = song(&text.replace("effect e", "song e"), Tv::Ntsc);
        // An effect that loops keeps time without the clock.
        if as_song.loops() && as_song.needs_clock() {
            continue;
        }
        let program = try_compile(&text, Tv::Ntsc).unwrap();
        let mut model = Model::new(&program);
        model.play(program.sound("e").unwrap(), Channel::One);
        for (frame, wanted) in frames(&as_song).take(400).enumerate() {
            assert_eq!(model.update()[1].audible(), wanted[seed as usize % 2], "frame {frame} of {text}");
            assert!(!model.is_idle());
        }
        model.update();
        assert_eq!(model.is_idle(), frames(&as_song).nth(400).is_none(), "{text}");
    }
}

#[test]
fn an_effect_is_the_script_that_one_would_write() {
    let instructions = |text: &str| {
        let program = try_compile(text, Tv::Ntsc).unwrap();
        program.module().code.iter().map(|op| op.instr.clone()).collect::<Vec<_>>()
    };
    assert_eq!(
        instructions("effect e { tempo 1 frame  channel 0 { wave 4  mf B5:3 . B5 E6:5 } }"),
        instructions(
            "MOVI AUDC, 4  MOVI AUDF, 15  MOVI AUDV, 10  WAIT 3  MOVI AUDV, 0  DONE
             MOVI AUDV, 10  DONE  MOVI AUDF, 11  WAIT 5"
        )
    );
}

#[test]
fn equal_envelopes_are_stored_once() {
    let text = "song s { instrument a { wave 4  volume 15 [9] }  instrument b { wave 4  volume 5 [3] }
        channel 0 { a volume 5 C5 E5  b ff G5  a p G5  mf C5 } }";
    let levels: Vec<u8> =
        song(text, Tv::Ntsc).envelopes.iter().map(|envelope| envelope.origin.unwrap().level).collect();
    assert_eq!(levels, [15, 10]);
}

#[test]
fn a_long_envelope_plays_each_frame_of_its_lists() {
    let text = "song s { tempo 7 frames
        instrument slow { wave 4  volume 1..=15*12 [9*100 0*130 3*7] 4*125 }
        drum boom { wave 8  pitch 0..=31*8  volume 15..=1*20 }
        channel 0 { slow @5:30 ~@6:70 .:20 boom:50 } }";
    let held = (1..=15)
        .flat_map(|volume| [volume; 12])
        .chain([&[9; 100][..], &[0; 130], &[3; 7]].concat().into_iter().cycle());
    let held = held.take(700).enumerate().map(|(frame, audv)| (4, if frame < 210 { 5 } else { 6 }, audv));
    let released = (0..140).map(|frame| (4, 6, if frame < 125 { 4 } else { 0 }));
    let drum = (0..350_usize).map(|frame| (8, (frame / 8).min(31) as u8, 15_u8.saturating_sub((frame / 20) as u8)));
    let wanted = held.chain(released).chain(drum).map(|heard| if heard.2 == 0 { (0, 0, 0) } else { heard });
    let heard: Vec<_> = frames(&song(text, Tv::Ntsc)).map(|[first, _]| (first.audc, first.audf, first.audv)).collect();
    assert_eq!(heard, wanted.collect::<Vec<_>>());
}

#[test]
fn spellings_that_mean_the_same() {
    let trace = |notes: &str| {
        let text = format!("song s {{ instrument bass {{ wave 1  volume 3 }}  channel 0 {{ {notes} }} }}");
        let program = crate::try_compile(&text, vcsnd_core::Tv::Ntsc).unwrap();
        let mut model = vcsnd_core::Model::new(&program);
        model.play(program.sound("s").unwrap(), vcsnd_core::Channel::Zero);
        let warnings: Vec<_> = program.warnings().iter().filter_map(|warning| warning.lint_name()).collect();
        ((0..200).map(|_| model.update()).collect::<Vec<_>>(), warnings)
    };
    assert_eq!(trace("wave 4 C5  bass C3"), trace("[wave 4 C5]  bass C3"));
    assert_eq!(trace("bass  pickup 1/4. C3/4. | C3/1 |"), trace("bass  pickup 3/8 C3/4. | C3/1 |"));
    assert_eq!(
        trace("sweep 1/4. { wave 4  pitch 4..=28  volume 9 }"),
        trace("sweep 3/8 { wave 4  pitch 4..=28  volume 9 }")
    );
    assert_eq!(trace("bass  step 1/4. C3"), (trace("bass  step 1/4 . C3").0, vec!["dotted_rest"]));
}
