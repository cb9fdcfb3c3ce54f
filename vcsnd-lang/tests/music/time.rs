//! Every note starts within a frame of when it is due, plus a quarter of a frame for each minute played.
//!
//! The times are worked out here from the hardware's figures, by stepping through each row in small equal parts.

use crate::{frames, song, try_compile};
use fastrand::Rng;
use vcsnd_core::Tv;
use vcsnd_core::ir::Rate;
use vcsnd_seeds::seeds;

/// Parts of a whole note. Each note value here is a whole number of them, and so is each row.
const WHOLE: u32 = 960;
/// Each a frame long, and told apart by their pitch.
const DRUMS: &str = "drum a { wave 8 pitch 0 volume 9 }  drum b { wave 8 pitch 1 volume 9 }";

fn frames_a_minute(tv: Tv) -> f64 {
    match tv {
        Tv::Ntsc => 60.0 * 3_579_545.0 / (228.0 * 262.0),
        Tv::Pal => 60.0 * 3_546_894.0 / (228.0 * 312.0),
        _ => 60.0 * 3_546_894.0 / (228.0 * 262.0),
    }
}

#[derive(Clone)]
enum Item {
    /// The note value that follows `/`.
    Note(u32),
    Bpm(u32, u32),
    Frames(Vec<u32>),
}

struct Piece {
    beat: u32,
    /// It starts with a tempo.
    intro: Vec<Item>,
    looped: Vec<Item>,
    /// The note values of channel 1's loop, if the song is all loop.
    second: Vec<u32>,
}

