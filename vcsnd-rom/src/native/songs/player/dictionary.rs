//! A library's dictionaries: how their words are numbered, and which table holds what.

use super::super::library::{Book, Library, Turn, Word};
use super::super::notes::{Note, Notes};
use super::grid::Grid;
use super::{Packing, SPARE_BITS_SHIFT};
use crate::asm::{Code, Label};
use std::collections::BTreeMap;

pub const ENVELOPES: Label = Label::new("song_envelopes");
pub const PITCHES: Label = Label::new("song_pitches");
pub const WAVEFORMS: Label = Label::new("song_note_waveforms");
pub const LENGTHS: Label = Label::new("song_lengths");
pub const TEMPOS: Label = Label::new("song_tempos");

/// In a length, and so in the timer: the phrase is over.
pub const TURN_DUE: u8 = 0x80;

/// Where a word keeps its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lengths {
    ByWord,
    /// Beside the envelope of its column.
    ByColumn,
    /// The spare bits of its pitch choose among up to 8.
    InPitch,
    /// The low bit of its envelope joins them, for up to 16.
    InPitchAndEnvelope,
}

impl Lengths {
    pub fn are_packed(self) -> bool {
        matches!(self, Lengths::InPitch | Lengths::InPitchAndEnvelope)
    }

    /// The bytes and the cycles that reading one takes, beyond a load and a store.
    fn unpacking(self) -> (usize, usize) {
        match self {
            Lengths::ByWord | Lengths::ByColumn => (0, 0),
            Lengths::InPitch => (8, 16),
            Lengths::InPitchAndEnvelope => (10, 22),
        }
    }
}

/// The bytes and the cycles that finding a word's column takes.
const MASKING: (usize, usize) = (4, 6);

/// Code counts for more than its bytes, because its cycles are spent twice in the worst frame.
fn price((bytes, cycles): (usize, usize)) -> usize {
    bytes + cycles * 5 / 4
}

#[derive(Clone)]
pub struct Dictionary<'a> {
    notes: &'a Notes,
    books: &'a [Book],
    turn: Turn,
    /// Each length that occurs, in order.
    all_lengths: Vec<u8>,
    pub lengths: Lengths,
    /// One for each book, or none if envelopes are stored by word.
    pub grids: Vec<Grid>,
}

