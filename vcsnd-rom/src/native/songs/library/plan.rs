//! Decides the phrases, and the book and page of each.

use super::super::notes::NoteId;
use super::super::phrases::{self, Goal, Phrase, Size};
use super::super::score::Part;
use super::{CURSOR_RANGE, Jumps, Turn};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// About the bytes of code that one more of each takes.
const PAGE_CODE: usize = 11;
const BOOK_CODE: usize = 60;
const WORD_BYTES: usize = 3;
/// Past the limit most notes are brief, and there is no sense in avoiding them.
const HURRY_FINE: usize = 4;
const MOST_HURRY_FINES: usize = 160;
/// An order list beside which two jumps still fit.
const SAFE_ENTRIES: usize = CURSOR_RANGE - 6;
/// The annealing moves for one song. Many more save only a fraction of a percent.
const MOVES: usize = 12_000;

/// A phrase at its place in a track.
pub struct Piece<'a> {
    pub phrase: Phrase<'a>,
    /// In [`Plan::pieces`].
    pub number: usize,
    pub next: Option<usize>,
    pub track: usize,
    song: usize,
    section: usize,
    /// The notes before it in its section.
    offset: usize,
}

pub struct Plan<'a> {
    pub turn: Turn,
    pub jumps: Jumps,
    /// Track after track.
    pub pieces: Vec<Piece<'a>>,
    /// For each book, for each page, its pieces.
    pub books: Vec<Vec<Range<usize>>>,
    bytes: usize,
}

/// Adds `phrase` to `stored` unless it is the tail of one there. Returns how many notes more that holds.
fn store<'a>(stored: &mut Vec<Phrase<'a>>, phrase: Phrase<'a>) -> usize {
    if stored.iter().any(|other| other.ends_with(phrase)) {
        return 0;
    }
    match stored.iter_mut().find(|other| phrase.ends_with(other)) {
        Some(tail) => phrase.len() - std::mem::replace(tail, phrase).len(),
        None => {
            stored.push(phrase);
            phrase.len()
        }
    }
}

/// The phrases that are not the tail of another.
pub fn stored_phrases<'a>(pieces: &[Piece<'a>]) -> Vec<Phrase<'a>> {
    let mut stored = Vec::new();
    for piece in pieces {
        store(&mut stored, piece.phrase);
    }
    stored
}

/// The bytes, and under [`Turn::Later`] a fine for each phrase that ends on a note of one tick.
fn price(size: Size, turn: Turn) -> usize {
    let of_turning = match turn {
        Turn::AtOnce => 0,
        Turn::Later => size.last_notes * WORD_BYTES + (size.brief_endings * HURRY_FINE).min(MOST_HURRY_FINES),
    };
    size.entries + size.notes + of_turning
}

