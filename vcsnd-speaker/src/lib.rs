//! Sound output for the `vcsnd` command. It may change in any release.
//!
//! On macOS and Windows, and elsewhere with the feature `alsa`, samples go to the sound card. Otherwise, or if that
//! fails, they are piped to one of the system's players, so that building needs no C headers. This is a crate of its
//! own because Cargo cannot make one feature need a dependency on some systems and another feature on the rest.

#![deny(missing_docs)]

#[cfg(any(windows, target_os = "macos", feature = "alsa"))]
mod card;
mod player;

use std::fmt;
use std::time::Duration;
use vcsnd_audio::SampleRate;

/// How often a sound that plays is asked whether it should stop.
const INTERVAL: Duration = Duration::from_millis(20);

/// Nothing could play the sound.
#[derive(Debug)]
pub struct NoDevice {
    /// What was tried, and why each failed.
    pub attempts: Vec<String>,
}

impl fmt::Display for NoDevice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("there is no sound device to play on")
    }
}

impl std::error::Error for NoDevice {}

/// Plays the mono samples that `record` gives for the device's rate. Returns when they have been heard, or soon after
/// `should_stop` says so.
pub fn play<S: Iterator<Item = i16> + Send>(
    record: impl Fn(SampleRate) -> S,
    should_stop: &mut dyn FnMut() -> bool,
) -> Result<(), NoDevice> {
    let mut attempts: Vec<String> = Vec::new();
    #[cfg(any(windows, target_os = "macos", feature = "alsa"))]
    match card::play(&record, should_stop) {
        Ok(()) => return Ok(()),
        Err(error) => attempts.push(format!("the sound card: {error}")),
    }

    let mut missing = Vec::new();
    for player in player::KNOWN {
        match player.play(record(player::RATE), should_stop) {
            Ok(()) => return Ok(()),
            Err(player::Fault::NotInstalled) => missing.push(player.program),
            Err(player::Fault::Failed(reason)) => {
                // Of two ways to call one program, the later one's complaint is the one that helps.
                attempts.pop_if(|earlier| earlier.starts_with(player.program));
                attempts.push(format!("{} failed: {reason}", player.program));
            }
        }
    }
    missing.dedup();
    if !missing.is_empty() {
        attempts.push(format!("these players are not installed: {}", missing.join(", ")));
    }
    Err(NoDevice { attempts })
}
