//! Random notation.

use fastrand::Rng;

pub const VOICES: &str = "
    instrument plain { wave 4, 12  volume 9 }
    instrument pluck { wave 6  volume 12 8 4 0 }
    instrument pad { wave 12  volume 3 6 [9 8] 4 2  vibrato 1 period 4 }
    instrument chord { wave 4, 12  volume 10 9 [8] 3  arpeggio 0 4 7 }
    instrument slow { wave 12  volume 1..=9*15 [9*70 5*60] 3 }
    drum kick { wave 14  pitch 1..=4  volume 15 12 9 6 }
    drum tap { wave 8  pitch 2  volume 9 5  overlay }
";

pub fn tempo(rng: &mut Rng) -> String {
    match rng.u8(..4) {
        0 => format!("tempo {} bpm", rng.u32(60..300)),
        1 => format!("tempo {} bpm swing {}", rng.u32(60..300), rng.u32(40..70)),
        _ => tempo_in_frames(rng),
    }
}

pub fn tempo_in_frames(rng: &mut Rng) -> String {
    match rng.bool() {
        true => format!("tempo {}, {} frames", rng.u32(1..6), rng.u32(1..6)),
        false => format!("tempo {} frames", rng.u32(1..6)),
    }
}

/// Exactly `rows` rows.
pub fn items(rng: &mut Rng, mut rows: u32) -> String {
    let words = [
        "C4", "E5", "A3", "@9", "plain G5", "pluck D2", "pad F4", "chord C5", "~D5", "~@+1", "~@-2", ">A4", "-", ".",
        ".", "!", "kick", "tap", "tap", "slow E4", "^C4", "p ~E4", "ff kick",
    ];
    let mut text = String::new();
    while rows > 0 {
        let length = if rng.bool() { 1 } else { rng.u32(1..=rows) };
        text += &format!("{}:{length} ", rng.choice(words).unwrap());
        rows -= length;
    }
    text
}
