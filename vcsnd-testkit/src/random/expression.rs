//! Songs and effects in which every item and direction of the notation turns up, with no regard for how they sound.

use fastrand::Rng;
use vcsnd_core::Channel;

const ALLOWED: &str =
    "allow out_of_tune, pitch_limit, uneven_channels, tempo_limit, same_tone, wide_vibrato, inaudible";

const VOICES: &str = "
    instrument plain { wave 4, 12  volume 9 }
    instrument pluck { wave 6, 1  volume 12 8 4 0 }
    instrument pad { wave 12  volume 3 6 [9 8] 4 2 }
    instrument breathy from pad { attack @(8, 3)*2 }
    instrument slow { wave 12  volume 2 9*120 [5] 3 }
    drum kick { wave 14  pitch 1..=4  volume 15 12 9 6 }
    drum tap from kick { wave 8  volume 9 5  overlay }
    drum boom { wave 8  pitch 20  volume 12 6*119 2*9 }
";

const SOUNDS: &[&str] =
    &["C4", "E5", "A3", "Fn4", "@9", "^G4", "~D5", "~@+1", ">A4", "-", ".", ".", "!", "kick", "tap", "^kick"];
const RARE_SOUNDS: &[&str] = &["boom", "grace B4 C5", "grace [kick D4] E4", "staccato G4", "slow F4"];
const DIRECTIONS: &[&str] = &[
    "plain",
    "pluck",
    "pad",
    "breathy",
    "legato",
    "staccato 75",
    "wave 12",
    "arpeggio 0 7",
    "arpeggio 0",
    "vibrato 1 period 4",
    "vibrato 0",
    "key Eb",
];

fn any(rng: &mut Rng, words: &[&'static str]) -> &'static str {
    words[rng.usize(..words.len())]
}

fn tempo(rng: &mut Rng) -> String {
    match rng.u8(..4) {
        0 => format!("tempo {} bpm", rng.u32(90..300)),
        1 => format!("tempo {} bpm swing {}", rng.u32(90..300), rng.u32(40..70)),
        2 => format!("tempo {}, {} frames", rng.u32(1..6), rng.u32(1..6)),
        _ => format!("tempo {} frames", rng.u32(1..6)),
    }
}

fn sweep(rng: &mut Rng) -> String {
    let (wave, pitches, volumes) = (rng.u8(1..16), [rng.u8(..32), rng.u8(..32)], [rng.u8(1..16), rng.u8(..16)]);
    format!("{{ wave {wave}  pitch {}..={}  volume {}..={} }}", pitches[0], pitches[1], volumes[0], volumes[1])
}

/// Items that take `rows` rows in all. With `tuplets`, some of them start between rows.
fn items(rng: &mut Rng, mut rows: u32, tuplets: bool, tempos: bool) -> String {
    let mut words = Vec::new();
    while rows > 0 {
        let length = if rng.bool() { 1 } else { rng.u32(1..=rows) };
        rows -= length;
        match rng.u8(..12) {
            0 | 1 => words.push(any(rng, DIRECTIONS).to_owned()),
            2 => words.push(any(rng, &["p", "ff", "volume 0"]).to_owned()),
            3 if tempos => words.push(tempo(rng)),
            _ => {}
        }
        words.push(match rng.u8(..24) {
            0 => format!("{}:{length}", any(rng, RARE_SOUNDS)),
            1 => format!("sweep {length} {}", sweep(rng)),
            2 => format!("[volume {}..={} [{}]]", rng.u8(5..8), rng.u8(5..8), items(rng, length, tuplets, false)),
            3 => format!("[volume 13 cresc {}:{length} ff]", any(rng, SOUNDS)),
            4..7 if tuplets => {
                let count = rng.u32(2..6);
                format!("[{}]:{length}", items(rng, count, false, false))
            }
            _ => format!("{}:{length}", any(rng, SOUNDS)),
        });
    }
    words.join(" ")
}

/// With notes for `only` that channel, or for both.
fn body(rng: &mut Rng, longest: u32, odds_of_loop: u32, only: Option<Channel>) -> String {
    let (tuplets, changes_tempo) = (rng.bool(), rng.u8(..3) == 0);
    let channels = only.map_or(Channel::BOTH.to_vec(), |only| vec![only]);
    let blocks = |rng: &mut Rng, opening: &str, rows: u32| -> String {
        let block = |channel: &Channel| {
            let items = items(rng, rows, tuplets, changes_tempo && *channel == channels[0]);
            format!("    channel {channel} {{ {opening} {items} }}\n")
        };
        channels.iter().map(block).collect()
    };
    let rows = rng.u32(0..longest);
    let mut text = format!("    {ALLOWED}  {}{VOICES}{}", tempo(rng), blocks(rng, "plain C5", rows));
    if rng.u32(..odds_of_loop) == 0 {
        let rows = rng.u32(1..=longest);
        text += &format!("    loop {{\n{}    }}\n", blocks(rng, "", rows));
    }
    text
}

/// A short song with notes for `only` that channel, or for both.
pub fn song(rng: &mut Rng, name: &str, only: Option<Channel>) -> String {
    format!("song {name} {{\n{}}}\n", body(rng, 12, 2, only))
}

/// An effect with notes for `only` that channel, or a jingle.
pub fn effect(rng: &mut Rng, name: &str, only: Option<Channel>) -> String {
    let body = match only == Some(Channel::Zero) && rng.bool() {
        true => (0..rng.u8(1..4)).map(|_| format!("    sweep {} frames {}\n", rng.u8(1..20), sweep(rng))).collect(),
        false => body(rng, 4, 6, only),
    };
    format!("effect {name} {{\n{body}}}\n")
}
