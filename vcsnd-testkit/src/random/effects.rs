//! Effects as importers write them: constants sent to the TIA, and waits.

use super::{block, once_in, pick};
use fastrand::Rng;

/// From one to six scripts that use no register.
pub fn effects(rng: &mut Rng) -> String {
    let has_priorities = rng.bool();
    let count = rng.usize(1..=6);
    (0..count).map(|number| effect(rng, &format!("effect{number}"), has_priorities)).collect()
}

pub fn effect(rng: &mut Rng, name: &str, has_priority: bool) -> String {
    let mut lines = Vec::new();
    if has_priority {
        lines.push(format!("priority {}", pick(rng, &[0, 1, 2, 128, 255])));
    }
    let steps = if once_in(rng, 12) { rng.usize(60..140) } else { rng.usize(1..16) };
    let loop_start = once_in(rng, 5).then(|| rng.usize(..steps));
    // Some effects give every step the same length, or keep one waveform, and back ends make use of that.
    let rhythm = rng.bool().then(|| rng.u16(1..5));
    let change_odds = [pick(rng, &[2, 6, 1000]), pick(rng, &[1, 1, 3]), pick(rng, &[1, 2, 8])];
    for step in 0..steps {
        if loop_start == Some(step) {
            lines.push("again:".to_owned());
        }
        for ((register, values), odds) in [("AUDC", 16), ("AUDF", 32), ("AUDV", 16)].into_iter().zip(change_odds) {
            if once_in(rng, odds) || step == 0 && !once_in(rng, 12) {
                lines.push(format!("MOVI {register}, {}", rng.u8(..values)));
            }
        }
        lines.push(match rhythm.unwrap_or_else(|| length(rng)) {
            1 => "DONE".to_owned(),
            frames => format!("WAIT {frames}"),
        });
    }
    match loop_start {
        Some(_) => lines.push("GO again".to_owned()),
        None if once_in(rng, 4) => lines.push("STOP".to_owned()),
        None => {}
    }
    block(&format!("script {name}"), &lines)
}

fn length(rng: &mut Rng) -> u16 {
    match rng.u8(..60) {
        0 => pick(rng, &[127, 128, 129, 255, 256, 257, 600]),
        1..6 => rng.u16(5..40),
        _ => rng.u16(1..5),
    }
}
