//! Tracks as order lists, phrases and dictionaries, each short enough for a cursor of one byte.
//!
//! A book is an order list with a dictionary. Its phrases lie on pages, each of which serves a stretch of that list,
//! so the player tells the page from its place in the list and needs no RAM for it. Most songs take one page.

mod plan;

use super::notes::{NoteId, Notes};
use super::phrases::Phrase;

use plan::{Piece, Plan};
use std::ops::Range;

/// The highest value of a cursor. They count from 1, so that 0 can mean something else.
const CURSOR_RANGE: usize = 255;

/// When the player turns to the next phrase.
#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    /// As it starts the last note, which the low bit of its byte in the phrase marks. This is the smaller.
    AtOnce,
    /// One tick after that, when it mostly has no note to start. The dictionary marks such a note in its length.
    Later,
}

impl Turn {
    pub fn most_ticks(self) -> u8 {
        match self {
            Turn::AtOnce => 255,
            Turn::Later => 127,
        }
    }

    pub fn most_words(self) -> usize {
        match self {
            Turn::AtOnce => 128,
            Turn::Later => 256,
        }
    }

    fn words(self, phrase: Phrase<'_>) -> impl Iterator<Item = Word> {
        let notes = phrase.iter().zip(1..);
        notes.map(move |(&note, count)| Word { note, is_last: self == Turn::Later && count == phrase.len() })
    }
}

/// An entry of a book's dictionary.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word {
    pub note: NoteId,
    pub is_last: bool,
}

/// The cursors with which a phrase starts.
#[derive(Clone, Copy)]
pub struct Bookmark {
    pub book: u8,
    /// In the order list. It counts down.
    pub entry: u8,
    /// On the entry's page. It counts up.
    pub place: u8,
}

pub struct Entry {
    pub at: Bookmark,
    pub track: usize,
    /// What follows, unless the next entry or the song's end does.
    pub jump: Option<Bookmark>,
}

pub struct Page {
    /// The entry at which it starts to serve.
    pub highest_entry: u8,
    /// Each word is a place in [`Book::words`].
    pub phrases: Vec<Vec<usize>>,
}

pub struct Book {
    /// Those that change the tempo come first.
    pub words: Vec<Word>,
    pub pages: Vec<Page>,
    /// In the order in which they are played.
    pub entries: Vec<Entry>,
}

/// How the player learns that an order list jumps.
#[derive(Clone, Copy, PartialEq)]
pub enum Jumps {
    /// It compares its cursor with the end of each track.
    InCode,
    /// From a 0 in the list, which the target's entry and place follow.
    InList,
    /// Likewise, and the target's book follows too.
    AcrossBooks,
}

impl Jumps {
    fn bytes(self) -> usize {
        match self {
            Jumps::InCode => 0,
            Jumps::InList => 3,
            Jumps::AcrossBooks => 4,
        }
    }
}

/// The tracks that one copy of the player reads.
pub struct Library {
    pub turn: Turn,
    pub books: Vec<Book>,
    pub jumps: Jumps,
    /// For each track.
    pub starts: Vec<Bookmark>,
}

impl Library {
    /// Returns `None` if these channels of the songs are far too long.
    pub fn new(notes: &Notes, channels: Range<usize>, turn: Turn) -> Option<Library> {
        let songs: Vec<_> = notes.melodies.iter().map(|melody| &melody.parts[channels.clone()]).collect();
        let plan = Plan::best(&songs, turn, &|note| notes.note(note).ticks == 1)?;
        u8::try_from(plan.books.len()).ok()?;
        let mut books: Vec<Book> =
            plan.books.iter().zip(0..).map(|(pages, number)| bind(notes, &plan, pages, number)).collect();

        let marks: Vec<Bookmark> = books.iter().flat_map(|book| &book.entries).map(|entry| entry.at).collect();
        let entries = books.iter_mut().flat_map(|book| &mut book.entries);
        for (number, entry) in entries.enumerate() {
            let next = plan.pieces[number].next;
            let follows_on = next == Some(number + 1) && marks[number + 1].book == entry.at.book;
            entry.jump = next.filter(|_| !follows_on).map(|next| marks[next]);
        }
        let tracks = plan.pieces.chunk_by(|piece, next| piece.track == next.track);
        let starts: Vec<_> = tracks.map(|track| marks[track[0].number]).collect();
        Some(Library { turn, books, jumps: plan.jumps, starts })
    }

    /// Whether a later turn falls on the tick of a new note after all.
    pub fn is_hurried(&self, notes: &Notes) -> bool {
        let is_hurried = |word: &Word| word.is_last && notes.note(word.note).ticks == 1;
        self.books.iter().any(|book| book.words.iter().any(is_hurried))
    }
}

/// Numbers the words, places and entries of a book whose pages hold these ranges of the plan's pieces.
fn bind(notes: &Notes, plan: &Plan<'_>, pages: &[Range<usize>], number: u8) -> Book {
    let pieces = &plan.pieces[pages[0].start..pages[pages.len() - 1].end];
    let rank = |word: &Word| (notes.note(word.note).tempo.is_none(), notes.note(word.note), word.is_last);
    let mut words: Vec<Word> = pieces.iter().flat_map(|piece| plan.turn.words(piece.phrase)).collect();
    words.sort_by_key(rank);
    words.dedup();
    let number_of = |word: Word| words.partition_point(|other| rank(other) < rank(&word));
    let spell = |phrase: &Phrase<'_>| plan.turn.words(phrase).map(number_of).collect::<Vec<_>>();

    let last = pieces[pieces.len() - 1].number;
    let bytes = |piece: &Piece<'_>| {
        let jumps = piece.next.is_some_and(|next| next != piece.number + 1 || piece.number == last);
        1 + if jumps { plan.jumps.bytes() } else { 0 }
    };
    let mut entry: usize = pieces.iter().map(bytes).sum();
    let mut entries = Vec::new();
    let mut bind_page = |range: &Range<usize>| {
        let stored = plan::stored_phrases(&plan.pieces[range.clone()]);
        let page = Page { highest_entry: entry as u8, phrases: stored.iter().map(spell).collect() };
        for piece in &plan.pieces[range.clone()] {
            let holder =
                stored.iter().position(|phrase| phrase.ends_with(piece.phrase)).expect("each phrase is stored");
            let end: usize = stored[..=holder].iter().map(|phrase| phrase.len()).sum();
            let at = Bookmark { book: number, entry: entry as u8, place: (end - piece.phrase.len() + 1) as u8 };
            entries.push(Entry { at, track: piece.track, jump: None });
            entry -= bytes(piece);
        }
        page
    };
    let pages: Vec<_> = pages.iter().map(&mut bind_page).collect();
    Book { words, pages, entries }
}
