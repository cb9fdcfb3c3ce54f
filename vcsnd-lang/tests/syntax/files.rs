//! Files as people save them.

use crate::{assert_refused, code, module, read, sources};
use pretty_assertions::assert_eq;
use vcsnd_core::ir::{Instr, Operand, Value};
use vcsnd_lang::Sources;
use vcsnd_lang::lex::quote;

const CLEAN: &str = "; café\nagain:\n    MOVI AUDV, 8 ; loud\nDONE // naïve\n    GO again\n";

fn file(bytes: &[u8]) -> Sources {
    let mut sources = Sources::new();
    sources.add_file("test.vcsnd", bytes).unwrap();
    sources
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

/// The ways in which editors save `text`.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        text.replace(' ', "\t").into(),
        text.replace(' ', "\u{A0}").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        windows.into(),
        latin1(text),
    ]
}

#[test]
fn every_way_of_saving_gives_the_same_code() {
    for bytes in savings(CLEAN) {
        assert_eq!(code(&file(&bytes)), code(&sources(CLEAN)), "{bytes:?}");
    }
}

#[test]
fn every_way_of_saving_gives_the_same_places() {
    for (text, place) in [("MOVI R8, 1", "test.vcsnd:1:6"), (&CLEAN.replace('8', "16"), "test.vcsnd:3:16")] {
        for bytes in savings(text) {
            let sources = file(&bytes);
            let (_, diagnostics) = read(&sources);
            let error = diagnostics.iter().next().unwrap();
            assert_eq!(sources.location(error).unwrap().to_string(), place, "{bytes:?}");
        }
    }
}

#[test]
fn spans_count_the_bytes_of_the_file_as_it_was_saved() {
    for saved in ["\u{FEFF}; 🎵\r\nDONE\r\nMOVI AUDV, 16\r\n", "; é\rDONE\r\r\nMOVI AUDV, 16\r"] {
        let (_, diagnostics) = read(&file(saved.as_bytes()));
        assert_eq!(&saved[diagnostics.iter().next().unwrap().span.unwrap().bytes()], "16");
    }
}

#[test]
fn files_that_are_joined_keep_working() {
    assert_eq!(code(&file("\u{FEFF}DONE\n\u{FEFF}DONE\n".as_bytes())).len(), 3);
}

#[test]
fn a_title_in_another_encoding_is_refused_rather_than_garbled() {
    assert_refused(&file(&latin1("title \"café\" DONE")), "save the file as UTF-8");
}

#[test]
fn a_binary_file_gives_one_error() {
    for bytes in [(0..=255).collect(), utf16(CLEAN, u16::to_le_bytes)] {
        let errors = Sources::new().add_file("game.bin", &bytes).unwrap_err();
        assert_eq!(errors.error_count(), 1);
        assert!(errors.to_string().contains("game.bin is not a text file"), "{errors}");
    }
}

#[test]
fn every_byte_can_be_written_in_every_form() {
    for byte in 0..=255_u8 {
        let forms =
            format!("${byte:02X} ${byte:x} #${byte:02X} 0x{byte:02X} %{byte:08b} 0b{byte:b} {byte} {}", byte as i8);
        for form in forms.split(' ') {
            let code = code(&sources(&format!("MOVI R0, {form}")));
            assert!(matches!(code[0], Instr::Move(_, Operand::Value(Value::Known(value))) if value == byte), "{form}");
        }
    }
}

#[test]
fn any_title_can_be_quoted() {
    let title = "a \"b\" \\ 'c'\r\n\t\0; // /* é \u{301}\u{7f}\u{202e}\u{FFFD} 🎵";
    let module = module(&sources(&format!("title {} DONE", quote(title))));
    assert_eq!(module.sounds[0].title.as_deref(), Some(title));
}

#[test]
fn any_file_name_gives_its_script_a_name() {
    let names =
        [("a/zap.vcsnd", "zap"), ("big bang-2.txt", "big_bang_2"), ("1up", "_1up"), ("r0.vcsnd", "_r0"), ("", "_")];
    for (file, name) in names {
        assert_eq!(module(Sources::new().add_text(file, "DONE")).sounds[0].name, name);
    }
}