impl<'a> Dictionary<'a> {
    pub fn new(notes: &'a Notes, library: &'a Library, packing: Packing) -> Dictionary<'a> {
        let (books, turn) = (&library.books[..], library.turn);
        let mut plain = Dictionary {
            notes,
            books,
            turn,
            all_lengths: Vec::new(),
            lengths: Lengths::ByWord,
            grids: Vec::new(),
        };
        plain.all_lengths = books
            .iter()
            .flat_map(|book| &book.words)
            .map(|word| plain.length(*word))
            .collect();
        plain.all_lengths.sort_unstable();
        plain.all_lengths.dedup();
        if packing != Packing::All {
            return plain;
        }
        let has_spare_bits = notes.envelopes.sheets.len() == 1;
        let envelopes_have_spare_bit =
            notes.envelopes.cell_count() < 128 && !notes.lets_envelopes_go_on();
        let packed = match plain.all_lengths.len() {
            ..=8 if has_spare_bits => Some(Lengths::InPitch),
            9..=16 if envelopes_have_spare_bit => Some(Lengths::InPitchAndEnvelope),
            _ => None,
        };
        let with = |lengths| Dictionary {
            lengths,
            ..plain.clone()
        };
        let by_word = [Lengths::ByWord].into_iter().chain(packed).map(with);
        let in_grids = [Lengths::ByWord, Lengths::ByColumn]
            .into_iter()
            .chain(packed)
            .filter_map(|lengths| with(lengths).in_grids());
        by_word
            .chain(in_grids)
            .min_by_key(Dictionary::price)
            .expect("lengths can be stored by word")
    }

    fn in_grids(mut self) -> Option<Dictionary<'a>> {
        for book in self.books {
            // Those that set a tempo are told by their low numbers.
            if !self.tempos(book).is_empty() {
                return None;
            }
            let mut kinds: BTreeMap<(u8, Option<u8>), Vec<usize>> = BTreeMap::new();
            for (number, word) in book.words.iter().enumerate() {
                let length = (self.lengths == Lengths::ByColumn).then(|| self.length(*word));
                kinds
                    .entry((self.envelope(*word), length))
                    .or_default()
                    .push(number);
            }
            let kinds: Vec<Vec<usize>> = kinds.into_values().collect();
            let grid = Grid::smallest(&kinds, self.turn.most_words(), |grid| {
                self.table_bytes(grid.words.len(), grid.columns)
            })?;
            self.grids.push(grid);
        }
        Some(self)
    }

    fn table_bytes(&self, words: usize, envelopes: usize) -> usize {
        let lengths = match self.lengths {
            Lengths::ByWord => words,
            Lengths::ByColumn => envelopes,
            Lengths::InPitch | Lengths::InPitchAndEnvelope => 0,
        };
        words * (1 + usize::from(self.notes.envelopes.notes_have_waveforms)) + envelopes + lengths
    }

    fn price(&self) -> usize {
        let book = |(number, book): (usize, &Book)| match self.grids.get(number) {
            Some(grid) => self.table_bytes(grid.words.len(), grid.columns) + price(MASKING),
            None => self.table_bytes(book.words.len(), book.words.len()),
        };
        let shared_lengths = if self.lengths.are_packed() {
            self.all_lengths.len()
        } else {
            0
        };
        self.books.iter().enumerate().map(book).sum::<usize>()
            + shared_lengths
            + price(self.lengths.unpacking())
    }

    fn note(&self, word: Word) -> Note {
        self.notes.note(word.note)
    }

    fn length(&self, word: Word) -> u8 {
        let ticks = self.note(word).ticks;
        if word.is_last && ticks > 0 {
            ticks | TURN_DUE
        } else {
            ticks
        }
    }

    fn length_number(&self, word: Word) -> u8 {
        self.all_lengths
            .partition_point(|shorter| *shorter < self.length(word)) as u8
    }

    fn envelope(&self, word: Word) -> u8 {
        let cursor = self.note(word).place.cursor;
        if self.lengths == Lengths::InPitchAndEnvelope {
            cursor << 1 | self.length_number(word) >> 3
        } else {
            cursor
        }
    }

    fn pitch(&self, word: Word) -> u8 {
        let spare_bits = if self.lengths.are_packed() {
            self.length_number(word)
        } else {
            self.note(word).place.sheet
        };
        self.note(word).divider | spare_bits << SPARE_BITS_SHIFT
    }

    /// The word that has each number in a book.
    fn numbered(&self, book: usize) -> Vec<Option<usize>> {
        self.grids.get(book).map_or_else(
            || (0..self.books[book].words.len()).map(Some).collect(),
            |grid| grid.words.clone(),
        )
    }

    /// A phrase of a book, as the player reads it.
    pub fn spell(&self, book: usize, phrase: &[usize]) -> Vec<u8> {
        let numbered = self.numbered(book);
        let byte = |(word, count): (&usize, usize)| {
            let number = numbered
                .iter()
                .position(|other| *other == Some(*word))
                .expect("each word has a number") as u8;
            if self.turn == Turn::AtOnce {
                number << 1 | u8::from(count == phrase.len())
            } else {
                number
            }
        };
        phrase.iter().zip(1..).map(byte).collect()
    }

    /// The tempo for each byte of a phrase from 0 up, as far as those change it.
    pub fn tempos(&self, book: &Book) -> Vec<u8> {
        let bytes_per_word = if self.turn == Turn::AtOnce { 2 } else { 1 };
        let tempos = book
            .words
            .iter()
            .map_while(|word| self.note(*word).tempo)
            .filter(|_| self.notes.has_tempos());
        tempos
            .flat_map(|tempo| std::iter::repeat_n(tempo, bytes_per_word))
            .collect()
    }

    /// One book's tables, whose labels get `table_number`.
    pub fn tables(&self, code: &mut Code, book: usize, table_number: usize) {
        let (by_word, words) = (self.numbered(book), &self.books[book].words);
        let by_column = self
            .grids
            .get(book)
            .map_or(&by_word[..], |grid| &by_word[..grid.columns]);
        let mut table = |label: Label,
                         meaning: String,
                         numbers: &[Option<usize>],
                         byte: &dyn Fn(Word) -> u8| {
            let bytes = numbers
                .iter()
                .map(|word| word.map_or(0, |word| byte(words[word])));
            code.comment(meaning)
                .label(label.nth(table_number))
                .data(bytes);
        };
        let spare_bits = if self.lengths.are_packed() {
            ", and in the top three bits the number of its length"
        } else {
            ""
        };
        table(
            PITCHES,
            format!("Notes: the AUDF of each{spare_bits}."),
            &by_word,
            &|word| self.pitch(word),
        );
        if self.notes.envelopes.notes_have_waveforms {
            table(WAVEFORMS, "Its AUDC.".into(), &by_word, &|word| {
                self.note(word).waveform
            });
        }
        let modulo = self.grids.get(book).map_or(String::new(), |grid| {
            format!(", by the note's number modulo {}", grid.width)
        });
        let envelope = match self.lengths {
            Lengths::InPitchAndEnvelope => {
                format!("Twice its first cell, plus 1 if its length is past the eighth{modulo}.")
            }
            _ => format!("Its first cell{modulo}."),
        };
        table(ENVELOPES, envelope, by_column, &|word| self.envelope(word));
        match self.lengths {
            Lengths::ByWord => table(LENGTHS, self.meaning_of_lengths(""), &by_word, &|word| {
                self.length(word)
            }),
            Lengths::ByColumn => table(
                LENGTHS,
                self.meaning_of_lengths(&modulo),
                by_column,
                &|word| self.length(word),
            ),
            Lengths::InPitch | Lengths::InPitchAndEnvelope => {}
        }
        let tempos = self.tempos(&self.books[book]);
        if !tempos.is_empty() {
            code.comment("The tempo that each of the first few sets.")
                .label(TEMPOS.nth(table_number))
                .data(tempos);
        }
    }

    /// The table that all books share if their lengths are packed.
    pub fn shared_table(&self, code: &mut Code, table_number: usize) {
        if self.lengths.are_packed() {
            code.comment(self.meaning_of_lengths(""))
                .label(LENGTHS.nth(table_number))
                .data(self.all_lengths.iter().copied());
        }
    }

    fn meaning_of_lengths(&self, modulo: &str) -> String {
        let mark = if self.turn == Turn::Later {
            ", plus 128 at the end of a phrase"
        } else {
            ""
        };
        format!("Lengths in ticks{mark}{modulo}. 0 ends the song.")
    }
}
