//! The interpreter plays what the model plays, within its bounds, and touches nothing else.

use crate::{build, compile, long_scripts, seeds};
use vcsnd_core::{Channel, Model, SoundId};
use vcsnd_rom::Driver;
use vcsnd_testkit::{Game, agrees_with_model, audible, cartridge_agrees_with_model};
use vcsnd_testkit::{every_layout_agrees, random};

#[test]
fn random_scripts_agree() {
    for (seed, mut rng) in seeds(150) {
        every_layout_agrees(&compile(&random::scripts(&mut rng)), seed, 150);
    }
}

#[test]
fn both_interpreters_agree_on_scripts_without_routines() {
    let mut with_both = 0;
    for (seed, mut rng) in seeds(40) {
        let mut features = random::Features::random(&mut rng);
        (features.scripts, features.routines) = (rng.usize(2..=6), 0);
        let text = random::scripts_with(&mut rng, &features);
        with_both += usize::from(every_layout_agrees(&compile(&text), seed, 150) == 2);
    }
    assert!(with_both >= 20, "only {with_both} programs have both");
}

#[test]
fn random_effects_agree() {
    for (seed, mut rng) in seeds(20) {
        agrees_with_model(&compile(&random::effects(&mut rng)), seed, 200);
    }
}

#[test]
fn scripts_of_several_pages_agree() {
    let mut played = 0;
    for (seed, mut rng) in seeds(6) {
        let program = compile(&long_scripts::program(&mut rng));
        if Driver::build(&program).is_ok() {
            played += every_layout_agrees(&program, seed, 400);
        }
    }
    assert!(played >= 5, "only {played} programs fit a bank");
}

/// Plays sound 0 on both channels to its end.
fn plays_through(text: &str) -> usize {
    let program = compile(text);
    let driver = build(&program);
    let (mut game, mut model) = (Game::new(&driver, 1), Model::new(&program));
    for channel in Channel::BOTH {
        game.play(SoundId(0), channel);
        model.play(SoundId(0), channel);
    }
    let mut frames = 0;
    while !model.is_idle() {
        let (played, meant) = (game.update(), model.update());
        assert_eq!(audible(played), audible(meant), "frame {frames} of {text}");
        frames += 1;
    }
    frames
}

#[test]
fn each_kind_of_wait_lasts_to_the_frame() {
    for frames in [1, 2, 8, 9, 255, 256, 257, 512, 513, 65535] {
        let text = format!("MOVI AUDV, 5  WAIT {frames}  MOVI AUDV, 9  WAIT 3");
        assert_eq!(plays_through(&text), frames + 4);
    }
}

#[test]
fn any_instruction_may_end_a_page() {
    let ending = "DECT R0  ZERT R1  CALL pitch, 3, R0  MOVI AUDV, 7  DONE
                  MOVI R1, 1  ZERT R0  ONGO R1  GO one  GO two
                  one: DURD R1  two: LKUP AUDF, pair, R1  WAIT 300
                  table pair { 4, 9 }
                  routine pitch(a, b) { ADDR a, b  MOVR AUDF, a  DONE }";
    for filler in 205..256 {
        let filler = "MOVI AUDC, 4\n".repeat(filler);
        for count in [1, 2] {
            plays_through(&format!("MOVI R0, {count} {filler} {ending}"));
        }
    }
}

#[test]
fn a_chain_of_tests_may_be_longer_than_a_page() {
    let chain = "CMPI R0, 1  CMPI R0, 2, LT  DECT R1\n".repeat(60);
    plays_through(&format!("MOVI R0, 3  again: {chain} MOVI AUDV, 3  MOVR AUDF, R1  DONE  DECT R0  GO again"));
}

#[test]
fn ongo_reaches_each_of_256_choices() {
    let jumps = (0..256).map(|choice| format!("GO pitch_{}\n", choice % 29));
    let pitches = (0..29).map(|n| format!("pitch_{n}: MOVI AUDF, {n}  GO next\n"));
    let (jumps, pitches) = (String::from_iter(jumps), String::from_iter(pitches));
    let text = format!("MOVI AUDV, 9  again: ONGO R0 {jumps} {pitches} next: DONE DECT R0 GO again");
    assert_eq!(plays_through(&text), 257);
}

#[test]
fn each_condition_holds_exactly_when_it_should() {
    for condition in ["EQ", "NE", "LT", "LE", "GT", "GE"] {
        // With two sets of registers the handler decodes them, and compares the other way round.
        for other in ["", "CMPR R1, R0, COND  MOVI AUDC, 1"] {
            let text = format!(
                "MOVI R1, 128  again: MOVI AUDV, 1  MOVI AUDF, 1  MOVI AUDC, 4
                 CMPR R0, R1, COND  MOVI AUDV, 2  CMPI R0, 255, COND  MOVI AUDF, 2  {other}
                 DONE  DECT R0  GO again"
            );
            plays_through(&text.replace("COND", condition));
        }
    }
}

#[test]
fn sounds_may_number_inputs_and_outputs_differently() {
    let program = compile(
        "input a in 0..=31 = 1  input b in 0..=31 = 2  input c in 0..=31 = 3  publish x  publish y
         script one { MOVI AUDV, 8  MOVR AUDF, c  MOVI y, 1  DONE  MOVR AUDF, a  MOVI x, 2  DONE  GO one }
         script two { MOVI AUDV, 9  MOVR AUDF, a  MOVI x, 3  DONE  MOVR AUDF, b  MOVI y, 4  DONE  GO two }
         script three { MOVI AUDV, 7  MOVI R0, 5  MOVR AUDF, R0  DONE  MOVR AUDF, b  DONE }",
    );
    agrees_with_model(&program, 1, 400);
}

#[test]
fn the_flag_has_a_byte_of_its_own_when_pages_need_all_eight_bits() {
    let scripts = (0..140).map(|n| format!("script s{n} {{ MOVI AUDF, {}  GO tested }}\n", n % 32));
    let fillers = (0..130).map(|n| format!("script f{n} {{ MOVI AUDV, 3  DONE }}\n"));
    let program = compile(&format!(
        "{}{}
         script tested {{ ADDI R0, 1  CALL odd  CALL keep  MOVI AUDV, 2  FLGT  MOVI AUDV, 9  DONE  GO tested }}
         routine odd() {{ MOVR R1, R0  ANDI R1, 1  ZERT R1  RETF  RETF }}
         routine keep() {{ ZERT R7  DONE }}",
        String::from_iter(fillers),
        String::from_iter(scripts.take(100)),
    ));
    agrees_with_model(&program, 1, 1500);
}

#[test]
fn the_channels_may_play_from_different_banks() {
    let program = compile(
        "bank 0 { script low { MOVI R3, 40  again: CALL note, R3  DECT R3  GO again }
                  routine note(pitch) { MOVR AUDF, pitch  TRUNC AUDV, R4  WAIT 2 } }
         bank 1 { script high { MOVI AUDV, 9  again: ADDI R0, 3  TRUNC AUDF, R0  WAIT 300  GO again } }",
    );
    agrees_with_model(&program, 1, 600);
    cartridge_agrees_with_model(&program, 1, 100);
}

#[test]
fn the_example_of_routines_agrees() {
    let program = compile(include_str!("../../../examples/routines.vcsnd"));
    assert!(program.warnings().is_empty(), "{}", program.warnings());
    agrees_with_model(&program, 1, 600);
}
