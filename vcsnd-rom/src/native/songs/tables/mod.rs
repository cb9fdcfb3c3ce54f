//! Stores tracks as phrases, in tables that are each short enough for an index of one byte.
//!
//! A phrase is a list of numbers, each of which names a word in a dictionary of notes. An order list says which phrase
//! to play next. One dictionary, one order list and their phrases make a [`TableSet`], and most programs need only one.
//! Its phrases may take several pages of 255 bytes. The player tells the page from its place in the order list.

mod fit;
mod merge;
mod order;
mod search;

pub use order::{OrderList, Orders};
pub use search::{Effort, Searches};

use super::notes::{NoteId, Notes};
use super::phrases::Phrase;
use fit::{Fit, stored_phrases};
use std::ops::Range;

/// The highest index into a table. They count from 1, so that 0 can mean something else.
const MOST_BYTES: usize = 255;
/// Without phrases, each track's loop takes a comparison in the code.
const MOST_PLAIN_TRACKS: usize = 4;

/// When the player turns to the next phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// As it starts the last note, which the low bit of its byte in the phrase marks. This is the smaller.
    AtOnce,
    /// One tick after that, when it mostly has no note to start. The dictionary marks such a note in its length.
    Later,
    /// There are no phrases, and the order list names each note. That saves a byte of RAM for each channel.
    Never,
}

impl Turn {
    pub fn most_ticks(self) -> usize {
        if self == Turn::Later { 127 } else { 255 }
    }

    pub fn most_words(self) -> usize {
        if self == Turn::AtOnce { 128 } else { 256 }
    }

    fn words(self, phrase: Phrase<'_>) -> impl Iterator<Item = Word> {
        let notes = phrase.iter().zip(1..);
        notes.map(move |(&note, count)| Word { note, is_last: self == Turn::Later && count == phrase.len() })
    }
}

/// An entry of a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word {
    pub note: NoteId,
    /// Only under [`Turn::Later`]: it ends a phrase.
    pub is_last: bool,
}

/// How the player learns that an order list jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jumps {
    /// It compares its entry with the end of each track.
    InCode,
    /// From a 0 in the list, which the target's entry and place follow.
    InList,
    /// Likewise, and the target's table set follows too.
    AcrossSets,
}

impl Jumps {
    pub fn bytes(self) -> usize {
        match self {
            Jumps::InCode => 0,
            Jumps::InList => 3,
            Jumps::AcrossSets => 4,
        }
    }
}

pub struct TableSet {
    /// The dictionary. Words that change the tempo come first.
    pub words: Vec<Word>,
    /// The phrases on each page, as places in `words`.
    pub pages: Vec<Vec<Vec<usize>>>,
    pub jumps: Jumps,
}

/// One playing of a phrase in a track.
#[derive(Clone, Copy, Default)]
pub struct Play<'a> {
    pub phrase: Phrase<'a>,
    pub song: usize,
    /// Its place among the song's parts.
    pub part: usize,
    /// The play that follows, unless the song ends.
    pub next: Option<usize>,
    pub set: usize,
    pub page: usize,
    /// Where the phrase starts on its page, from 1. Under [`Turn::Never`], its note's place in [`TableSet::words`].
    pub place: u8,
}

pub struct Tables<'a> {
    pub notes: &'a Notes,
    pub turn: Turn,
    pub sets: Vec<TableSet>,
    /// Set after set, and track after track.
    pub plays: Vec<Play<'a>>,
    /// Whether each channel has sets of its own, and so needs code of its own to read them.
    pub is_split: bool,
    /// Whether the dictionary holds the notes as they are played, so that there is no order list either.
    pub is_direct: bool,
}

