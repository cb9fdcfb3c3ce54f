//! Cues, and songs whose tempo follows an input.

use crate::try_compile;
use vcsnd_core::Tv;
use vcsnd_core::ir::{Rate, Sound};
use vcsnd_seeds::seeds;

fn sound(body: &str) -> Sound {
    let text = format!(
        "input pace in 1..=9 = 4  instrument i {{ wave 4  volume 9 }}
         drum tap {{ wave 8  pitch 1  volume 9  overlay }}  song s {{ {body} }}"
    );
    try_compile(&text, Tv::Ntsc).unwrap_or_else(|errors| panic!("{errors}")).module().sounds[0].clone()
}

fn cues(body: &str) -> (Vec<(u32, u8)>, Option<std::ops::Range<u32>>) {
    let cues = sound(&format!("tempo 4 frames  {body}")).cues;
    (cues.list.iter().map(|(tick, value)| (*tick, value.get())).collect(), cues.looped)
}

#[test]
fn a_cue_comes_with_the_first_frame_of_the_next_item() {
    let notes = "i cue 1 C5 cue 2 - cue 3 . tap cue 4 C5  cue 5 grace C5 cue 6 E5:2  [C5 cue 7 C5]:1";
    assert_eq!(
        cues(&format!("channel 0 {{ {notes} }}")).0,
        [(0, 1), (4, 2), (8, 3), (13, 4), (20, 5), (22, 6), (30, 7)]
    );
}

#[test]
fn of_two_cues_in_one_frame_the_later_stays() {
    assert_eq!(cues("channel 1 { cue 1 . . } channel 0 { cue 2 . cue 3 cue 4 . }"), (vec![(0, 1), (4, 4)], None));
}

#[test]
fn the_loop_of_cues_is_as_short_as_it_can_be() {
    assert_eq!(
        cues("channel 0 { cue 9 . cue 1 .:2 } loop { channel 0 { [cue 1 .:2]*8 } }"),
        (vec![(0, 9), (4, 1)], Some(4..12))
    );
    assert_eq!(cues("loop { channel 0 { . . cue 1 } }"), (vec![(8, 1)], Some(8..16)));
    assert_eq!(cues("channel 0 { cue 1 . } loop { channel 0 { . } }"), (vec![(0, 1)], None));
    assert_eq!(cues("loop { channel 0 { cue 1 . } } end after 2 rows"), (vec![(0, 1), (4, 1)], None));
}

#[test]
fn cues_in_loops_of_any_lengths_come_at_their_rows() {
    for (_, mut rng) in seeds(200) {
        // For each channel, the cue or 0 before each row of its intro and of its loop.
        let rows =
            [0, 1].map(|_| [0..4, 1..8].map(|count| (0..rng.usize(count)).map(|_| rng.u8(..3)).collect::<Vec<_>>()));
        let blocks = |part: usize| {
            let row = |cue: &u8| if *cue > 0 { format!("cue {cue} C5 ") } else { "C5 ".to_owned() };
            [0, 1]
                .map(|channel| {
                    format!("channel {channel} {{ i {} }} ", rows[channel][part].iter().map(row).collect::<String>())
                })
                .concat()
        };
        let body = format!("tempo 1 frame  {} loop {{ {} }}", blocks(0), blocks(1));
        let sound = sound(&body);
        assert!(sound.cues.suit(sound.song().unwrap()), "{body}");
        let [first, second] = rows.each_ref().map(|[intro, looped]| intro.iter().chain(looped.iter().cycle()));
        for (tick, (first, second)) in (0..200).zip(first.zip(second)) {
            let wanted = if *second > 0 { *second } else { *first };
            assert_eq!(sound.cues.at(tick).map_or(0, |cue| cue.get()), wanted, "tick {tick} of {body}");
        }
    }
}

#[test]
fn cues_change_nothing_that_is_heard() {
    let [plain, cued] = ["", "cue 1"].map(|cue| {
        let song = sound(&format!("tempo 97 bpm  loop {{ channel 0 {{ i {cue} C5/12 {cue} -/6 {cue} . }} }}"));
        song.song().map(|song| (song.rate, song.tracks.clone().map(|track| track.events)))
    });
    assert_eq!(plain, cued);
}

#[test]
fn a_paced_song_has_a_tick_for_each_row() {
    for body in ["tempo pace frames  channel 0 { i C5:3 E5 }", "channel 0 { tempo (pace) frames  i C5:3 E5 }"] {
        let sound = sound(body);
        let song = sound.song().unwrap();
        assert!(sound.pace.is_some() && song.rate == Rate(0x3FFF));
        assert!(song.tracks[0].events.iter().map(|event| event.ticks()).eq([3, 1]));
    }
    assert_eq!(sound("const pace = 2  tempo pace frames  channel 0 { i C5 }").pace, None);
}
