//! Shares phrases out among table sets and their pages.

use super::super::phrases::Phrase;
use super::{Jumps, MOST_BYTES, Play, Turn};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// About the bytes that one more of each takes. In a lone song, a page that starts with channel 1 takes less.
pub const PAGE_CODE: usize = 11;
const CHANNEL_PAGE_CODE: usize = 6;
pub const SET_CODE: usize = 60;
pub const WORD_BYTES: usize = 3;

pub struct Fit<'a> {
    pub jumps: Jumps,
    /// Track after track.
    pub plays: Vec<Play<'a>>,
    /// For each set, for each page, its plays.
    pub sets: Vec<Vec<Range<usize>>>,
    pub bytes: usize,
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
pub fn stored_phrases<'a>(plays: &[Play<'a>]) -> Vec<Phrase<'a>> {
    let mut stored = Vec::new();
    for play in plays {
        store(&mut stored, play.phrase);
    }
    stored
}

/// `sections` has the phrases of each track's intro and then those of its refrain, for these `parts` of each song.
pub fn plays<'a>(sections: &[Vec<Phrase<'a>>], parts: Range<usize>) -> Vec<Play<'a>> {
    let mut plays: Vec<Play<'_>> = Vec::new();
    for (track, [intro, refrain]) in sections.as_chunks().0.iter().enumerate() {
        let (song, part) = (track / parts.len(), parts.start + track % parts.len());
        let loop_start = plays.len() + intro.len();
        for phrase in intro.iter().chain(refrain) {
            plays.push(Play { phrase, song, part, next: Some(plays.len() + 1), ..Play::default() });
        }
        plays.last_mut().expect("a track has a note").next = (!refrain.is_empty()).then_some(loop_start);
    }
    plays
}

impl<'a> Fit<'a> {
    /// Takes what [`plays`] takes.
    pub fn new(sections: &[Vec<Phrase<'a>>], parts: Range<usize>, turn: Turn) -> Fit<'a> {
        let plays = plays(sections, parts);
        let tracks = sections.len() / 2;
        let mut jumps = if tracks <= 2 { Jumps::InCode } else { Jumps::InList };
        let mut sets = set_ranges(&plays, turn, jumps);
        if sets[1..].iter().any(|set| plays[set.start - 1].song == plays[set.start].song) {
            jumps = Jumps::AcrossSets;
            sets = set_ranges(&plays, turn, jumps);
        }

        let mut bytes = 0;
        let paginate_set = |set: Range<usize>| {
            let (pages, phrase_bytes) = paginate(&plays[set.clone()]);
            let words: BTreeSet<_> = plays[set.clone()].iter().flat_map(|play| turn.words(play.phrase)).collect();
            bytes += SET_CODE + phrase_bytes + set.len() + words.len() * WORD_BYTES;
            pages.into_iter().map(|page| set.start + page.start..set.start + page.end).collect()
        };
        let sets = sets.into_iter().map(paginate_set).collect();
        Fit { jumps, plays, sets, bytes }
    }

    pub fn pages(&self) -> impl Iterator<Item = Range<usize>> {
        self.sets.iter().flatten().cloned()
    }
}

/// Fills one set after another. A set ends between two songs if it can.
fn set_ranges(plays: &[Play<'_>], turn: Turn, jumps: Jumps) -> Vec<Range<usize>> {
    let end_of = |start: usize| {
        let mut words = BTreeSet::new();
        let mut bytes = if jumps == Jumps::AcrossSets { jumps.bytes() } else { 0 };
        for (number, play) in plays.iter().enumerate().skip(start) {
            words.extend(turn.words(play.phrase));
            bytes += 1 + if play.next == Some(number + 1) { 0 } else { jumps.bytes() };
            if bytes > MOST_BYTES || words.len() > turn.most_words() {
                let song_start = plays.partition_point(|earlier| earlier.song < play.song);
                return if song_start > start { song_start } else { number };
            }
        }
        plays.len()
    };
    let next = |set: &Range<usize>| (set.end < plays.len()).then(|| set.end..end_of(set.end));
    std::iter::successors(Some(0..end_of(0)), next).collect()
}

/// The cheapest pages for the plays of one set, and their bytes.
fn paginate(plays: &[Play<'_>]) -> (Vec<Range<usize>>, usize) {
    let on_one_page: usize = stored_phrases(plays).iter().map(|phrase| phrase.len()).sum();
    if on_one_page <= MOST_BYTES {
        return (std::iter::once(0..plays.len()).collect(), PAGE_CODE + on_one_page);
    }
    let mut last_played = BTreeMap::new();
    let earlier: Vec<Option<usize>> =
        plays.iter().zip(0..).map(|(play, number)| last_played.insert(play.phrase, number)).collect();

    // For each count of plays, the bytes that they take at best, and where their last page starts.
    let mut cheapest = vec![(usize::MAX, 0); plays.len() + 1];
    cheapest[0].0 = 0;
    for start in 0..plays.len() {
        let is_lone = plays[0].song == plays[plays.len() - 1].song;
        let starts_channel = is_lone && start > 0 && plays[start - 1].part != plays[start].part;
        let before = cheapest[start].0 + if starts_channel { CHANNEL_PAGE_CODE } else { PAGE_CODE };
        let (mut stored, mut notes) = (Vec::new(), 0);
        for last in start..plays.len() {
            if earlier[last] < Some(start) {
                notes += store(&mut stored, plays[last].phrase);
            }
            if notes > MOST_BYTES {
                break;
            }
            cheapest[last + 1] = cheapest[last + 1].min((before + notes, start));
        }
    }

    let (mut pages, mut end) = (Vec::new(), plays.len());
    while end > 0 {
        pages.insert(0, cheapest[end].1..end);
        end = cheapest[end].1;
    }
    (pages, cheapest[plays.len()].0)
}
