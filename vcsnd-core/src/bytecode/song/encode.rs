//! From a song to bytes. They depend on neither the names nor the numbering of its envelopes.

use super::format::MAX_BYTES;
use super::phrases;
use super::write::write;
use crate::ir::{EnvelopeId, Event, Rate, Song, Track};
use std::collections::BTreeMap;
use std::fmt;

/// Each is tried as the length of the shortest repeat that is worth an entry.
const SHORTEST_REPEATS: [usize; 6] = [4, 6, 9, 14, 22, 40];

/// A song that takes more than [`MAX_BYTES`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooLarge {
    pub bytes: usize,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.bytes;
        write!(formatter, "takes {bytes} bytes as bytecode, and the limit is {MAX_BYTES}")
    }
}

/// What a run of the bytes holds, for listings.
#[derive(Clone, Copy)]
pub enum Section {
    Header,
    Events,
    /// `None` is the silence of rests.
    Envelope(Option<EnvelopeId>),
    Phrases,
    Track(usize),
}

/// A song's bytes, with what a player that is built for them may leave out.
#[derive(Clone, Default)]
pub struct Encoded {
    /// They mean nothing if there are more than [`MAX_BYTES`].
    pub bytes: Vec<u8>,
    /// Where each starts, in order.
    pub sections: Vec<(usize, Section)>,
    /// Whether a code names an event beyond the first page.
    pub has_far_events: bool,
    pub has_inline_events: bool,
}

/// The bytes of `song`.
pub fn encode(song: &Song) -> Result<Vec<u8>, TooLarge> {
    let bytes = lay_out(song).bytes;
    match bytes.len() {
        ..=MAX_BYTES => Ok(bytes),
        bytes => Err(TooLarge { bytes }),
    }
}

/// Like [`encode`], for a back end.
pub fn lay_out(song: &Song) -> Encoded {
    let mut symbols = Vec::new();
    let mut numbers = BTreeMap::new();
    let mut number = |symbol: &Symbol| {
        *numbers.entry(*symbol).or_insert_with(|| {
            symbols.push(*symbol);
            symbols.len() - 1
        })
    };
    let parts = song.tracks.iter().flat_map(intro_and_loop);
    let parts: Vec<Vec<usize>> = parts.map(|part| part.iter().map(&mut number).collect()).collect();
    let attempts = SHORTEST_REPEATS.map(|shortest| write(song, &symbols, &phrases::find(&parts, shortest)));
    let smallest = attempts.into_iter().min_by_key(|attempt| attempt.bytes.len());
    smallest.unwrap_or_default()
}

/// An event with the change of tempo before it, if there is one. Phrases are runs of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Symbol {
    pub tempo: Option<Rate>,
    /// `None` is the end of the song.
    pub event: Option<Event>,
}

fn symbols(events: &[Event]) -> Vec<Symbol> {
    let mut tempo = None;
    let mut symbols = Vec::new();
    for event in events {
        match *event {
            Event::Tempo(rate) => tempo = Some(rate),
            event => symbols.push(Symbol { tempo: tempo.take(), event: Some(event) }),
        }
    }
    symbols
}

/// What a track plays once, and what it then plays for ever.
fn intro_and_loop(track: &Track) -> [Vec<Symbol>; 2] {
    let events = &track.events[..];
    let Some(start) = track.loop_start else {
        let mut whole = symbols(events);
        whole.push(Symbol { tempo: None, event: None });
        return [whole, Vec::new()];
    };
    if let [.., Event::Tempo(_)] = events[..start] {
        // A tempo cannot be parted from its event, so the loop starts after that one and ends with a copy.
        let mut repeated = symbols(&events[start..]);
        repeated.rotate_left(1);
        return [symbols(&events[..=start]), repeated];
    }
    [symbols(&events[..start]), symbols(&events[start..])]
}
