//! Random games of recorded effects, jingles and songs, with every call and every way to share the channels.

use crate::program;
use fastrand::Rng;
use vcsnd_core::{Call, Program};
use vcsnd_rom::Driver;
use vcsnd_seeds::seeds;
use vcsnd_testkit::{driver_agrees_with_model, every_layout_agrees};

fn once_in(rng: &mut Rng, odds: usize) -> bool {
    rng.usize(..odds) == 0
}

/// Frames in which any register may change or stay.
fn script(rng: &mut Rng, name: &str, attributes: &str, steps: usize) -> String {
    let step = |_| {
        let writes = [("AUDC", 16), ("AUDF", 32), ("AUDV", 16)].map(|(register, values)| match rng.bool() {
            true => format!("MOVI {register}, {} ", rng.u8(..values)),
            false => String::new(),
        });
        format!("{} WAIT {}\n", writes.concat(), [1, 1, 1, 2, 3, 9][rng.usize(..6)])
    };
    format!("script {name} {{ {attributes}\n{} STOP }}\n", (0..steps).map(step).collect::<String>())
}

/// A body for a song or an effect.
fn notes(rng: &mut Rng, channels: &[usize], loops: bool) -> String {
    let rows = rng.usize(1..6);
    let mut body = format!("tempo {} frames\n", rng.u8(1..4));
    body += &format!("instrument held {{ wave 12  volume 9 {} }}\n", rng.u8(1..16));
    body += &format!("drum hit {{ wave 8  pitch 3 {}  volume 15 4 }}\n", rng.u8(..32));
    let mut track = |channel: &usize| {
        let items: Vec<&str> = (1..rows).map(|_| ["C4", "G4", "hit", "."][rng.usize(..4)]).collect();
        format!("channel {channel} {{ held G4 {} }}\n", items.join(" "))
    };
    let tracks: String = channels.iter().map(&mut track).collect();
    body + &if loops { format!("loop {{ {tracks} }}") } else { tracks }
}

fn game(rng: &mut Rng) -> String {
    let mut source = String::new();
    let calls: Vec<&str> = Call::ALL.iter().filter(|_| rng.bool()).map(|call| call.name()).collect();
    if !calls.is_empty() {
        source += &format!("calls {}\n", calls.join(", "));
    }
    let [song_channel, script_channel] = ["song_channel", "script_channel"].map(|setting| {
        let channel = once_in(rng, 3).then(|| rng.usize(..2));
        source.extend(channel.map(|channel| format!("{setting} {channel}\n")));
        channel
    });
    let banks: &[u8] = [&[][..], &[], &[], &[0, 1], &[0, 2, 5], &[1, 7, 12]][rng.usize(..6)];
    let priorities = [1, 2, 4, 12][rng.usize(..4)];
    // From one table of frames, past a table of timed rows, to streams.
    let most_steps = [3, 3, 30, 110][rng.usize(..4)];
    let (may_hold, may_take_both) = (rng.bool(), rng.bool() && script_channel.is_none());
    for number in 0..rng.usize(1..12) {
        let name = format!("sound{number}");
        let holds = if may_hold && once_in(rng, 3) { "holds_song" } else { "" };
        let attributes = format!("priority {} {holds}", 20 * rng.u8(..priorities));
        let sound = if once_in(rng, 5) {
            let loops = rng.bool();
            format!("song {name} {{ {} }}\n", notes(rng, &song_channel.map_or(vec![0, 1], |only| vec![only]), loops))
        } else if may_take_both && once_in(rng, 3) {
            format!("effect {name} {{ {attributes} {} }}\n", notes(rng, &[0, 1], false))
        } else {
            let steps = if once_in(rng, 40) { 0 } else { rng.usize(1..=most_steps) };
            script(rng, &name, &attributes, steps)
        };
        source += &rng.choice(banks).map_or(sound.clone(), |bank| format!("bank {bank} {{ {sound} }}\n"));
    }
    source
}

#[test]
fn every_layout_of_a_random_game_follows_the_model() {
    for (seed, mut rng) in seeds(40) {
        let source = game(&mut rng);
        println!("{source}");
        every_layout_agrees(&program(&source), seed, 300);
    }
}

/// With scratch and stack. Checks the driver against the model.
fn ram(program: &Program) -> usize {
    let driver = Driver::build(program).unwrap();
    driver_agrees_with_model(&driver, 0, 600);
    driver.costs().ram + driver.costs().scratch + driver.costs().stack
}

/// Eight effects of four priorities, in which no frame is like the one before.
fn effects(frames_each: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(0);
    let effect = |number: usize| {
        let frame = |frame: usize| format!("MOVI AUDF, {} MOVI AUDV, {} DONE\n", frame % 32, rng.u8(1..16));
        let frames: String = (0..frames_each).map(frame).collect();
        format!("script effect{number} {{ priority {} MOVI AUDC, {number}\n{frames} }}\n", number % 4)
    };
    (0..8).map(effect).collect()
}

#[test]
fn priorities_and_is_playing_take_no_ram() {
    let calls = "optimize ram  calls play_any, stop, is_playing";
    for (frames_each, each_channel) in [(30, 1), (100, 2)] {
        let effects = effects(frames_each).concat();
        assert_eq!(ram(&program(&format!("{calls} {effects}"))), 2 * each_channel);
        assert_eq!(ram(&program(&format!("{calls} script_channel 1 {effects}"))), each_channel);
    }
}

#[test]
fn a_song_tells_which_it_is_without_ram() {
    let songs = include_str!("songs.vcsnd");
    assert_eq!(
        ram(&program(&format!("optimize ram  calls is_playing {songs}"))),
        ram(&program(&format!("optimize ram {songs}")))
    );
}

#[test]
fn banks_add_four_bytes_of_ram() {
    let songs = |bank: usize| {
        include_str!("songs.vcsnd").replace("drone", &format!("drone{bank}")).replace("late", &format!("late{bank}"))
    };
    let effects = effects(20);
    let parts: Vec<String> =
        effects.chunks(3).enumerate().map(|(bank, effects)| songs(bank) + &effects.concat()).collect();
    let pinned: String = parts.iter().enumerate().map(|(bank, part)| format!("bank {bank} {{ {part} }}")).collect();
    let together = ram(&program(&format!("optimize ram {}", parts.concat())));
    assert!(ram(&program(&format!("optimize ram {pinned}"))) <= together + 4);
}
