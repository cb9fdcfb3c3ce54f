//! How much RAM each kind of song takes, scratch and stack included.

use crate::{build, native, play_every_layout, play_through};
use vcsnd_core::{Channel, Optimize};
use vcsnd_seeds::seeds;
use vcsnd_testkit::random;

const VOICES: &str = "instrument lead { wave 4, 12  volume 11 10 9 [7] 3 2 1 }
    instrument organ { wave 4, 12  volume 8 }
    drum kick { wave 14  pitch 1 2 4 8  volume 15 12 9 5 }";
const MELODY: &str = "lead [C5:2 E5:2 G5:3 A5 G5:2 E5:2 .:2 D5 E5]*3 C5:16 [A4:2 C5:2 E5:3 D5 C5:2 A4:2 .:4]*4";
const BEAT: &str = "lead [kick . C4 C4 kick . E4 .]";
const SEVEN_NOTES: &str = "organ C4 D4 E4:2 F4 A4 C5:3 E5";

fn song(name: &str, tempo: &str, body: &str) -> String {
    format!("song {name} {{ tempo {tempo}  {VOICES}  {body} }}\n")
}

fn duet(name: &str, tempo: &str) -> String {
    song(name, tempo, &format!("loop {{ channel 0 {{ {MELODY} }} channel 1 {{ {BEAT} }} }}"))
}

/// Also plays it.
fn ram(text: &str, optimize: Optimize) -> usize {
    let program = native(text, optimize);
    let driver = build(&program);
    play_through(&driver, 2000);
    let costs = driver.costs();
    costs.ram + costs.scratch + costs.stack
}

#[test]
fn a_song_in_rows_takes_8_bytes_at_most() {
    for tempo in ["2 frames", "6 frames", "4, 3 frames", "5, 2, 3 frames"] {
        let found = ram(&duet("tune", tempo), Optimize::Balanced);
        assert!(found <= 8, "{found} bytes at {tempo}");
    }
}

#[test]
fn a_tempo_in_bpm_takes_one_byte_more() {
    assert!(ram(&duet("tune", "128 bpm"), Optimize::Balanced) <= 9);
}

#[test]
fn songs_of_different_tempos_take_no_more_than_one() {
    let songs = [("slow", "7 frames"), ("fast", "3 frames"), ("swung", "5, 4 frames")];
    assert_eq!(ram(&songs.map(|(name, tempo)| duet(name, tempo)).concat(), Optimize::Balanced), 8);
}

#[test]
fn a_channel_without_notes_takes_none() {
    for channel in 0..2 {
        for tempo in ["6 frames", "128 bpm"] {
            let text = song("tune", tempo, &format!("loop {{ channel {channel} {{ {MELODY} {BEAT} }} }}"));
            assert!(ram(&text, Optimize::Ram) <= 5, "channel {channel} at {tempo}");
        }
    }
}

#[test]
fn under_song_channel_the_other_channel_is_never_written() {
    // The tempos of a song in instructions are in track 0, whichever channel plays.
    let tempos = "song tune { rate 30000  envelope e { volume 9 8 [7] }
        track 0 { LOOP  TEMPO 30000  REST 4  TEMPO 50000  REST 6 }  track 1 { LOOP  NOTE e, 4, 9, 2  NOTE e, 4, 7, 3 } }";
    let mut songs = vec![(Channel::One, tempos.to_owned())];
    for (_, mut rng) in seeds(6) {
        let channel = Channel::BOTH[rng.usize(..2)];
        songs.push((channel, random::tune(&mut rng, "tune", Some(channel))));
    }
    // The stand-in game fails on a write to its own channel.
    for (channel, song) in songs {
        play_every_layout(&format!("song_channel {}\n{song}", channel.index()), 400);
    }
}

#[test]
fn steady_notes_take_2_bytes() {
    let notes = format!("channel 1 {{ {SEVEN_NOTES} }}");
    // A song that ends is counted in frames, whatever its tempo.
    for (tempo, body) in [("9 frames", format!("loop {{ {notes} }}")), ("9 frames", notes.clone()), ("120 bpm", notes)]
    {
        assert_eq!(ram(&song("tune", tempo, &body), Optimize::Ram), 2, "{tempo}, {body}");
    }
}
