//! Merges the two channels' order lists into one, which saves a byte of RAM.
//!
//! It is known when each channel will finish each phrase, so their entries can lie in the order in which they are
//! asked for. The merged list loops when both channels are back where they were together.

use super::order::{Line, OrderList, Orders, Position};
use super::{Jumps, MOST_BYTES, Tables, Turn};
use std::collections::HashMap;

/// An entry of a merged list.
#[derive(Clone, Copy, PartialEq)]
struct Entry {
    place: u8,
    /// The page that each channel reads from then on.
    pages: [usize; 2],
}

/// One song's entries.
struct Merged {
    /// The pages before the first entry.
    pages: [usize; 2],
    entries: Vec<Entry>,
    /// `None` if the song ends.
    loop_start: Option<usize>,
}

/// Returns `None` if the song has too many entries.
fn merge(tables: &Tables<'_>, song: usize) -> Option<Merged> {
    let (notes, plays) = (tables.notes, &tables.plays);
    // A channel asks for its next phrase as it fetches the last note of this one.
    let until_last_note = |play: usize| notes.length_of(&plays[play].phrase[..plays[play].phrase.len() - 1]);
    let last_note = |play: usize| notes.length_of(&plays[play].phrase[plays[play].phrase.len() - 1..]);
    let fetch_order = if notes.is_staggered() { [0, 1] } else { [1, 0] };

    let mut playing = [0, 1].map(|part| tables.start_of(song, part).0);
    let mut due = [0, 1].map(|part| {
        let first = plays.iter().position(|play| (play.song, play.part) == (song, part))?;
        let has_turned = notes.is_staggered() && part == 0 && plays[first].phrase.len() == 1;
        Some(if has_turned { last_note(first) } else { 0 } + until_last_note(playing[part]))
    });
    let pages = |playing: [usize; 2]| playing.map(|play| plays[play].page);
    let mut merged = Merged { pages: pages(playing), entries: Vec::new(), loop_start: None };
    let mut seen = HashMap::new();
    while merged.entries.len() < MOST_BYTES {
        let lead = due[0].zip(due[1]).map(|(left, right)| left.wrapping_sub(right));
        if let Some(mut start) = seen.insert((playing, lead), merged.entries.len()) {
            while start > 0 && merged.entries.last() == Some(&merged.entries[start - 1]) {
                merged.entries.pop();
                start -= 1;
            }
            return Some(Merged { loop_start: Some(start), ..merged });
        }
        let (now, part) =
            fetch_order.iter().filter_map(|part| Some((due[*part]?, *part))).min_by_key(|(due, _)| *due)?;
        let next = plays[playing[part]].next;
        due[part] = next.map(|next| now + last_note(playing[part]) + until_last_note(next));
        if due == [None; 2] {
            return Some(merged);
        }
        // The first channel to finish the song takes an entry that it never plays.
        playing[part] = next.unwrap_or(playing[part]);
        merged.entries.push(Entry { place: plays[playing[part]].place, pages: pages(playing) });
    }
    None
}

impl Orders {
    /// A line for each song, if the tables allow it.
    pub fn merged(tables: &Tables<'_>) -> Option<Orders> {
        let notes = tables.notes;
        let keeps_songs_whole = !tables.jumps_across_sets() && (!tables.is_split || tables.sets.len() == 2);
        if notes.channels() != 2 || tables.turn != Turn::AtOnce || !keeps_songs_whole {
            return None;
        }
        let jumps = if notes.melodies.len() == 1 { Jumps::InCode } else { Jumps::InList };
        let start_of = |song, part| {
            let (play, fetched) = tables.start_of(song, part);
            (tables.plays[play].set, tables.plays[play].place + fetched)
        };
        let songs: Vec<(usize, Merged)> =
            (0..notes.melodies.len()).map(|song| Some((song, merge(tables, song)?))).collect::<Option<_>>()?;

        let mut orders = Orders { is_merged: true, ..Orders::default() };
        for songs in songs.chunk_by(|(song, _), (next, _)| start_of(*song, 0).0 == start_of(*next, 0).0) {
            // A song starts one above its first entry.
            let bytes: usize = songs.iter().map(|(_, merged)| merged.entries.len() + jumps.bytes()).sum();
            let mut start = u8::try_from(bytes + 1).ok()?;
            let mut lines = Vec::new();
            for (song, merged) in songs {
                let pages = std::iter::once(merged.pages).chain(merged.entries.iter().map(|entry| entry.pages));
                let starts = [0, 1].map(|part| start_of(*song, part));
                for (entry, pages) in (0..=start).rev().zip(pages) {
                    for (part, (set, _)) in starts.iter().enumerate() {
                        orders.pages.entry((*set, part)).or_default().insert(entry, pages[part]);
                    }
                }
                orders
                    .starts
                    .push(starts.map(|(set, place)| Position { set: set as u8, entry: start, place }).to_vec());

                let places: Vec<u8> = merged.entries.iter().map(|entry| entry.place).collect();
                let target =
                    |number: usize| Position { set: 0, entry: start - 1 - number as u8, place: places[number] };
                let jump = Some(merged.loop_start.map(target).unwrap_or_default());
                let line = Line { song: *song, part: None, first_entry: start - 1, places, jump };
                orders.entries.push(line.last_entry()..=start);
                start = line.last_entry() - jumps.bytes() as u8;
                lines.push(line);
            }
            orders.lists.push(OrderList { jumps, lines });
        }
        Some(orders)
    }
}