impl<'a> Plan<'a> {
    pub fn best(songs: &[&'a [Part<NoteId>]], turn: Turn, is_brief: &dyn Fn(NoteId) -> bool) -> Option<Plan<'a>> {
        let sections: Vec<&[NoteId]> = songs.iter().copied().flatten().flat_map(Part::sections).collect();
        // The price of another page or book rises gradually, so that the search can feel its way back under a limit.
        let cost = |size: Size| {
            let past_page = size.notes.saturating_sub(CURSOR_RANGE).min(2 * PAGE_CODE);
            let past_book = (2 * size.entries.saturating_sub(SAFE_ENTRIES)).min(3 * BOOK_CODE);
            price(size, turn) + past_page + past_book
        };
        let phrases = phrases::cut(&sections, &Goal { cost: &cost, is_brief, most_moves: MOVES * songs.len() })?;
        let joint = Plan::new(songs, &phrases, turn);
        if joint.pages().len() == 1 {
            return Some(joint);
        }
        let by_page = Plan::new(songs, &joint.recut_pages(&sections, is_brief)?, turn);
        Some(if by_page.bytes < joint.bytes { by_page } else { joint })
    }

    fn pages(&self) -> Vec<&[Piece<'a>]> {
        self.books.iter().flatten().map(|page| &self.pieces[page.clone()]).collect()
    }

    /// Pages share nothing, so each does better with phrases that are chosen for it alone.
    fn recut_pages(
        &self,
        sections: &[&'a [NoteId]],
        is_brief: &dyn Fn(NoteId) -> bool,
    ) -> Option<Vec<Vec<Phrase<'a>>>> {
        let mut phrases = vec![Vec::new(); sections.len()];
        for &page in &self.pages() {
            let stretches = page.chunk_by(|piece, next| piece.section == next.section);
            let text = |stretch: &[Piece<'_>]| {
                let (first, last) = (&stretch[0], &stretch[stretch.len() - 1]);
                (first.section, &sections[first.section][first.offset..last.offset + last.phrase.len()])
            };
            let (owners, texts): (Vec<usize>, Vec<&[NoteId]>) = stretches.map(text).unzip();
            let cost = |size: Size| price(size, self.turn) + 2 * size.notes.saturating_sub(CURSOR_RANGE);
            let goal = Goal { cost: &cost, is_brief, most_moves: MOVES / 2 };
            for (section, cut) in owners.into_iter().zip(phrases::cut(&texts, &goal)?) {
                phrases[section].extend(cut);
            }
        }
        Some(phrases)
    }

    /// `phrases` has those of each track's intro, then those of its refrain.
    fn new(songs: &[&[Part<NoteId>]], phrases: &[Vec<Phrase<'a>>], turn: Turn) -> Plan<'a> {
        let mut pieces: Vec<Piece<'_>> = Vec::new();
        for (track, [intro, refrain]) in phrases.as_chunks().0.iter().enumerate() {
            let loop_start = pieces.len() + intro.len();
            for &(section, phrases) in &[(2 * track, intro), (2 * track + 1, refrain)] {
                let mut offset = 0;
                for phrase in phrases {
                    let (number, song) = (pieces.len(), track / songs[0].len());
                    pieces.push(Piece { phrase, number, next: Some(number + 1), track, song, section, offset });
                    offset += phrase.len();
                }
            }
            pieces.last_mut().expect("a track has a note").next = (!refrain.is_empty()).then_some(loop_start);
        }

        let jumps = if songs.len() * songs[0].len() <= 2 { Jumps::InCode } else { Jumps::InList };
        let mut plan = Plan { turn, jumps, pieces, books: Vec::new(), bytes: 0 };
        if plan.book_end(0) < plan.pieces.len() {
            plan.jumps = Jumps::AcrossBooks;
        }
        let mut start = 0;
        while start < plan.pieces.len() {
            let end = plan.book_end(start);
            let (pages, bytes) = paginate(&plan.pieces[start..end]);
            let words: BTreeSet<_> =
                plan.pieces[start..end].iter().flat_map(|piece| turn.words(piece.phrase)).collect();
            plan.bytes += BOOK_CODE + bytes + end - start + words.len() * WORD_BYTES;
            plan.books.push(pages);
            start = end;
        }
        plan
    }

    /// Where a book that starts at this piece is full. It ends between two songs if it can.
    fn book_end(&self, start: usize) -> usize {
        let mut words = BTreeSet::new();
        let mut bytes = if self.jumps == Jumps::AcrossBooks { self.jumps.bytes() } else { 0 };
        for piece in &self.pieces[start..] {
            words.extend(self.turn.words(piece.phrase));
            bytes += 1 + if piece.next.is_some_and(|next| next <= piece.number) { self.jumps.bytes() } else { 0 };
            if bytes > CURSOR_RANGE || words.len() > self.turn.most_words() {
                let song_start = self.pieces.partition_point(|earlier| earlier.song < piece.song);
                return if song_start > start { song_start } else { piece.number };
            }
        }
        self.pieces.len()
    }
}

/// The cheapest pages for one book's pieces, and their bytes.
fn paginate(pieces: &[Piece<'_>]) -> (Vec<Range<usize>>, usize) {
    let mut last_played = BTreeMap::new();
    let earlier: Vec<Option<usize>> =
        pieces.iter().zip(0..).map(|(piece, number)| last_played.insert(piece.phrase, number)).collect();

    // For each count of pieces, the bytes that they take at best, and where their last page starts.
    let mut cheapest = vec![(usize::MAX, 0); pieces.len() + 1];
    cheapest[0].0 = 0;
    for start in 0..pieces.len() {
        let (mut stored, mut notes) = (Vec::new(), 0);
        for last in start..pieces.len() {
            if earlier[last] < Some(start) {
                notes += store(&mut stored, pieces[last].phrase);
            }
            if notes > CURSOR_RANGE {
                break;
            }
            cheapest[last + 1] = cheapest[last + 1].min((cheapest[start].0 + PAGE_CODE + notes, start));
        }
    }

    let (mut pages, mut end) = (Vec::new(), pieces.len());
    while end > 0 {
        pages.insert(0, pieces[0].number + cheapest[end].1..pieces[0].number + end);
        end = cheapest[end].1;
    }
    (pages, cheapest[pieces.len()].0)
}
