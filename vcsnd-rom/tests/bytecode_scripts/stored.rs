//! Stored bytecode, its disassembly, and sounds that are linked after they were compiled.

use crate::{build, long_scripts, seeds};
use pretty_assertions::assert_eq;
use vcsnd_core::{Backend, Channel, Model, Optimize, Program, Settings};
use vcsnd_lang::Sources;
use vcsnd_lang::link::{Part, link};
use vcsnd_lang::stored::{Portable, disassemble, portable, store};
use vcsnd_rom::Addresses;
use vcsnd_testkit::{Game, agrees_with_model, audible, random, settings};

/// It has every opcode's form, and every field of the header.
pub const GOLDEN_SOURCE: &str = include_str!("version_1.vcsnd");
pub const GOLDEN_FILE: &[u8] = include_bytes!("version_1.vcsb");

/// Between them they have every extension.
pub const GOLDEN_2: [(&str, &[u8]); 3] = [
    (include_str!("version_2.vcsnd"), include_bytes!("version_2.vcsb")),
    (include_str!("version_2_one_channel.vcsnd"), include_bytes!("version_2_one_channel.vcsb")),
    (include_str!("version_2_steering.vcsnd"), include_bytes!("version_2_steering.vcsb")),
];

fn plain(text: &str) -> Program {
    vcsnd_testkit::compile(text, &Settings::default())
}

fn assert_round_trip(text: &str) {
    let program = plain(text);
    let file = store(&program).unwrap();
    let listing = disassemble(&file).unwrap();
    let again = plain(&listing);
    assert!(store(&again).unwrap() == file, "{text}\nbecame\n{listing}");
    assert_eq!(again.module().settings, program.module().settings);
    assert_eq!(again.sounds().count(), program.sounds().count());
    for (sound, name) in program.sounds() {
        assert_eq!(again.sound(name), Some(sound));
        let steering = |program: &Program| {
            let sound = &program.module()[sound];
            (sound.holds_song, sound.background, sound.pace, sound.cues.clone(), sound.partner)
        };
        assert_eq!(steering(&again), steering(&program));
        let mut models = [&program, &again].map(Model::new);
        for model in &mut models {
            model.play(sound, Channel::Zero);
        }
        for _ in 0..100 {
            let [first, second] = models.each_mut().map(|model| audible(model.update()));
            assert_eq!(first, second, "{name} in\n{text}\nbecame\n{listing}");
        }
    }
}

#[test]
fn a_disassembly_plays_the_same_and_compiles_to_the_same_file() {
    for (seed, mut rng) in seeds(72) {
        assert_round_trip(&match seed % 24 {
            0 => long_scripts::program(&mut rng),
            1..=6 => random::program(&mut rng),
            7..=11 => random::game(&mut rng),
            12..=14 => random::expression::effect(&mut rng, "jingle", None),
            _ => random::scripts(&mut rng),
        });
    }
}

#[test]
fn names_that_hide_others_survive() {
    assert_round_trip(
        "input label_1 in 0..=1 = 0  input argument_0 in 0..=1 = 1
         script a { table t { 1, 2 }  x: LKUP AUDV, t, label_1  CALL t_2, 1  GO x }
         script b { table t { 3, 4 }  table a { 5 }  LKUP AUDV, t, label_1  LKUP AUDF, a, R0  DONE }
         routine t_2(n) { MOVR AUDF, argument_0  DONE }",
    );
}

#[test]
fn files_whose_sources_go_together_go_together_too() {
    let mut sources = Sources::new();
    for name in ["one", "two"] {
        let text = format!("script {name} {{ LKUP AUDV, level, R0  DONE  table level {{ 9 }} }}");
        let file = store(&plain(&text)).unwrap();
        sources.add_file(name, &file).unwrap();
    }
    let program = vcsnd_lang::compile(&sources, &Settings::default()).unwrap();
    assert_eq!(program.sounds().count(), 2);
}

#[test]
fn odd_ends_of_blocks_survive() {
    for text in [
        "script empty { }",
        "drum late { wave 8  pitch 1  volume 0 9 }  effect e { tempo 1 frame  channel 0 { wave 4 C5 } channel 1 { late } }",
        "ZERT R0  STOP",
        "ZERT R0  GO end  end:",
        "STOP  STOP  DONE",
        "again: DONE  ZERT R0  ZERT R1  GO again",
        "MOVI AUDV, 3  WAIT 1  GO end  end: STOP",
    ] {
        assert_round_trip(text);
    }
}

#[test]
fn a_disassembly_reads_like_source() {
    let text = r#"tv pal
        bank 1 { script siren { title "A \"siren\"" priority 3
            again: CALL step, 4  ADDI R0, 1  ANDI R0, 1  GO again } }
        routine step(frames) { LKUP AUDV, levels, R1  DURD frames }
        table levels { 8, 12 }"#;
    let expected = r#"tv pal

bank 1 {
    script siren {
        title "A \"siren\""
        priority 3
    label_1:
        CALL step, 4
        ADDI REG0, 1
        ANDI REG0, 1
        GO label_1
    }
}

routine step(argument_0) {
    LKUP AUDV, levels, REG1
    DURD REG0
    table levels {
        8, 12
    }
}
"#;
    let file = store(&plain(text)).unwrap();
    assert_eq!(disassemble(&file).unwrap(), expected);
}

/// If this fails, the promise is broken: the file is never to be written again.
#[test]
fn format_version_1_has_not_changed() {
    assert!(store(&plain(GOLDEN_SOURCE)).unwrap() == GOLDEN_FILE);
    let reread = plain(&disassemble(GOLDEN_FILE).unwrap());
    assert!(store(&reread).unwrap() == GOLDEN_FILE);
    agrees_with_model(&reread, 1, 600);
}

