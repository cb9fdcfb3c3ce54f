//! Figures in words.

use vcsnd_audio::Length;
use vcsnd_core::Tv;

/// "1 byte", "2 bytes".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What stands before a figure.
pub fn about(is_estimate: bool) -> &'static str {
    if is_estimate { "≈" } else { "" }
}

pub fn length(length: Length, tv: Tv) -> String {
    let duration = |frames: u32| match f64::from(frames) / tv.frame_rate() {
        seconds @ ..60.0 => format!("{seconds:.2} s"),
        seconds => format!("{} min {} s", seconds.round() as u32 / 60, seconds.round() as u32 % 60),
    };
    match length {
        Length::Ends(frames) => duration(frames),
        Length::Loops(frames) => duration(frames) + ", loops",
        _ => "endless".to_owned(),
    }
}
