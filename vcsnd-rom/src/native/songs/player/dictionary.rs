//! A library's dictionaries, as tables with an entry for each word.

use super::super::library::{Book, Library, Turn, Word};
use super::super::notes::{Note, Notes};
use super::{Packing, SPARE_BITS_SHIFT};
use crate::asm::{Code, Label};

pub const ENVELOPES: Label = Label::new("song_envelopes");
pub const PITCHES: Label = Label::new("song_pitches");
pub const WAVEFORMS: Label = Label::new("song_note_waveforms");
pub const LENGTHS: Label = Label::new("song_lengths");
pub const TEMPOS: Label = Label::new("song_tempos");

/// In a length, and so in the timer: the phrase is over.
pub const TURN_DUE: u8 = 0x80;
/// What unpacking a length takes, beyond reading it from a table.
const UNPACKING_BYTES: usize = 8;

/// Where a word keeps its length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lengths {
    InTable,
    /// The spare bits of its pitch choose among these, up to 8.
    InPitch(Vec<u8>),
    /// The low bit of its envelope joins them, for up to 16.
    InPitchAndEnvelope(Vec<u8>),
}

pub struct Dictionary<'a> {
    notes: &'a Notes,
    turn: Turn,
    pub lengths: Lengths,
}

impl<'a> Dictionary<'a> {
    pub fn new(
        notes: &'a Notes,
        library: &Library,
        turn: Turn,
        packing: Packing,
    ) -> Dictionary<'a> {
        let mut dictionary = Dictionary {
            notes,
            turn,
            lengths: Lengths::InTable,
        };
        let words: Vec<Word> = library
            .books
            .iter()
            .flat_map(|book| book.words.iter().copied())
            .collect();
        let mut lengths: Vec<u8> = words.iter().map(|word| dictionary.length(*word)).collect();
        lengths.sort_unstable();
        lengths.dedup();
        let has_spare_bits = notes.envelopes.sheets.len() == 1;
        if packing == Packing::All
            && has_spare_bits
            && lengths.len() + UNPACKING_BYTES < words.len()
        {
            let envelopes_have_spare_bit =
                notes.envelopes.cell_count() < 128 && !notes.lets_envelopes_go_on();
            match lengths.len() {
                ..=8 => dictionary.lengths = Lengths::InPitch(lengths),
                9..=16 if envelopes_have_spare_bit => {
                    dictionary.lengths = Lengths::InPitchAndEnvelope(lengths)
                }
                _ => {}
            }
        }
        dictionary
    }

    fn length(&self, word: Word) -> u8 {
        let ticks = self.notes.note(word.note).ticks;
        if word.is_last && ticks > 0 {
            ticks | TURN_DUE
        } else {
            ticks
        }
    }

    /// The tempo for each byte of a phrase from 0 up, as far as those change it.
    pub fn tempos(&self, book: &Book) -> Vec<u8> {
        let bytes_per_word = if self.turn == Turn::AtOnce { 2 } else { 1 };
        let tempos = book
            .words
            .iter()
            .map_while(|word| self.notes.note(word.note).tempo)
            .filter(|_| self.notes.has_tempos());
        tempos
            .flat_map(|tempo| std::iter::repeat_n(tempo, bytes_per_word))
            .collect()
    }

    /// One book's tables, which get this number.
    pub fn tables(&self, code: &mut Code, book: &Book, number: usize) {
        let mut table = |label: Label, meaning: &'static str, byte: &dyn Fn(Note, u8) -> u8| {
            let bytes = book
                .words
                .iter()
                .map(|word| byte(self.notes.note(word.note), self.length(*word)));
            code.comment(meaning).label(label.nth(number)).data(bytes);
        };
        let rank =
            |lengths: &[u8], length: u8| lengths.partition_point(|shorter| *shorter < length) as u8;
        match &self.lengths {
            Lengths::InPitchAndEnvelope(lengths) => {
                let meaning =
                    "Notes: twice the first cell of each, plus 1 if its length is past the eighth.";
                table(ENVELOPES, meaning, &|note, length| {
                    note.place.cursor << 1 | rank(lengths, length) >> 3
                });
            }
            _ => table(ENVELOPES, "Notes: the first cell of each.", &|note, _| {
                note.place.cursor
            }),
        }
        match &self.lengths {
            Lengths::InPitch(lengths) | Lengths::InPitchAndEnvelope(lengths) => {
                let meaning = "Its AUDF, and in the top three bits the number of its length.";
                table(PITCHES, meaning, &|note, length| {
                    note.divider | rank(lengths, length) << SPARE_BITS_SHIFT
                });
            }
            Lengths::InTable => {
                table(PITCHES, "Its AUDF.", &|note, _| {
                    note.divider | note.place.sheet << SPARE_BITS_SHIFT
                });
                table(LENGTHS, self.meaning_of_lengths(), &|_, length| length);
            }
        }
        if self.notes.envelopes.notes_have_waveforms {
            table(WAVEFORMS, "Its AUDC.", &|note, _| note.waveform);
        }
        let tempos = self.tempos(book);
        if !tempos.is_empty() {
            code.comment("The tempo that each of the first few sets.")
                .label(TEMPOS.nth(number))
                .data(tempos);
        }
    }

    /// The table that all books share if their lengths are packed.
    pub fn shared_table(&self, code: &mut Code, number: usize) {
        if let Lengths::InPitch(lengths) | Lengths::InPitchAndEnvelope(lengths) = &self.lengths {
            code.comment(self.meaning_of_lengths())
                .label(LENGTHS.nth(number))
                .data(lengths.iter().copied());
        }
    }

    fn meaning_of_lengths(&self) -> &'static str {
        match self.turn {
            Turn::AtOnce => "Lengths in ticks. 0 ends the song.",
            Turn::Later => "Lengths in ticks, plus 128 at the end of a phrase. 0 ends the song.",
        }
    }
}