/// These files are never to be written again either.
#[test]
fn format_version_2_has_not_changed() {
    for (source, file) in GOLDEN_2 {
        assert!(store(&plain(source)).unwrap() == file);
        assert_round_trip(source);
    }
    let listing = disassemble(GOLDEN_2[0].1).unwrap();
    for part in
        ["budget 3000 bytes rom", "bank 7 { budget 1500 bytes rom }", "effect fanfare", "script coin {\n    holds_song"]
    {
        assert!(listing.contains(part), "{listing}");
    }
    agrees_with_model(&plain(&listing), 1, 600);
}

#[test]
fn only_what_format_1_cannot_hold_is_written_in_format_2() {
    let effect = "effect e { allow same_tone  channel 1 { wave 4  mf C5/12 } }";
    let version = |text: &str| store(&plain(&format!("{text} {effect}"))).unwrap()[5];
    for old in ["", "optimize speed  size 8k  calls pause", "bank 7 { script s { DONE } }"] {
        assert_eq!(version(old), 1, "{old}");
    }
    let jingle = "effect j { channel 0 { wave 4 C5 } channel 1 { wave 4 C5 } }";
    let settings = ["optimize ram", "size 2k", "song_channel 0", "script_channel 1", "budget 900 bytes rom"];
    for new in settings.into_iter().chain(["bank 8 { script s { DONE } }", "script s { holds_song  DONE }", jingle]) {
        assert_eq!(version(new), 2, "{new}");
    }
}

#[test]
fn the_golden_file_has_every_row_of_opcodes() {
    use vcsnd_core::bytecode::script::{Form, OPCODES};
    let program = plain(GOLDEN_SOURCE);
    let units = program.module().units().into_iter();
    let units = units.map(|unit| vcsnd_core::bytecode::encode_unit(program.module(), &unit));
    let rows = Vec::from_iter(units.flat_map(|it| it.ops).map(|it| it.op.row));
    for row in OPCODES.iter().filter(|row| row.form != Form::Pad) {
        assert!(rows.contains(&row), "{row:?}");
    }
}

fn rom(program: &Program) -> Vec<u8> {
    let addresses = Addresses { rom: 0xF123, ram: 0x80, temp: None };
    build(program).link(addresses).unwrap().remove(0).bytes
}

#[test]
fn linked_sounds_keep_their_bytes() {
    let sounds = [
        "input speed in 0..=3 = 1  input pitch in 0..=31 = 9  publish beat
         MOVR AUDF, pitch  LKUP AUDV, t, speed  MOVI beat, 1  CALL hold, 3
         table t { 3, 5, 7, 9 }  routine hold(n) { DURD n }",
        "publish mood  publish beat  input pitch in 0..=31 = 9  input level in 0..=1 = 0
         LKUP AUDV, t, level  MOVR AUDF, pitch  MOVI mood, 2  MOVI beat, 3  MOVI R5, 2  CALL hold
         table t { 4, 6 }  routine hold() { DURD R5 }",
    ];
    let sounds = sounds.map(|text| portable(&plain(text)).unwrap());
    let parts = sounds.iter().zip(["hold", "t"]);
    let parts = parts.map(|(Portable { header, bytes, .. }, name)| Part { name, header, bytes });
    let program = link(&Vec::from_iter(parts), &settings(Backend::Bytecode, Optimize::Size)).unwrap();
    assert_eq!(program.module().inputs.len(), 3);
    let rom = rom(&program);
    for Portable { bytes, .. } in &sounds {
        assert!(rom.windows(bytes.len()).any(|window| window == bytes));
    }
    agrees_with_model(&program, 1, 200);
}

#[test]
fn a_linked_song_follows_its_own_input() {
    let sounds = [
        "input level in 0..=3  MOVR AUDV, level  DONE",
        "input pace in 2..=9  song s { tempo pace frames  channel 0 { wave 4 C5 } }",
    ];
    let sounds = sounds.map(|text| portable(&plain(text)).unwrap());
    let parts =
        sounds.iter().zip(["a", "b"]).map(|(Portable { header, bytes, .. }, name)| Part { name, header, bytes });
    let program = link(&Vec::from_iter(parts), &Settings::default()).unwrap();
    assert_eq!(program.module().sounds[1].pace, program.input("pace"));
}

#[test]
fn a_const_expression_is_added_to_one_byte() {
    let template = "MOVI AUDC, <1>  MOVI R0, <2>  LKUP AUDF, t, R1  CALL r, <3>  CMPI R0, <4>  DONE
                    MOVI AUDV, <5>  DONE  table t { <6> }  routine r(a) { ADDI a, <7>  DURD a }";
    let mut sources = Sources::new();
    sources.add_tokens("tokens", template.replace('<', "{V").replace('>', "}"));
    let open = vcsnd_lang::compile(&sources, &Settings::default()).unwrap();
    let mut patched = portable(&open).unwrap();
    assert_eq!(patched.patches.len(), 7);
    for (offset, value) in std::mem::take(&mut patched.patches) {
        let expression = &template.replace('<', "{V")[open.module()[value].span.bytes()];
        let digit = expression.bytes().find(u8::is_ascii_digit).unwrap();
        patched.bytes[offset] += digit - b'0';
    }
    let known = plain(&template.replace(['<', '>'], ""));
    assert_eq!(patched.bytes, portable(&known).unwrap().bytes);
    Game::new(&build(&open), 1);
}

#[test]
fn a_unit_past_the_formats_limit_is_refused() {
    let program = plain(&"MOVI R0, 1  DONE\n".repeat(22_000));
    let errors = store(&program).unwrap_err().to_string();
    assert!(errors.contains("the limit is 65536"), "{errors}");
}
