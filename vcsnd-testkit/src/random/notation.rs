//! Songs and effects in the music notation.

use super::{block, once_in, pick};
use fastrand::Rng;

/// The instruments and drums that [`notes`] plays. Each program that uses it needs them once.
pub fn band(rng: &mut Rng) -> String {
    let mut source = String::new();
    for number in 0..INSTRUMENTS {
        let (attack, sustain, release) = (volumes(rng, 0..4), volumes(rng, 1..3), volumes(rng, 0..3));
        let wave = pick(rng, &["4, 12", "12", "1", "6, 1", "7"]);
        let bend = pick(rng, &["", "", "", "pitch 1 [0]", "arpeggio 0 4 7", "vibrato 1 period 4"]);
        source +=
            &format!("instrument voice{number} {{ wave {wave}  volume {attack} [{sustain}] {release}  {bend} }}\n");
    }
    for number in 0..DRUMS {
        let (wave, pitch, volume) = (pick(rng, &["8", "14", "14 8"]), rng.u8(..28), volumes(rng, 2..6));
        let overlay = if once_in(rng, 4) { "overlay" } else { "" };
        source +=
            &format!("drum hit{number} {{ wave {wave}  pitch {pitch} {}  volume {volume}  {overlay} }}\n", pitch + 3);
    }
    source
}

const INSTRUMENTS: usize = 3;
const DRUMS: usize = 2;

fn volumes(rng: &mut Rng, count: std::ops::Range<usize>) -> String {
    (0..rng.usize(count)).map(|_| rng.u8(1..16).to_string()).collect::<Vec<_>>().join(" ")
}

fn tempo(rng: &mut Rng) -> String {
    match rng.u8(..8) {
        0 => format!("tempo {} bpm", rng.u16(100..240)),
        1 => format!("tempo {} bpm swing 62", rng.u16(100..200)),
        2 | 3 => format!("tempo {}, {} frames", rng.u8(1..7), rng.u8(1..7)),
        _ => format!("tempo {} frames", rng.u8(1..7)),
    }
}

/// Items that last `rows` in all. The first is a note.
fn notes(rng: &mut Rng, rows: usize) -> String {
    let scale = ["C", "D", "E", "G", "A"];
    let instrument = |rng: &mut Rng| format!("voice{}", rng.usize(..INSTRUMENTS));
    let note = |rng: &mut Rng| format!("{}{}", pick(rng, &scale), rng.u8(4..6));
    let (mut items, mut left) = (vec![instrument(rng)], rows);
    while left > 0 {
        let length = pick(rng, &[1, 1, 1, 2, 2, 3, 4, 12]).min(left);
        let item = match rng.u8(..20) {
            _ if left == rows => note(rng),
            0 | 1 => ".".to_owned(),
            2 => pick(rng, &["!", "-"]).to_owned(),
            3 => format!("{}{}", pick(rng, &["~", ">"]), note(rng)),
            4..8 => format!("hit{}", rng.usize(..DRUMS)),
            8 => format!("{} {}", instrument(rng), note(rng)),
            9 => format!("@{}", rng.u8(..32)),
            10 => format!("volume {} {}", rng.u8(4..16), note(rng)),
            _ => note(rng),
        };
        items.push(format!("{item}:{length}"));
        left -= length;
    }
    items.join(" ")
}

/// A block for each channel, all of one length, with bars that come back.
fn parts(rng: &mut Rng, channels: &[usize], most_bars: usize) -> Vec<String> {
    let (rows, bars) = (pick(rng, &[2, 4, 6, 8, 16]), rng.usize(1..=most_bars));
    let part = |channel: &usize| {
        let stock: Vec<String> = (0..rng.usize(1..4)).map(|_| format!("[{}]", notes(rng, rows))).collect();
        let bars: Vec<String> = (0..bars).map(|_| pick(rng, &stock)).collect();
        format!("channel {channel} {{ {} }}", bars.join(" "))
    };
    channels.iter().map(part).collect()
}

/// The tempo and the notes: with an end, with a loop, or with an introduction and a loop.
fn body(rng: &mut Rng, channels: &[usize], most_bars: usize, loops: bool) -> Vec<String> {
    let mut lines = vec![tempo(rng)];
    if !loops || rng.bool() {
        lines.extend(parts(rng, channels, most_bars));
    }
    if loops {
        lines.push(format!("loop {{ {} }}", parts(rng, channels, most_bars).join(" ")));
    }
    lines
}

pub fn song(rng: &mut Rng, name: &str, channels: &[usize]) -> String {
    let loops = !once_in(rng, 3);
    block(&format!("song {name}"), &body(rng, channels, 4, loops))
}

pub fn effect(rng: &mut Rng, name: &str, channels: &[usize]) -> String {
    let loops = once_in(rng, 6);
    let mut lines = body(rng, channels, 1, loops);
    lines.push(format!("priority {}", pick(rng, &[0, 0, 1, 2, 255])));
    lines.extend(once_in(rng, 5).then(|| "holds_song".to_owned()));
    block(&format!("effect {name}"), &lines)
}
