//! How much faster than real time a WAV file is made, on one core.

use std::time::Instant;
use vcsnd_audio::{Recording, SampleRate};
use vcsnd_core::{Frame, Registers, Tv};

const FRAMES: u32 = 36_000;

fn tune(frame: u32) -> Frame {
    let (note, audv) = ((frame / 8 * 7 % 24) as u8, 15 - (frame % 8) as u8);
    [
        Registers {
            audc: 4,
            audf: 8 + note,
            audv,
        },
        Registers {
            audc: 1,
            audf: 31 - note,
            audv,
        },
    ]
}

/// The level changes in every tick, which is the most work that there can be.
fn highest_pitch(_: u32) -> Frame {
    [
        Registers {
            audc: 4,
            audf: 0,
            audv: 15,
        },
        Registers {
            audc: 8,
            audf: 0,
            audv: 7,
        },
    ]
}

fn silence_after_a_note(frame: u32) -> Frame {
    if frame == 0 {
        tune(0)
    } else {
        Frame::default()
    }
}

/// The most memory that this process has held, where the system tells.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().to_owned())
}

fn times_real_time(sound: fn(u32) -> Frame, frames: u32, hertz: u32) -> f64 {
    let rate = SampleRate::new(hertz).expect("a usual rate");
    let start = Instant::now();
    let recording = Recording::new((0..frames).map(sound), Tv::Ntsc, rate);
    let output: &mut dyn std::io::Write = &mut std::io::sink();
    recording
        .write_wav(std::hint::black_box(output))
        .expect("a sink takes anything");
    f64::from(frames) / Tv::Ntsc.frame_rate() / start.elapsed().as_secs_f64()
}

fn main() {
    for frames in [FRAMES / 100, FRAMES * 6] {
        times_real_time(tune, frames, 48_000);
        println!(
            "peak memory after {frames} frames: {}",
            peak_memory().as_deref().unwrap_or("unknown")
        );
    }
    let sounds = [
        ("tune", tune as fn(u32) -> Frame),
        ("highest pitch", highest_pitch),
        ("silence", silence_after_a_note),
    ];
    for (name, sound) in sounds {
        for hertz in [44_100, 48_000, 192_000] {
            let best = (0..3)
                .map(|_| times_real_time(sound, FRAMES, hertz))
                .fold(0.0, f64::max);
            println!("{name:<14} {hertz:>6} Hz  {best:>5.0} times real time");
        }
    }
}
