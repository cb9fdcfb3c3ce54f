//! Damaged notation gives errors or a well-formed song, and never a panic.
//! `FUZZ=100000` in the environment tries that many mutations.

use crate::random::VOICES;
use crate::{frames, song, try_compile};
use fastrand::Rng;
use vcsnd_core::Tv;
use vcsnd_lang::music::listing;

const NOTATION: &str = "const N = 2 song s { tempo 132.5 bpm swing 60 beat 4 rows meter 2 / 4 step 1 tuning 440 hz
    transpose best in -1 ..= 1 tolerance 30 cents written_for pal
    instrument own { wave 4 volume 15 ..= 12 * 2 [ 9 ! ] 3 pitch 0 -1 [ 2 ] 7 arpeggio 0 12 vibrato 1 period 4 delay 3 wrap }
    pattern riff { own C5 - E5 ( -20 ) : 2 ~ G5 > @ +3 / 8 . | }
    channel 0 { riff * N } channel 1 { [ kick tap : 3 ] * 4 }
    loop { channel 0 { riff +5 tempo 6 , 5 frames [ chord @ ( 12 , 9 ) > C4 : 1 / 8 ! ] * 2 } channel 1 { pad A3 : 15 tap } } }";

const TRACKS: &str =
    "song s { rate 30000 envelope a { volume 9 [ 8 7 ] pitch 0 -1 } envelope b { volume 5 0 wave 8 pitch 3 }
    track 0 { NOTE a , 4 , 9 , 3 LOOP SLUR 4 , 8 , 2 TEMPO 900 HOLD 4 NOTE b , 2 REST 1 } track 1 { LOOP REST 9 } }";

const EXTREMES: &[&str] = &[
    "0",
    "1",
    "15",
    "31",
    "-31",
    "48",
    "-48",
    "96",
    "119",
    "120",
    "255",
    "1000",
    "65535",
    "C0",
    "B9",
    "end after 7 rows",
];

#[test]
fn mutations_never_panic() {
    let seeds = std::env::var("FUZZ").map_or(4_000, |count| count.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let original = if seed % 4 == 0 { TRACKS } else { NOTATION };
        let mut words: Vec<&str> = original.split_whitespace().collect();
        for _ in 0..rng.usize(1..4) {
            let (at, other) = (rng.usize(..words.len()), rng.usize(..words.len()));
            let numbers = (0..words.len()).filter(|at| words[*at].parse::<f64>().is_ok());
            match (rng.u8(..8), rng.choice(numbers.collect::<Vec<_>>())) {
                (0, _) => drop(words.remove(at)),
                (1, _) => words.insert(at, words[other]),
                (2, _) => words.swap(at, other),
                (3, _) | (_, None) => words.insert(at, rng.choice(EXTREMES).unwrap()),
                (_, Some(number)) => words[number] = rng.choice(EXTREMES).unwrap(),
            }
        }
        let text = format!("{VOICES} {}", words.join(" "));
        let outcome = std::panic::catch_unwind(|| {
            let program = try_compile(&text, Tv::ALL[seed as usize % 3]).ok()?;
            let lowered = program.module().sounds[0].song()?;
            let again = song(&format!("song s {{ {} }}", listing(lowered)), Tv::Ntsc);
            assert!(frames(lowered).take(100).eq(frames(&again).take(100)));
            Some(())
        });
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}: {text}")).is_some());
    }
    assert!(accepted > seeds / 20, "only {accepted} mutants compiled");
}