fn items_text(items: &[Item]) -> String {
    let word = |item: &Item| match item {
        Item::Note(value) => format!("a/{value} "),
        Item::Bpm(bpm, swing) => format!("tempo {bpm} bpm swing {swing} "),
        Item::Frames(rows) => {
            format!("tempo {} frames ", rows.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
        }
    };
    items.iter().map(word).collect()
}

impl Piece {
    fn text(&self) -> String {
        let second: String = self.second.iter().map(|value| format!("b/{value} ")).collect();
        let looped = match self.looped.is_empty() {
            true => String::new(),
            false => format!("loop {{ channel 0 {{ {} }} channel 1 {{ {second} }} }}", items_text(&self.looped)),
        };
        let (beat, intro) = (self.beat, items_text(&self.intro));
        format!("{DRUMS} song s {{ written_for ntsc  beat {beat} rows  channel 0 {{ {intro} }} {looped} }}")
    }

    /// The frame at which each part of a whole note is due, and the parts at which channel 0's notes start.
    fn due(&self, tv: Tv, minutes: f64) -> (Vec<f64>, Vec<usize>) {
        let row_parts = WHOLE / 4 / self.beat;
        let (mut times, mut starts) = (vec![0.0], Vec::new());
        // The frames of the rows that take turns, and the parts since they began to.
        let mut groove: (Vec<f64>, u32) = (Vec::new(), 0);
        let mut play = |items: &[Item], groove: &mut (Vec<f64>, u32)| {
            for item in items {
                match item {
                    Item::Bpm(bpm, swing) => {
                        let pair = 2.0 * frames_a_minute(tv) / f64::from(bpm * self.beat);
                        *groove = ([*swing, 100 - swing].map(|share| pair * f64::from(share) / 100.0).to_vec(), 0);
                    }
                    Item::Frames(rows) => {
                        let stretch = frames_a_minute(tv) / frames_a_minute(Tv::Ntsc);
                        *groove = (rows.iter().map(|row| f64::from(*row) * stretch).collect(), 0);
                    }
                    Item::Note(value) => {
                        starts.push(times.len() - 1);
                        for _ in 0..WHOLE / value {
                            let row = groove.0[(groove.1 / row_parts) as usize % groove.0.len()];
                            times.push(times[times.len() - 1] + row / f64::from(row_parts));
                            groove.1 += 1;
                        }
                    }
                }
            }
            times[times.len() - 1]
        };
        play(&self.intro, &mut groove);
        let first_turn = groove.clone();
        let changes_tempo = self.looped.iter().any(|item| !matches!(item, Item::Note(_)));
        while !self.looped.is_empty() && play(&self.looped, &mut groove) < minutes * frames_a_minute(tv) {
            if changes_tempo {
                groove = first_turn.clone();
            }
        }
        (times, starts)
    }

    fn assert_on_time(&self, tv: Tv, minutes: f64) {
        let (text, (times, starts)) = (self.text(), self.due(tv, minutes));
        let second =
            self.second.iter().cycle().scan(0, |at, value| Some(std::mem::replace(at, *at + (WHOLE / value) as usize)));
        let starts = [starts, second.take_while(|at| *at + 1 < times.len()).collect()];
        let end = times[times.len() - 1];
        let trace: Vec<_> = frames(&song(&text, tv)).take(end as usize + 10).collect();
        let assert_near = |frame: usize, due: f64| {
            let allowed = 1.0 + 0.25 * due / frames_a_minute(tv) + 1e-4;
            assert!((frame as f64 - due).abs() <= allowed, "frame {frame} is due at {due} on {tv}: {text}");
        };
        for (channel, starts) in starts.iter().enumerate() {
            let heard: Vec<usize> = (0..trace.len()).filter(|frame| trace[*frame][channel].audv > 0).collect();
            assert!(heard.len() >= starts.len(), "a note is missing on {tv}: {text}");
            heard.iter().zip(starts).for_each(|(frame, start)| assert_near(*frame, times[*start]));
        }
        if self.looped.is_empty() {
            assert_near(trace.len(), end);
        }
    }
}

fn tempo(rng: &mut Rng, beat: u32) -> Item {
    match rng.u8(..4) {
        0 if beat <= 4 => Item::Frames((0..rng.usize(1..4)).map(|_| rng.u32(4..12)).collect()),
        1 => Item::Bpm(rng.u32(40..180), rng.u32(34..=66)),
        _ => Item::Bpm(rng.u32(30..240), 50),
    }
}

fn items(rng: &mut Rng, values: &[u32], beat: u32, odds_of_tempo: u32) -> Vec<Item> {
    let mut items = Vec::new();
    for _ in 0..rng.usize(1..20) {
        items.extend((rng.u32(..odds_of_tempo) == 0).then(|| tempo(rng, beat)));
        items.push(Item::Note(*rng.choice(values).unwrap()));
    }
    items
}

#[test]
fn every_note_is_on_time_through_any_tempos_and_loops() {
    let value_sets: [&[u32]; 4] = [&[2, 4, 8], &[4, 8, 16], &[4, 6, 12], &[3, 4, 8, 12, 16, 20, 32]];
    for (seed, mut rng) in seeds(240) {
        let (values, beat) = (rng.choice(value_sets).unwrap(), rng.choice([2, 4, 4, 12, 48]).unwrap());
        let odds = rng.choice([2, 6, u32::MAX]).unwrap();
        let mut piece = Piece { beat, intro: vec![tempo(&mut rng, beat)], looped: Vec::new(), second: Vec::new() };
        if seed % 4 != 1 {
            piece.intro.extend(items(&mut rng, values, beat, odds));
        } else {
            piece.second = (0..rng.usize(1..4)).map(|_| rng.choice([2, 4, 8]).unwrap()).collect();
        }
        if seed % 4 != 0 {
            piece.looped = items(&mut rng, values, beat, odds);
        }
        // Steady swing on whole rows is rounded to the clock's ticks, and `tempo` tests that.
        let mut tempos = piece.intro.iter().chain(&piece.looped).filter(|item| !matches!(item, Item::Note(_)));
        let is_uneven =
            |item: &Item| !matches!(item, Item::Bpm(_, 50)) && !matches!(item, Item::Frames(rows) if rows.len() == 1);
        let is_steady_swing = tempos.any(is_uneven) && song(&piece.text(), Tv::ALL[seed as usize % 3]).needs_clock();
        if !is_steady_swing {
            piece.assert_on_time(Tv::ALL[seed as usize % 3], 3.0);
        }
    }
}

#[test]
fn a_short_loop_that_changes_tempo_keeps_time_for_an_hour() {
    let looped = vec![Item::Bpm(200, 50), Item::Note(16), Item::Bpm(61, 66), Item::Note(16), Item::Note(12)];
    let piece = Piece { beat: 4, intro: vec![Item::Frames(vec![6]), Item::Note(4)], looped, second: Vec::new() };
    Tv::ALL.iter().for_each(|tv| piece.assert_on_time(*tv, 60.0));
}

#[test]
fn a_note_shorter_than_a_frame_is_heard_between_longer_ones() {
    let notes = [4, 192, 4, 96, 8, 192, 3].map(Item::Note).into_iter().cycle().take(70);
    let intro = [Item::Bpm(170, 50)].into_iter().chain(notes).collect();
    Piece { beat: 4, intro, looped: Vec::new(), second: Vec::new() }.assert_on_time(Tv::Ntsc, 1.0);
}

fn starts(body: &str) -> (Vec<usize>, usize) {
    let trace: Vec<_> = frames(&song(&format!("{DRUMS} song s {{ {body} }}"), Tv::Ntsc)).collect();
    ((0..trace.len()).filter(|frame| trace[*frame][0].audv > 0).collect(), trace.len())
}

#[test]
fn a_change_of_tempo_leaves_the_next_row_whole() {
    assert_eq!(starts("tempo 6 frames  channel 0 { a*4  tempo 60 bpm a*4 }"), (vec![0, 6, 12, 18, 24, 39, 54, 69], 84));
}

#[test]
fn a_fine_beat_does_not_slow_a_song() {
    assert_eq!(starts("tempo 120 bpm  beat 48 rows  channel 0 { a/4*120 }").1, 3_595);
}

#[test]
fn triplets_and_32nds_need_no_beat() {
    let body = "tempo 160 bpm  channel 0 { a/12 a/12 a/12 a/32 }";
    assert_eq!(try_compile(&format!("{DRUMS} song s {{ {body} }}"), Tv::Ntsc).unwrap().warnings().to_string(), "");
    assert_eq!(starts(body), (vec![0, 7, 15, 22], 25));
}

#[test]
fn triplets_at_a_steady_tempo_take_what_a_finer_beat_does() {
    let [plain, fine] = ["", "beat 12 rows"].map(|beat| {
        let song = song(&format!("{DRUMS} song s {{ {beat}  loop {{ channel 0 {{ a/12*3 b/16*4 }} }} }}"), Tv::Ntsc);
        (song.rate, song.tracks.map(|track| track.events))
    });
    assert_eq!(plain, fine);
}

#[test]
fn equal_bars_keep_equal_lengths_when_the_tempo_changes() {
    let text = format!("{DRUMS} song s {{ tempo 131 bpm  channel 0 {{ [a/8*7 b/8]*20  tempo 70 bpm a }} }}");
    let song = song(&text, Tv::Ntsc);
    let bars: Vec<_> = song.tracks[0].events.chunks_exact(8).map(|bar| &bar[..7]).collect();
    assert_eq!((song.rate, bars.len()), (Rate::EVERY_FRAME, 20));
    assert!(bars.iter().all(|bar| *bar == bars[0]));
}

#[test]
fn swing_counts_its_pairs_from_the_first_bar() {
    assert_eq!(starts("tempo 7, 3 frames  pickup 1  channel 0 { a | a a a }"), (vec![0, 3, 10, 13], 20));
}
