//! Songs in the music notation, as people write them: on rows, with tempos in frames or BPM, swing, slides, long notes
//! and loops of different lengths.

use super::{once_in, pick};
use fastrand::Rng;
use vcsnd_core::Channel;

const INSTRUMENTS: [&str; 6] = [
    "wave 4, 12  volume 8",
    "wave 4, 12  volume 11 10 9 [7] 3 2 1",
    "wave 12  volume 12 9 6 3 0",
    "wave 12  volume 9 [8 0 6] 2  pitch 1 [0]",
    "wave 4, 12  volume 10 [8]  vibrato 1 period 6 delay 4",
    "wave 12  volume 15..=2*3",
];
const DRUMS: [&str; 3] = [
    "wave 14  pitch 1 2 4 8  volume 15 12 9 5",
    "wave 12 8  pitch 20 5 6  volume 13 10 7 4 2",
    "wave 8  pitch 0  volume 6 3  overlay",
];
const NOTES: [&str; 7] = ["C4", "D4", "E4", "F4", "A4", "C5", "E5"];
const TEMPOS: [&str; 11] = [
    "1 frames",
    "2 frames",
    "3 frames",
    "6 frames",
    "7 frames",
    "4, 3 frames",
    "5, 2, 3 frames",
    "2, 1 frames",
    "150 bpm",
    "96 bpm",
    "170 bpm swing 62",
];

/// A song that has notes only for the channel `only`, if that is given.
pub fn tune(rng: &mut Rng, name: &str, only: Option<Channel>) -> String {
    let only = only.or(once_in(rng, 6).then(|| pick(rng, &Channel::BOTH)));
    let channels = only.map_or(Channel::BOTH.to_vec(), |only| vec![only]);
    let mut text = format!("song {name} {{\n    tempo {}\n", pick(rng, &TEMPOS));
    let instruments = rng.usize(1..=3);
    let is_steady = once_in(rng, 6);
    for number in 0..instruments {
        let instrument = if is_steady { INSTRUMENTS[0] } else { pick(rng, &INSTRUMENTS) };
        text += &format!("    instrument voice{number} {{ {instrument} }}\n");
    }
    let drums = if is_steady { 0 } else { rng.usize(..=DRUMS.len()) };
    for (number, drum) in DRUMS[..drums].iter().enumerate() {
        text += &format!("    drum hit{number} {{ {drum} }}\n");
    }

    let (bar_rows, has_slides) = (pick(rng, &[4, 6, 8, 16]), once_in(rng, 4));
    let stock: Vec<String> = (0..rng.usize(1..6)).map(|_| bar(rng, bar_rows, instruments, drums, has_slides)).collect();
    let blocks = |rng: &mut Rng, are_uneven: bool| {
        let bars = rng.usize(1..7);
        let block = |channel: &Channel| {
            let bars = if are_uneven { rng.usize(1..7) } else { bars };
            let items: Vec<String> = (0..bars).map(|_| pick(rng, &stock)).collect();
            format!("    channel {} {{ {} }}\n", channel.index(), items.join("  "))
        };
        channels.iter().map(block).collect::<String>()
    };
    let loops = !once_in(rng, 4);
    if !loops || rng.bool() {
        text += &blocks(rng, false);
    }
    if loops {
        let are_uneven = once_in(rng, 3);
        text += &format!("    loop {{\n{}    }}\n", blocks(rng, are_uneven));
    }
    text + "}\n"
}

fn bar(rng: &mut Rng, mut rows: usize, instruments: usize, drums: usize, has_slides: bool) -> String {
    let mut items = vec![format!("voice{}", rng.usize(..instruments))];
    while rows > 0 {
        let length = pick(rng, &[1, 1, 1, 2, 2, 3, 4, 16]).min(rows);
        let note = pick(rng, &NOTES);
        let item = match rng.u8(..12) {
            0 | 1 => ".".to_owned(),
            2 if items.len() > 1 => "-".to_owned(),
            3 => format!("~{note}"),
            4 if has_slides => format!(">{note}"),
            5..=7 if drums > 0 => format!("hit{}", rng.usize(..drums)),
            _ => note.to_owned(),
        };
        items.push(format!("{item}:{length}"));
        rows -= length;
    }
    items.join(" ")
}
