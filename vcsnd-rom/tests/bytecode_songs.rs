//! The player of songs in bytecode, on an emulated 6502 against the model.

use fastrand::Rng;
use vcsnd_core::bytecode::song::{encode, lay_out};
use vcsnd_core::{Backend, Channel, Cycles, Model, Optimize, Program, SoundId};
use vcsnd_rom::Driver;
use vcsnd_testkit::{Game, agrees_with_model, audible, cartridge_agrees_with_model, compile, random, settings};

const PLAIN: &str = "song plain {
    envelope pluck { volume 12 9 [6] }
    track 0 { LOOP NOTE pluck, 4, 17, 6  NOTE pluck, 4, 14, 3 }
    track 1 { REST 2  LOOP NOTE pluck, 6, 9, 4 }
}";

const RICH: &str = "song rich {
    rate 20000
    envelope lead { volume 15 12 [9 8]  pitch 0 -8 7 0 }
    envelope kick { volume 14 8 [0]  wave 15 8  pitch 20 31 }
    track 0 { NOTE lead, 4, 3, 2  LOOP SLUR 12, 30, 2  TEMPO 65536  HOLD 3  TEMPO 9000  REST 1  NOTE lead, 1, 0, 1 }
    track 1 { LOOP NOTE kick, 1  HOLD 1  NOTE lead, 6, 9, 1 }
}";

const SHORT: &str = "song short {
    envelope organ { volume [7] }
    track 0 { NOTE organ, 4, 17, 5 }
    track 1 { REST 1  NOTE organ, 12, 9, 4 }
}";

const EFFECT: &str = "script zap { MOVI AUDC, 8  MOVI AUDF, 2  MOVI AUDV, 5  WAIT 5 }";

fn program(text: &str) -> Program {
    compile(text, &settings(Backend::Bytecode, Optimize::Size))
}

/// Plays sound 0 undisturbed, `offset` bytes into the bank, and returns the longest frame.
fn plays_through(driver: &Driver<'_>, offset: usize, frames: usize) -> Cycles {
    let mut game = Game::at(driver, offset, 0);
    let mut model = Model::new(driver.program());
    game.play(SoundId(0), Channel::Zero);
    model.play(SoundId(0), Channel::Zero);
    let times = (0..frames).map(|frame| {
        assert_eq!(audible(game.update()), audible(model.update()), "frame {frame} at offset {offset}");
        game.cycles
    });
    times.max().unwrap()
}

/// A song whose tracks, phrases and envelopes each take several pages, with `pitches` for each kind of note.
fn sprawling(seed: u64, pitches: u8) -> String {
    let mut random = Rng::with_seed(seed);
    let mut text = "song long {\n".to_owned();
    for number in 0..6 {
        let volumes: Vec<String> = (0..random.usize(30..=120)).map(|_| random.u8(1..16).to_string()).collect();
        let wave = if number == 0 { "wave 8 3  pitch 9" } else { "" };
        text += &format!("envelope e{number} {{ volume [{}] {wave} }}\n", volumes.join(" "));
    }
    for track in 0..2 {
        let note = |random: &mut Rng| match random.u8(..40) {
            0 => "NOTE e0, 2\n".to_owned(),
            1 if track == 0 => format!("TEMPO {}  REST 1\n", random.u32(50_000..=65_536)),
            _ => format!("NOTE e{}, 4, {}, {}\n", random.u8(1..6), random.u8(..pitches), random.u8(1..4)),
        };
        let notes: Vec<String> = (0..200).map(|_| note(&mut random)).collect();
        let repeats = (0..100).map(|_| notes[random.usize(..188)..][..12].concat());
        text += &format!("track {track} {{ {} LOOP {} }}\n", notes.concat(), repeats.collect::<String>());
    }
    text + "}"
}

#[test]
fn the_driver_holds_the_portable_bytes_as_they_are() {
    let program = program(RICH);
    let bytes = encode(program.module().sounds[0].song().unwrap()).unwrap();
    let cartridge = vcsnd_rom::Cartridge::build(&program).unwrap();
    assert!(cartridge.bytes().windows(bytes.len()).any(|run| run == bytes));
}

#[test]
fn a_song_plays_at_any_address_within_a_close_bound() {
    for text in [PLAIN, RICH, SHORT] {
        let program = program(text);
        let driver = Driver::build(&program).unwrap();
        let bound = driver.costs().worst_frame;
        for offset in (0..256).step_by(5) {
            let longest = plays_through(&driver, offset, 400);
            assert!(bound.0 * 100 <= longest.0 * 115, "{bound} for {longest} cycles in {text}");
        }
    }
}

#[test]
fn a_song_pays_only_for_what_it_uses() {
    let costs = [PLAIN, RICH].map(|text| {
        let program = program(text);
        let song = encode(program.module().sounds[0].song().unwrap()).unwrap();
        let driver = Driver::build(&program).unwrap();
        let costs = driver.costs();
        (costs.banks[0].used - song.len(), costs.ram, costs.scratch, costs.worst_frame.0)
    });
    assert_eq!(costs, [(183, 14, 2, 546), (279, 18, 2, 632)]);
}

#[test]
fn songs_of_many_pages_play_through_their_loop() {
    for (seed, pitches) in [(0, 2), (1, 8), (2, 32), (3, 32)] {
        let program = program(&sprawling(seed, pitches));
        let encoded = lay_out(program.module().sounds[0].song().unwrap());
        assert_eq!((encoded.has_far_events, encoded.has_inline_events), (pitches > 2, pitches > 8));
        plays_through(&Driver::build(&program).unwrap(), 77 * seed as usize, 4500);
    }
}

#[test]
fn songs_replace_each_other_and_keep_time_under_effects() {
    for (seed, calls) in ["", "calls pause, is_playing", "calls stop, stop_song, stop_all, play_any"].iter().enumerate()
    {
        for sounds in [&[SHORT][..], &[RICH, EFFECT], &[PLAIN, SHORT], &[EFFECT, SHORT, RICH, PLAIN]] {
            let program = program(&format!("{calls}\n{}", sounds.join("\n")));
            agrees_with_model(&program, seed as u64, 1500);
        }
    }
}

#[test]
fn songs_play_from_either_bank_of_a_cartridge() {
    let program = program(&format!("bank 0 {{ {RICH} {EFFECT} }} bank 1 {{ {PLAIN} {SHORT} }}"));
    agrees_with_model(&program, 0, 2000);
    cartridge_agrees_with_model(&program, 0, 400);
}

#[test]
fn random_songs_agree_with_the_model() {
    for (seed, mut rng) in vcsnd_seeds::seeds(120) {
        let program = program(&random::song(&mut rng));
        agrees_with_model(&program, seed, 500);
    }
}

#[test]
fn a_song_that_is_too_large_is_refused_with_its_size() {
    let notes: String = (0..1000).map(|count| format!("NOTE a, 4, {}, {}\n", count % 32, 1 + count / 32)).collect();
    let text =
        format!("song vast {{ envelope a {{ volume [8] }} track 0 {{ LOOP {notes} }} track 1 {{ LOOP REST 1 }} }}");
    let errors = Driver::build(&program(&text)).err().unwrap().to_string();
    assert!(errors.contains("vast") && errors.contains("too many"), "{errors}");
}
