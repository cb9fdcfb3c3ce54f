//! How much faster than real time source becomes a WAV file, on one core, and in how much memory.

use std::time::Instant;
use vcsnd_audio::{Performance, SampleRate};
use vcsnd_core::{Channel, Settings};
use vcsnd_lang::{Sources, compile};

/// A minute.
const FRAMES: u32 = 3_600;

/// Each plays on both channels.
const SOUNDS: &str = "
    script tune {
        MOVI AUDC, 4
        note: ADDI REG0, 7  MOVR AUDF, REG0  MOVI REG1, 15
        fade: MOVR AUDV, REG1  DONE  DECT REG1  GO fade
        GO note
    }
    // The level changes in every tick, which is the most work that there can be.
    script highest_pitch { MOVI AUDC, 4  MOVI AUDV, 15  again: DONE  GO again }
    script silence_after_a_note { MOVI AUDC, 4  MOVI AUDV, 15  DONE }";

/// The most memory that this process has held, where the system tells.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().to_owned())
}

fn times_real_time(sound: &str, frames: u32, hertz: u32) -> f64 {
    let start = Instant::now();
    let mut sources = Sources::new();
    let program = compile(sources.add_text("sounds.vcsnd", SOUNDS), &Settings::default()).expect("the sounds compile");
    let mut performance = Performance::new(&program);
    for channel in Channel::BOTH {
        performance.play(program.sound(sound).expect("one of the sounds"), channel, 0);
    }
    let recording = performance.record(frames, SampleRate::new(hertz).expect("a usual rate"));
    let output: &mut dyn std::io::Write = &mut std::io::sink();
    recording.write_wav(std::hint::black_box(output)).expect("a sink takes anything");
    f64::from(frames) / program.tv().frame_rate() / start.elapsed().as_secs_f64()
}

fn main() {
    for frames in [FRAMES, FRAMES * 60] {
        times_real_time("tune", frames, 48_000);
        let peak = peak_memory().unwrap_or("unknown".to_owned());
        println!("peak memory after {frames} frames: {peak}");
    }
    for sound in ["tune", "highest_pitch", "silence_after_a_note"] {
        for hertz in [44_100, 48_000, 192_000] {
            let runs = (0..10).map(|_| times_real_time(sound, FRAMES, hertz));
            let best = runs.fold(0.0, f64::max);
            println!("{sound:<20} {hertz:>6} Hz  {best:>5.0} times real time");
        }
    }
}
