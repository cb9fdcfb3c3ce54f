//! A book's dictionary: how its words are numbered, and which byte holds what.

use super::super::library::{Turn, Word};
use super::super::notes::{Note, Notes};
use super::grid::Grid;
use super::{Packing, SPARE_BITS_SHIFT};
use std::collections::BTreeMap;

/// In a length, and so in the timer: the phrase is over.
pub const TURN_DUE: u8 = 0x80;

/// Where a word keeps its length.
#[derive(Clone, Copy, PartialEq)]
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
    pub notes: &'a Notes,
    pub words: &'a [Word],
    pub turn: Turn,
    /// Each length that occurs, in order.
    pub all_lengths: Vec<u8>,
    pub lengths: Lengths,
    /// Without one, envelopes are stored by word.
    pub grid: Option<Grid>,
}

impl<'a> Dictionary<'a> {
    pub fn new(notes: &'a Notes, words: &'a [Word], turn: Turn, packing: Packing) -> Dictionary<'a> {
        let mut plain =
            Dictionary { notes, words, turn, all_lengths: Vec::new(), lengths: Lengths::ByWord, grid: None };
        plain.all_lengths = words.iter().map(|word| plain.length(*word)).collect();
        plain.all_lengths.sort();
        plain.all_lengths.dedup();
        if packing != Packing::All {
            return plain;
        }
        let has_spare_bits = notes.envelopes.sheets.len() == 1;
        // A cursor of 0 is not stored, so its low bit could not be shifted out.
        let can_double = |word: &Word| (1..128).contains(&plain.note(*word).place.cursor);
        let packed = match plain.all_lengths.len() {
            ..=8 if has_spare_bits => Some(Lengths::InPitch),
            9..=16 if has_spare_bits && words.iter().all(can_double) => Some(Lengths::InPitchAndEnvelope),
            _ => None,
        };
        let with = |lengths| Dictionary { lengths, ..plain.clone() };
        let mut choices = vec![with(Lengths::ByWord)];
        choices.extend(packed.map(with));
        for &lengths in &[Some(Lengths::ByWord), Some(Lengths::ByColumn), packed] {
            choices.extend(lengths.and_then(|lengths| with(lengths).in_grid()));
        }
        choices.into_iter().min_by_key(Dictionary::price).expect("lengths can be stored by word")
    }

    fn in_grid(mut self) -> Option<Dictionary<'a>> {
        // Those that set a tempo are told by their low numbers.
        if !self.tempos().is_empty() {
            return None;
        }
        let mut kinds: BTreeMap<(u8, Option<u8>), Vec<usize>> = BTreeMap::new();
        for (number, word) in self.words.iter().enumerate() {
            let length = (self.lengths == Lengths::ByColumn).then(|| self.length(*word));
            kinds.entry((self.envelope(*word), length)).or_default().push(number);
        }
        let kinds: Vec<Vec<usize>> = kinds.into_values().collect();
        let bytes = |grid: &Grid| self.table_bytes(grid.words.len(), grid.columns);
        self.grid = Some(Grid::smallest(&kinds, self.turn.most_words(), bytes)?);
        Some(self)
    }

    fn table_bytes(&self, words: usize, envelopes: usize) -> usize {
        let lengths = match self.lengths {
            Lengths::ByWord => words,
            Lengths::ByColumn => envelopes,
            Lengths::InPitch | Lengths::InPitchAndEnvelope => self.all_lengths.len(),
        };
        words * (1 + usize::from(self.notes.envelopes.notes_have_waveforms)) + envelopes + lengths
    }

    fn price(&self) -> usize {
        let of_tables = match &self.grid {
            Some(grid) => self.table_bytes(grid.words.len(), grid.columns) + price(MASKING),
            None => self.table_bytes(self.words.len(), self.words.len()),
        };
        of_tables + price(self.lengths.unpacking())
    }

    pub fn note(&self, word: Word) -> Note {
        self.notes.note(word.note)
    }

    pub fn length(&self, word: Word) -> u8 {
        let ticks = self.note(word).ticks;
        if word.is_last && ticks > 0 { ticks | TURN_DUE } else { ticks }
    }

    fn length_number(&self, word: Word) -> u8 {
        self.all_lengths.partition_point(|shorter| *shorter < self.length(word)) as u8
    }

    pub fn envelope(&self, word: Word) -> u8 {
        let cursor = self.note(word).place.cursor;
        if self.lengths == Lengths::InPitchAndEnvelope { cursor << 1 | self.length_number(word) >> 3 } else { cursor }
    }

    pub fn pitch(&self, word: Word) -> u8 {
        let spare_bits = if self.lengths.are_packed() { self.length_number(word) } else { self.note(word).place.sheet };
        self.note(word).divider | spare_bits << SPARE_BITS_SHIFT
    }

    pub fn lets_envelopes_go_on(&self) -> bool {
        self.words.iter().any(|word| self.note(*word).place.cursor == 0)
    }

    /// The word that has each number.
    pub fn numbered(&self) -> Vec<Option<usize>> {
        match &self.grid {
            Some(grid) => grid.words.clone(),
            None => (0..self.words.len()).map(Some).collect(),
        }
    }

    /// A phrase as the player reads it.
    pub fn spell(&self, phrase: &[usize]) -> Vec<u8> {
        let numbered = self.numbered();
        let byte = |(word, count): (&usize, usize)| {
            let number = numbered.iter().position(|other| *other == Some(*word)).expect("each word has a number") as u8;
            if self.turn == Turn::AtOnce { number << 1 | u8::from(count == phrase.len()) } else { number }
        };
        phrase.iter().zip(1..).map(byte).collect()
    }

    /// The tempo for each byte of a phrase from 0 up, as far as those change it.
    pub fn tempos(&self) -> Vec<u8> {
        let bytes_per_word = if self.turn == Turn::AtOnce { 2 } else { 1 };
        let tempos = self.words.iter().map_while(|word| self.note(*word).tempo).filter(|_| self.notes.has_tempos());
        tempos.flat_map(|tempo| std::iter::repeat_n(tempo, bytes_per_word)).collect()
    }
}