impl<'a> Tables<'a> {
    fn empty(notes: &'a Notes, turn: Turn) -> Tables<'a> {
        Tables { notes, turn, sets: Vec::new(), plays: Vec::new(), is_split: false, is_direct: false }
    }

    /// Tables that both channels read. Returns `None` if the songs are far too long.
    pub fn shared(notes: &'a Notes, turn: Turn, searches: &Searches, effort: Effort) -> Option<Tables<'a>> {
        let mut tables = Tables::empty(notes, turn);
        tables.add(searches.fit(notes, 0..notes.channels(), turn, effort)?)?;
        Some(tables)
    }

    /// Tables for each channel. Returns `None` if the songs are far too long.
    pub fn split(notes: &'a Notes, turn: Turn, searches: &Searches, effort: Effort) -> Option<Tables<'a>> {
        let mut tables = Tables { is_split: notes.channels() > 1, ..Tables::empty(notes, turn) };
        for part in 0..notes.channels() {
            tables.add(searches.fit(notes, part..part + 1, turn, effort)?)?;
        }
        Some(tables)
    }

    /// Tables without phrases, if there are few enough notes.
    pub fn plain(notes: &'a Notes) -> Option<Tables<'a>> {
        /// About the bytes of a word, and of the code that reads an order list.
        const WORD_BYTES: usize = 2;
        const LIST_CODE: usize = 4;
        if notes.count() > MOST_BYTES || notes.melodies.len() * notes.channels() > MOST_PLAIN_TRACKS {
            return None;
        }
        let songs: Vec<usize> = (0..notes.melodies.len()).collect();
        let sections = search::sections(notes, &songs, 0..notes.channels());
        let single_notes: Vec<Vec<Phrase<'a>>> = sections.iter().map(|section| section.chunks(1).collect()).collect();
        let mut plays = fit::plays(&single_notes, 0..notes.channels());

        let mut words = dictionary(notes, Turn::Never, &plays);
        let is_direct =
            !notes.has_tempos() && plays.len() * WORD_BYTES <= LIST_CODE + plays.len() + words.len() * WORD_BYTES;
        if is_direct {
            words = plays.iter().rev().flat_map(|play| Turn::Never.words(play.phrase)).collect();
        }
        for play in &mut plays {
            play.place = words.iter().position(|word| word.note == play.phrase[0])? as u8;
        }
        let sets = vec![TableSet { words, pages: Vec::new(), jumps: Jumps::InCode }];
        Some(Tables { sets, plays, is_direct, ..Tables::empty(notes, Turn::Never) })
    }

    fn add(&mut self, fit: Fit<'a>) -> Option<()> {
        let first = self.plays.len();
        self.plays.extend(fit.plays.iter().map(|play| Play { next: play.next.map(|next| first + next), ..*play }));
        for pages in &fit.sets {
            let pages: Vec<Range<usize>> = pages.iter().map(|page| first + page.start..first + page.end).collect();
            self.add_set(&pages, fit.jumps);
        }
        u8::try_from(self.sets.len()).ok().map(drop)
    }

    /// Numbers the words and places the phrases of a set whose pages hold these ranges of the plays.
    fn add_set(&mut self, ranges: &[Range<usize>], jumps: Jumps) {
        let words = dictionary(self.notes, self.turn, &self.plays[ranges[0].start..ranges[ranges.len() - 1].end]);
        let number_of = |word: Word| words.partition_point(|other| rank(self.notes, other) < rank(self.notes, &word));
        let mut pages = Vec::new();
        for range in ranges {
            let stored = stored_phrases(&self.plays[range.clone()]);
            for play in &mut self.plays[range.clone()] {
                let holder =
                    stored.iter().position(|phrase| phrase.ends_with(play.phrase)).expect("each phrase is stored");
                let end: usize = stored[..=holder].iter().map(|phrase| phrase.len()).sum();
                (play.set, play.page, play.place) = (self.sets.len(), pages.len(), (end - play.phrase.len() + 1) as u8);
            }
            pages.push(stored.iter().map(|phrase| self.turn.words(phrase).map(number_of).collect()).collect());
        }
        self.sets.push(TableSet { words, pages, jumps });
    }

    pub fn phrase_bytes(&self) -> usize {
        self.sets.iter().flat_map(|set| &set.pages).flatten().map(Vec::len).sum()
    }

    /// The sets that `part` reads, in order.
    pub fn sets_of(&self, part: usize) -> Vec<usize> {
        let mut sets: Vec<usize> = self.plays.iter().filter(|play| play.part == part).map(|play| play.set).collect();
        sets.dedup();
        sets
    }

    /// Whether some song is too long for one set, so that each channel must keep track of its own.
    pub fn jumps_across_sets(&self) -> bool {
        self.sets.iter().any(|set| set.jumps == Jumps::AcrossSets)
    }

    /// Whether a later turn falls on the tick of a new note after all.
    pub fn is_hurried(&self) -> bool {
        self.sets.iter().flat_map(|set| &set.words).any(|word| word.is_last && self.notes.note(word.note).length == 1)
    }

    /// Where a track stands once its song has been started: a play, and how many of its notes have been fetched.
    fn start_of(&self, song: usize, part: usize) -> (usize, u8) {
        let first =
            self.plays.iter().position(|play| (play.song, play.part) == (song, part)).expect("a track has a note");
        match self.plays[first] {
            _ if part > 0 || !self.notes.is_staggered() => (first, 0),
            Play { phrase: [_], next: Some(next), .. } => (next, 0),
            _ => (first, 1),
        }
    }
}

fn rank(notes: &Notes, word: &Word) -> impl Ord + use<> {
    let note = notes.note(word.note);
    (note.tempo.is_none(), note, word.is_last)
}

fn dictionary(notes: &Notes, turn: Turn, plays: &[Play<'_>]) -> Vec<Word> {
    let mut words: Vec<Word> = plays.iter().flat_map(|play| turn.words(play.phrase)).collect();
    words.sort();
    words.dedup();
    words.sort_by_key(|word| rank(notes, word));
    words
}
