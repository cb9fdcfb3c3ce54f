//! A file that is not what vcsnd wrote gets a clear error, or else is some other program. Nothing panics.

use crate::seeds;
use crate::stored::{GOLDEN_2, GOLDEN_FILE, GOLDEN_SOURCE};
use fastrand::Rng;
use vcsnd_core::Settings;
use vcsnd_lang::Sources;
use vcsnd_lang::stored::{disassemble, is_stored, portable};
use vcsnd_testkit::{compile, random};

fn complaint(file: &[u8]) -> String {
    disassemble(file).unwrap_err().to_string()
}

#[test]
fn a_file_that_is_cut_off_anywhere_says_so() {
    for size in 1..GOLDEN_FILE.len() {
        assert!(is_stored(&GOLDEN_FILE[..size]));
        let expected = format!("the bytecode is cut off at byte {size}");
        assert_eq!(complaint(&GOLDEN_FILE[..size]), expected);
    }
}

#[test]
fn a_change_to_any_byte_is_noticed() {
    for offset in 0..GOLDEN_FILE.len() {
        let mut file = GOLDEN_FILE.to_vec();
        file[offset] ^= 1 << (offset % 8);
        assert!(disassemble(&file).is_err(), "byte {offset}");
    }
}

#[test]
fn other_files_are_told_apart() {
    let mut newer = GOLDEN_FILE.to_vec();
    newer[5] = 3;
    let expected = "the bytecode has format version 3, and this vcsnd reads versions 1 to 2";
    assert_eq!(complaint(&newer), expected);
    let longer = [GOLDEN_FILE, b"\n"].concat();
    assert!(complaint(&longer).ends_with("there are bytes after the end"));
    for text in [&b""[..], GOLDEN_SOURCE.as_bytes()] {
        assert!(!is_stored(text));
        assert_eq!(complaint(text), "it does not start as vcsnd's bytecode does");
    }
}

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let offset = rng.usize(..bytes.len());
    match rng.u8(..12) {
        0 if bytes.len() > 1 => _ = bytes.remove(offset),
        1 => bytes.insert(offset, rng.u8(..)),
        2 => bytes[offset] = rng.choice([0, 1, 0x7F, 0x80, 0xFF]).unwrap(),
        3..=5 => bytes[offset] = bytes[rng.usize(..bytes.len())],
        6..=8 => bytes[offset] = bytes[offset].wrapping_add_signed(rng.i8(-2..=2)),
        _ => bytes[offset] = rng.u8(..),
    }
}

/// A part has no checksum, so each change reaches the decoder.
#[test]
fn the_decoder_survives_fuzzing() {
    let (mut refused, mut read) = (0, 0);
    for (seed, mut rng) in seeds(40) {
        let text = match seed % 8 {
            0 => GOLDEN_SOURCE.to_owned(),
            1 => GOLDEN_2[0].0.to_owned(),
            3 => GOLDEN_2[2].0.to_owned(),
            2 => random::expression::effect(&mut rng, "jingle", None),
            _ => random::program(&mut rng),
        };
        let whole = portable(&compile(&text, &Settings::default())).unwrap();
        for round in 0..200 {
            let mut damaged = whole.clone();
            for _ in 0..rng.usize(1..4) {
                let in_header = rng.u8(..4) == 0;
                mutate(if in_header { &mut damaged.header } else { &mut damaged.bytes }, &mut rng);
            }
            let Ok(source) = disassemble(&damaged.file()) else {
                refused += 1;
                continue;
            };
            read += 1;
            if round % 20 == 0 {
                let mut sources = Sources::new();
                sources.add_text("fuzzed", source);
                let program = vcsnd_lang::compile(&sources, &Settings::default());
                program.iter().for_each(|it| drop(portable(it)));
            }
        }
    }
    assert!(refused > 500 && read > 500, "{refused} and {read}");
}
