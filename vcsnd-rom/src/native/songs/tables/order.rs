//! Order lists: which phrase follows which.
//!
//! The player's entry in a list counts down. Under [`Counting::Rows`] a song ends by reaching entry 0.

use super::super::notes::Counting;
use super::{Jumps, Play, Tables};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Where a channel is in its song.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub set: u8,
    /// In the set's order list.
    pub entry: u8,
    /// On the entry's page. It counts up.
    pub place: u8,
}

/// Entries that follow each other: a track, or a song in a merged list.
pub struct Line {
    pub song: usize,
    /// `None` in a merged list.
    pub part: Option<usize>,
    pub first_entry: u8,
    /// The [`Play::place`] of each entry.
    pub places: Vec<u8>,
    /// What follows the last. With `None`, nothing more is heard from this line.
    pub jump: Option<Position>,
}

impl Line {
    pub fn last_entry(&self) -> u8 {
        self.first_entry - (self.places.len() - 1) as u8
    }
}

pub struct OrderList {
    pub jumps: Jumps,
    /// From the highest entry down.
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub struct Orders {
    /// Whether both channels take their phrases from one line, in the order in which they need them.
    pub is_merged: bool,
    /// For each table set. If the channels have a set each and are merged, there is only one.
    pub lists: Vec<OrderList>,
    /// For each song, for each of its parts.
    pub starts: Vec<Vec<Position>>,
    /// For a set and a part, the page that it reads while it is at each entry.
    pub pages: BTreeMap<(usize, usize), BTreeMap<u8, usize>>,
    /// For each song, the entries that its last part passes through.
    pub entries: Vec<RangeInclusive<u8>>,
}

impl Orders {
    /// A line for each track.
    pub fn separate(tables: &Tables<'_>) -> Orders {
        let last_part = tables.notes.channels() - 1;
        let is_same_line = |play: &Play<'_>, next: &Play<'_>| (play.song, play.part) == (next.song, next.part);
        let ends_song = |play: &Play<'_>| tables.notes.counting == Counting::Rows && play.part == last_part;
        let sets = || tables.plays.chunk_by(|play, next| play.set == next.set).zip(&tables.sets);

        let mut positions = Vec::new();
        for (plays, set) in sets() {
            let bytes = |line: &[Play<'_>]| {
                let last = &line[line.len() - 1];
                line.len() + if last.next.is_some() || ends_song(last) { set.jumps.bytes() } else { 0 }
            };
            let mut first_entry: usize = plays.chunk_by(is_same_line).map(bytes).sum();
            for line in plays.chunk_by(is_same_line) {
                let entries = (1..=first_entry as u8).rev().zip(line);
                positions.extend(entries.map(|(entry, play)| Position {
                    set: play.set as u8,
                    entry,
                    place: play.place,
                }));
                first_entry -= bytes(line);
            }
        }

        let songs = tables.notes.melodies.len();
        let mut orders = Orders { entries: vec![0..=0; songs], ..Orders::default() };
        let mut number = 0;
        for (plays, set) in sets() {
            let mut lines = Vec::new();
            for plays in plays.chunk_by(is_same_line) {
                let last = &plays[plays.len() - 1];
                let line = Line {
                    song: last.song,
                    part: Some(last.part),
                    first_entry: positions[number].entry,
                    places: plays.iter().map(|play| play.place).collect(),
                    jump: last.next.map(|next| positions[next]).or(ends_song(last).then(Position::default)),
                };
                orders.entries[line.song] = line.last_entry()..=line.first_entry;
                lines.push(line);
                number += plays.len();
            }
            orders.lists.push(OrderList { jumps: set.jumps, lines });
        }
        for (play, position) in tables.plays.iter().zip(&positions) {
            orders.pages.entry((play.set, play.part)).or_default().insert(position.entry, play.page);
        }
        let start = |song, part| {
            let (play, fetched) = tables.start_of(song, part);
            Position { place: positions[play].place + fetched, ..positions[play] }
        };
        orders.starts = (0..songs).map(|song| (0..=last_part).map(|part| start(song, part)).collect()).collect();
        orders
    }

    pub fn list_number(&self, set: usize) -> usize {
        set.min(self.lists.len() - 1)
    }

    /// The bytes of all the lists.
    pub fn bytes(&self) -> usize {
        let of_line = |line: &Line, jumps: Jumps| line.places.len() + line.jump.map_or(0, |_| jumps.bytes());
        self.lists.iter().flat_map(|list| list.lines.iter().map(|line| of_line(line, list.jumps))).sum()
    }
}
