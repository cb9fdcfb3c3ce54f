//! Damaged notation gives errors or a well-formed song, and never a panic.

use crate::random::VOICES;
use crate::{frames, song, try_compile};
use vcsnd_core::Tv;
use vcsnd_lang::music::listing;

const NOTATION: &str = "const N = 2 song s { tempo 132.5 bpm swing 60 beat 4 rows meter 2 / 4 step 1 tuning 440 hz
    transpose best in -1 ..= 1 tolerance 30 cents written_for pal
    instrument own { wave 4 volume 15 ..= 12 * 2 [ 9 ! ] 3 pitch 0 -1 [ 2 ] 7 arpeggio 0 12 vibrato 1 period 4 delay 3 wrap }
    pattern riff { own C5 - E5 ( -20 ) : 2 ~ G5 > @ +3 / 8 . | }
    channel 0 { riff * N } channel 1 { [ kick tap : 3 ] * 4 }
    loop { channel 0 { riff +5 tempo 6 , 5 frames [ chord @ ( 12 , 9 ) > C4 : 1 / 8 ! ] * 2 } channel 1 { pad A3 : 15 tap } } }";

const EXPRESSION: &str = "song s { key Bb minor pickup 1 / 8 meter 2 / 4 keep_apart tolerance 60 cents tempo 150 bpm
    instrument slow from pad { volume 1 ..= 15 * 9 [ 9 * 2 8 ] 3 attack @ ( 8 , 3 ) * 2 } drum boom from kick { volume 9 * 130 }
    channel 0 { slow p cresc G4 / 8 | [ A4 ^ An4 ~ B4 ] / 4 grace [ C5 D5 ] E5 / 8. cue 3 f F5 | tempo 96 bpm swing 60 }
    loop { channel 0 { staccato 75 volume 15 ..= 0 [ wave 12 , 4 arpeggio 0 4 -5 C4 / 20 * 5 > G4 : 3 ] vibrato 1 period 4 key G F4 / 3 }
    channel 1 { cue 1 boom : 2 sweep 3 / 32 { wave 4 pitch C5 ..= C6 volume [ 9 3 ] } } } }";

const SWEEPS: &str = "effect e { priority 2 holds_song sweep 15 frames { wave 4 pitch 4 ..= 28 volume 15 ..= 1 } * 2
    loop { sweep 3 frames { wave 12 8 pitch [ C4 3 ] volume 9 } } }";

const TRACKS: &str =
    "song s { rate 30000 envelope a { volume 9 [ 8 7 ] pitch 0 -1 } envelope b { volume 5 0 wave 8 pitch 3 }
    track 0 { NOTE a , 4 , 9 , 3 LOOP SLUR 4 , 8 , 2 TEMPO 900 HOLD 4 NOTE b , 2 REST 1 } track 1 { LOOP REST 9 } }
    input p in 1 ..= 9 song t { pace p cues { CUE 2 HOLD 3 LOOP CUE 1 HOLD 9 } track 0 { LOOP REST 2 } track 1 { LOOP REST 9 } }";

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
    let (mut accepted, mut seeds) = (0, 0);
    for (seed, mut rng) in vcsnd_seeds::seeds(3_000) {
        seeds += 1;
        let original = [TRACKS, NOTATION, EXPRESSION, NOTATION, EXPRESSION, SWEEPS][seed as usize % 6];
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
            let program = try_compile(&text, Tv::ALL[seed as usize / 6 % 3]).ok()?;
            let lowered = program.module().sounds[0].song()?;
            let again = song(&format!("song s {{ {} }}", listing(lowered)), Tv::Ntsc);
            assert!(frames(lowered).take(100).eq(frames(&again).take(100)));
            Some(())
        });
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}: {text}")).is_some());
    }
    assert!(accepted > seeds / 20, "only {accepted} mutants compiled");
}
