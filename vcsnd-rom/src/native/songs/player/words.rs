//! A dictionary's tables.

use super::super::tables::{Turn, Word};
use super::dictionary::{Dictionary, Lengths};
use crate::asm::{Code, Label};

pub const ENVELOPES: Label = Label::new("song_envelopes");
pub const PITCHES: Label = Label::new("song_pitches");
pub const WAVEFORMS: Label = Label::new("song_note_waveforms");
pub const LENGTHS: Label = Label::new("song_lengths");
pub const TEMPOS: Label = Label::new("song_tempos");

pub fn tables(code: &mut Code, dictionary: &Dictionary<'_>, table_number: usize) {
    let by_word = dictionary.numbered();
    let (by_column, modulo) = match &dictionary.grid {
        Some(grid) => (&by_word[..grid.columns], format!(", by the note's number modulo {}", grid.width)),
        None => (&by_word[..], String::new()),
    };
    let bytes = |words: &[Option<usize>], byte: &dyn Fn(Word) -> u8| -> Vec<u8> {
        words.iter().map(|word| word.map_or(0, |word| byte(dictionary.words[word]))).collect()
    };
    let mut table = |label: Label, meaning: &str, bytes: Vec<u8>| {
        code.comment(meaning.to_owned()).label(label.nth(table_number)).data(bytes);
    };

    let pitch = match dictionary.lengths {
        Lengths::Rows => "Notes: the AUDF of each, and in the top three bits 8 less its rows.",
        lengths if lengths.are_packed() => {
            "Notes: the AUDF of each, and in the top three bits the number of its length."
        }
        _ => "Notes: the AUDF of each.",
    };
    table(PITCHES, pitch, bytes(&by_word, &|word| dictionary.pitch(word)));
    if dictionary.notes.envelopes.notes_have_waveforms {
        table(WAVEFORMS, "Its AUDC.", bytes(&by_word, &|word| dictionary.note(word).waveform));
    }

    let envelope = match dictionary.lengths {
        Lengths::InPitchAndEnvelope => {
            format!("Twice its first cell, plus 1 if its length is past the eighth{modulo}.")
        }
        _ if dictionary.cells.is_steady => format!("Its AUDC in the high nibble and its AUDV in the low{modulo}."),
        _ => format!("Its first cell{modulo}."),
    };
    table(ENVELOPES, &envelope, bytes(by_column, &|word| dictionary.envelope(word)));

    let tempos = dictionary.tempos();
    if !tempos.is_empty() {
        table(TEMPOS, "The tempo that each of the first few sets.", tempos);
    }

    let (lengths, modulo) = match dictionary.lengths {
        Lengths::Rows => return,
        Lengths::ByWord => (bytes(&by_word, &|word| dictionary.length(word)), ""),
        Lengths::ByColumn => (bytes(by_column, &|word| dictionary.length(word)), &*modulo),
        Lengths::InPitch | Lengths::InPitchAndEnvelope => (dictionary.all_lengths.clone(), ""),
    };
    let mark = if dictionary.turn == Turn::Later { ", plus 128 at the end of a phrase" } else { "" };
    table(LENGTHS, &format!("Lengths in ticks{mark}{modulo}. 0 ends the song."), lengths);
}
