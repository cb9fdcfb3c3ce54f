//! A game's whole sound, with any of the settings.

use super::effects::effect;
use super::scripts::{Features, Scope};
use super::song::{SongFeatures, song_with};
use super::{expression, notation, once_in, pick, steered_game};
use fastrand::Rng;
use vcsnd_core::{Backend, Call, CartridgeSize, Channel, Optimize, Tv};

/// A line for a setting once in `times`, and else nothing.
fn sometimes(rng: &mut Rng, times: u32, keyword: &str, choices: &[impl ToString + Clone]) -> String {
    if once_in(rng, times) { format!("{keyword} {}\n", pick(rng, choices).to_string()) } else { String::new() }
}

/// Scripts, effects and songs, in the notation and as instructions, perhaps in banks. It states no budget but a bank's
/// room, and may not fit that or its size.
pub fn game(rng: &mut Rng) -> String {
    if once_in(rng, 5) {
        return steered_game(rng);
    }
    let mut features = Features::random(rng);
    (features.scripts, features.routines) = (features.scripts.min(2), features.routines.min(2));
    let (mut scope, mut source) = Scope::declare(rng, &features);
    source += &sometimes(rng, 4, "tv", Tv::ALL);
    source += &sometimes(rng, 1, "optimize", Optimize::ALL);
    source += &sometimes(rng, 3, "backend", Backend::ALL);
    let odds = pick(rng, &[1, 3, 8, 50]);
    for call in Call::ALL {
        source += &sometimes(rng, odds, "calls", &[call]);
    }
    let [song_channel, script_channel] = [(); 2].map(|()| once_in(rng, 4).then(|| rng.usize(..2)));
    source.extend(song_channel.map(|channel| format!("song_channel {channel}\n")));
    source.extend(script_channel.map(|channel| format!("script_channel {channel}\n")));
    source += &notation::band(rng);

    let banks = if once_in(rng, 4) { rng.usize(2..=3) } else { 0 };
    let has_rooms = banks > 0 && once_in(rng, 3);
    for bank in (0..banks).filter(|_| has_rooms) {
        source += &format!("bank {bank} {{ budget {} bytes rom }}\n", rng.u16(500..1500));
    }
    if banks == 0 {
        source += &sometimes(rng, 8, "size", CartridgeSize::ALL);
    }
    // Some engines serve only a bank whose scripts are all plain effects.
    let has_code = once_in(rng, 3);
    for number in 0..rng.usize(1..=3) + banks {
        let name = format!("part{number}");
        let part = match (rng.u8(..8), song_channel) {
            (0 | 1, _) if has_code => scope.group(rng, &format!("_{number}")),
            (2, _) if rng.bool() => expression::song(rng, &name, song_channel.map(|only| Channel::BOTH[only])),
            (6, _) if rng.bool() => {
                let is_jingle = script_channel.is_none() && once_in(rng, 3);
                expression::effect(rng, &name, (!is_jingle).then_some(Channel::BOTH[number % 2]))
            }
            (2, None) => {
                let features = SongFeatures::random(rng);
                song_with(rng, &name, features)
            }
            (2..5, Some(channel)) => notation::song(rng, &name, &[channel]),
            (3 | 4, None) => {
                let channels = pick(rng, &[&[0, 1][..], &[0, 1], &[0, 1], &[0], &[1]]);
                notation::song(rng, &name, channels)
            }
            (5, _) if script_channel.is_none() && once_in(rng, 3) => notation::effect(rng, &name, &[0, 1]),
            (5 | 6, _) => notation::effect(rng, &name, &[number % 2]),
            _ => effect(rng, &name, features.priorities),
        };
        source += &match banks > 0 && once_in(rng, if has_rooms { 3 } else { 1 }) {
            true => format!("bank {} {{\n{part}}}\n", number % banks),
            false => part,
        };
    }
    source
}
