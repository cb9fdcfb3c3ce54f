//! Whole programs.

use super::effects::effect;
use super::scripts::{Features, Scope};
use super::song::{SongFeatures, song_with};
use super::{once_in, pick, tune};
use fastrand::Rng;
use vcsnd_core::{Call, Tv};

/// Scripts, effects and songs in any mix, with optional calls, sometimes pinned to two banks. It fits a cartridge.
pub fn program(rng: &mut Rng) -> String {
    let mut features = Features::random(rng);
    features.scripts = features.scripts.min(2);
    let (mut scope, mut source) = Scope::declare(rng, &features);
    if once_in(rng, 4) {
        source += &format!("tv {}\n", pick(rng, Tv::ALL));
    }
    let odds = pick(rng, &[1, 2, 6]);
    let calls: Vec<&str> = Call::ALL.iter().filter(|_| once_in(rng, odds)).map(|call| call.name()).collect();
    if !calls.is_empty() {
        source += &format!("calls {}\n", calls.join(", "));
    }
    let has_banks = once_in(rng, 3);
    for number in 0..rng.usize(if has_banks { 2..=4 } else { 1..=3 }) {
        let part = match rng.u8(..5) {
            0 | 1 => scope.group(rng, &format!("_{number}")),
            2 => tune(rng, &format!("tune{number}"), None),
            3 => {
                let features = SongFeatures::random(rng);
                song_with(rng, &format!("tune{number}"), features)
            }
            _ => effect(rng, &format!("effect{number}"), features.priorities),
        };
        source += &match has_banks && number < 3 {
            true => format!("bank {} {{\n{part}}}\n", number % 2),
            false => part,
        };
    }
    source
}
