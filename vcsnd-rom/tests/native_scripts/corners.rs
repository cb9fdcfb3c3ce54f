//! What random programs seldom hold.

use super::{Witness, native};
use vcsnd_core::ir::{Extern, ExternId, Instr, Operand, Value};
use vcsnd_core::{Channel, Diagnostics, Model, Optimize, SoundId, Span};
use vcsnd_rom::{Addresses, Driver};
use vcsnd_testkit::{Game, audible, every_layout_agrees};

fn plays(source: &str) {
    let _witness = Witness(source);
    every_layout_agrees(&native(source, Optimize::Size), 1, 600);
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

#[test]
fn waits_on_each_side_of_a_whole_round() {
    let waits = [1, 2, 3, 4, 255, 256, 257, 511, 512, 513, 65535];
    let source = lines(waits.len(), |number| format!("MOVI AUDV, {} WAIT {}", number + 1, waits[number]));
    let program = native(&source, Optimize::Size);
    for driver in Driver::every_layout(&program) {
        let (mut game, mut model) = (Game::new(&driver, 0), Model::new(&program));
        game.play(SoundId(0), Channel::One);
        model.play(SoundId(0), Channel::One);
        while !model.is_idle() {
            assert_eq!(audible(game.update()), audible(model.update()));
        }
    }
}

#[test]
fn held_pitches_whose_bytes_would_read_as_a_stop_or_as_code() {
    plays(
        "input unused in 0..=1 = 0  MOVI AUDC, 4 MOVI AUDV, 9 MOVI AUDF, 7 DONE  MOVI AUDF, 0 WAIT 9  MOVI AUDF, 3 WAIT 300",
    );
    plays(
        "input volume in 1..=15 = 5  MOVR AUDV, volume DONE  MOVI AUDF, 1 WAIT 9  MOVI AUDF, 0 WAIT 9  MOVI AUDF, 3 WAIT 9",
    );
}

#[test]
fn choices_among_many_and_among_scattered_ones() {
    for index in ["MOVR REG0, pick", "MOVR REG0, pick ANDI REG0, 42", "MOVR REG0, pick ANDI REG0, 7 ADDI REG0, 50"] {
        let list = lines(64, |choice| format!("GO choice{choice}"));
        let choices = lines(64, |choice| format!("choice{choice}: MOVI AUDF, {} GO next", choice % 32));
        plays(&format!("input pick in 0..=63 = 0  MOVI AUDV, 8 next: DONE {index} ONGO REG0 {list} {choices}"));
    }
}

#[test]
fn a_routine_that_sleeps_returns_to_each_of_many_callers_at_two_depths() {
    let calls = lines(9, |pitch| format!("CALL note, {pitch} CALL twice, {}, 2", pitch + 9));
    plays(&format!(
        "script tune {{ MOVI AUDC, 4 MOVI REG0, 15 {calls} }}
        routine twice(pitch, gap) {{ CALL note, pitch DURD gap CALL note, pitch MOVI AUDV, 0 DIV2 REG2 }}
        routine note(pitch) {{ MOVR AUDF, pitch MOVR AUDV, REG1 WAIT 2 }}"
    ));
}

#[test]
fn more_places_to_wake_than_a_byte_can_number() {
    let source = |frames| {
        format!("input step in 1..=9 = 1 {}", lines(frames, |_| "ADDR REG0, step MOVR AUDV, REG0 DONE".into()))
    };
    let layouts = |frames| {
        let program = native(&source(frames), Optimize::Size);
        every_layout_agrees(&program, 1, 600);
        let drivers = Driver::every_layout(&program);
        drivers.iter().any(|driver| driver.costs().banks[0].layout == "state machine")
    };
    assert!(layouts(200));
    assert!(!layouts(256));
}

#[test]
fn routines_that_each_call_the_next_twice_are_compiled_once_each() {
    let routines = lines(10, |level| format!("routine level{level} {{ CALL level{0} CALL level{0} }}", level + 1));
    let source =
        format!("script deep {{ CALL level0 }} {routines} routine level10 {{ ADDI REG0, 1 MOVR AUDV, REG0 DONE }}");
    plays(&source);
    let program = native(&source, Optimize::Size);
    assert!(Driver::build(&program).unwrap().costs().banks[0].used < 350);
}

#[test]
fn scripts_that_do_next_to_nothing() {
    for source in ["STOP", "DONE", "again: DONE GO again", "MOVI AUDV, 5 again: WAIT 3 GO again", "DURD REG0"] {
        for setting in ["", "calls stop, is_playing"] {
            plays(&format!("{setting} script first {{ {source} }}"));
            plays(&format!("{setting} script first {{ {source} }} script second {{ GO first }}"));
        }
    }
}

#[test]
fn effects_with_more_frames_than_one_table_holds() {
    let effect = |number: usize| {
        let frames = lines(21, |step| format!("MOVI AUDF, {} MOVI AUDV, {} WAIT 6", number + step, step % 16));
        format!("script effect{number} {{ MOVI AUDC, {number} {frames} }}")
    };
    for setting in ["", "calls is_playing"] {
        let source = format!("{setting} {}", lines(3, effect));
        plays(&source);
        let program = native(&source, Optimize::Speed);
        assert!(Driver::build(&program).unwrap().costs().worst_frame.0 <= 94);
    }
}

#[test]
fn each_use_of_a_const_expression_is_left_for_the_macro_to_patch() {
    const STAND_IN: Value = Value::Known(13);
    let source = "MOVI AUDC, 13 MOVI AUDV, 9 DONE  MOVI REG0, 13
        again: ADDI REG0, 13 CMPI REG0, 13, LE ADDI REG0, 1 MOVR AUDF, REG0
        XORI REG1, 1 LKUP AUDV, levels, REG1 DONE GO again
        table levels { 5, 13 }";
    let mut module = native(source, Optimize::Size).module().clone();
    let operands = module.code.iter_mut().filter_map(|op| match &mut op.instr {
        Instr::Move(_, Operand::Value(value))
        | Instr::Alu(_, _, Operand::Value(value))
        | Instr::Compare(_, Operand::Value(value), _) => Some(value),
        _ => None,
    });
    for value in operands.chain(&mut module.tables[0].entries).filter(|value| **value == STAND_IN) {
        *value = Value::Extern(ExternId(module.externs.len()));
        module.externs.push(Extern { span: Span::default(), range: 0..=3 });
    }
    let program = vcsnd_lang::check::prove(module, Diagnostics::default()).unwrap();

    // Unpatched, each stands for 0, which is also what the model takes it for.
    every_layout_agrees(&program, 1, 100);
    for driver in Driver::every_layout(&program) {
        let addresses = Addresses { rom: 0xF000, ram: 0x80, temp: None };
        let patches = &driver.link(addresses).unwrap()[0].patches;
        let is_patched = |value| patches.iter().any(|patch| patch.value == ExternId(value));
        assert!((0..5).all(is_patched), "{patches:?}");
    }
}

#[test]
fn the_last_instruction_of_all_may_need_no_code() {
    // The last `DONE` notes down state 3, which is the volume that was just loaded.
    plays("again: DONE MOVI AUDV, 3 DONE GO again");
    // Each choice ends the frame with nothing to note down.
    plays(
        "input pick in 0..=1 = 0  MOVI AUDV, 3 DONE
        again: MOVR AUDF, pick MOVR REG0, pick ONGO REG0 GO first GO second
        first: DONE GO again
        second: DONE GO again",
    );
}
