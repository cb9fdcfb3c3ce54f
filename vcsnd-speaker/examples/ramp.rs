//! Plays each sample value from 1 to 30,000 in turn, three times, so that a device that records shows any that went missing.

fn main() -> Result<(), vcsnd_speaker::NoDevice> {
    vcsnd_speaker::play(|_| (0..3).flat_map(|_| 1..=30_000), &mut || false)
}
