//! Lays a song's events, envelopes, phrases and tracks out in pages.

use super::encode::{Encoded, Section, Symbol};
use super::format::*;
use super::phrases::Phrases;
use crate::ir::{Cell, EnvelopeId, Event, Pitch, Rate, Song, Tone};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// `phrases` holds positions in `symbols`, and has two lists for each track: the intro and the loop.
pub(super) fn write(song: &Song, symbols: &[Symbol], phrases: &Phrases) -> Encoded {
    let pool: Vec<Symbol> = phrases.pool.iter().map(|symbol| symbols[*symbol]).collect();
    let mut events = by_frequency(&pool);
    let mut writer = Writer { song, out: Encoded::default(), envelopes: BTreeMap::new() };
    writer.begin(Section::Header);
    writer.put(&[0; HEADER_BYTES]);
    writer.patch(RATE_AT.into(), &song.rate.0.to_le_bytes());
    writer.begin(Section::Events);
    writer.put(&vec![0; events.len().min(MAX_NAMED_EVENTS) * EVENT_BYTES]);
    writer.out.has_far_events = writer.here() > PAGE;
    writer.out.has_inline_events = events.len() > MAX_NAMED_EVENTS;
    writer.envelopes(&events);

    events.truncate(MAX_NAMED_EVENTS);
    let mut codes = BTreeMap::new();
    for (event, address) in events.into_iter().zip((HEADER_BYTES..).step_by(EVENT_BYTES)) {
        writer.patch(address, &writer.event(event));
        codes.insert(event, code_of(address));
    }
    writer.begin(Section::Phrases);
    let places: Vec<_> = pool.iter().map(|symbol| writer.symbol(*symbol, &codes)).collect();
    for (track, parts) in phrases.lists.chunks(2).enumerate() {
        writer.track(track, entries(&parts[0], &places), entries(&parts[1], &places));
    }
    writer.out
}

/// The pool's distinct events, the commonest first, and else in the order in which they come.
fn by_frequency(pool: &[Symbol]) -> Vec<Option<Event>> {
    let mut uses = BTreeMap::new();
    for (position, symbol) in pool.iter().enumerate() {
        uses.entry(symbol.event).or_insert((0, position)).0 += 1_usize;
    }
    let mut events: Vec<_> = uses.into_iter().collect();
    events.sort_by_key(|(_, (count, first))| (Reverse(*count), *first));
    events.iter().map(|(event, _)| *event).collect()
}

/// An entry for each page of each phrase. `places` holds the addresses of each symbol of the pool.
fn entries(phrases: &[Range<usize>], places: &[Range<usize>]) -> Vec<[u8; ENTRY_BYTES]> {
    let in_one_page = |one: &Range<usize>, next: &Range<usize>| one.start / PAGE == next.start / PAGE;
    let runs = phrases.iter().flat_map(|phrase| places[phrase.clone()].chunk_by(in_one_page));
    let entry = |run: &[Range<usize>]| {
        let [page, first] = page_and_index(run[0].start);
        [page, first, run[run.len() - 1].end as u8]
    };
    runs.map(entry).collect()
}

fn link(address: usize) -> [u8; LINK_BYTES] {
    let [page, index] = page_and_index(address);
    [LINK | page, index]
}

/// The envelope that an event starts, if it starts one: `None` for silence.
fn envelope_of(event: Option<Event>) -> Option<Option<EnvelopeId>> {
    match event {
        Some(Event::Note { envelope, .. }) => Some(Some(envelope)),
        Some(Event::Rest { .. }) | None => Some(None),
        Some(Event::Slur { .. } | Event::Hold { .. } | Event::Tempo(_)) => None,
    }
}

fn cell_bytes(cells: &[Cell]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Cell { pitch, volume } in cells {
        match *pitch {
            Pitch::Fixed(tone) => bytes.extend([FIXED | tone.audf, tone.audc << 4 | volume]),
            Pitch::Offset(offset) => {
                // The lowest offset with no volume would read as `REPEAT`, and silence has no pitch to lose.
                let offset = if *volume == 0 && offset == -OFFSET_BIAS { 0 } else { offset };
                bytes.push(((offset + OFFSET_BIAS) as u8) << 4 | volume);
            }
        }
    }
    bytes
}

struct Writer<'a> {
    song: &'a Song,
    out: Encoded,
    /// Their addresses.
    envelopes: BTreeMap<Option<EnvelopeId>, usize>,
}

impl Writer<'_> {
    fn here(&self) -> usize {
        self.out.bytes.len()
    }

    /// The bytes that are left in this page.
    fn room(&self) -> usize {
        PAGE - self.here() % PAGE
    }

    fn make_room(&mut self, bytes: usize) {
        if self.room() < bytes {
            self.out.bytes.resize(self.here() + self.room(), 0);
        }
    }

    fn begin(&mut self, section: Section) {
        self.out.sections.push((self.here(), section));
    }

    fn put(&mut self, bytes: &[u8]) {
        self.out.bytes.extend_from_slice(bytes);
    }

    fn patch(&mut self, address: usize, bytes: &[u8]) {
        self.out.bytes[address..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Writes the envelopes that `events` start: each time, the longest that the page has room for.
    fn envelopes(&mut self, events: &[Option<Event>]) {
        const SILENCE: [Cell; 1] = [Cell { pitch: Pitch::Offset(0), volume: 0 }];
        let mut pending = BTreeMap::new();
        for (order, id) in events.iter().filter_map(|event| envelope_of(*event)).enumerate() {
            if self.envelopes.insert(id, 0).is_none() {
                let envelope = id.map(|id| &self.song.envelopes[id.0]);
                let (cells, loop_start) = envelope.map_or((&SILENCE[..], 0), |it| (&it.cells, it.loop_start));
                let bytes = [cell_bytes(cells), vec![REPEAT, 0]].concat();
                let repeated = cell_bytes(&cells[..loop_start]).len();
                pending.insert((bytes.len(), order), (id, bytes, repeated));
            }
        }
        while !pending.is_empty() {
            let fitting = pending.range(..(self.room() + 1, 0)).next_back().map(|(key, _)| *key);
            let Some((id, bytes, repeated)) = fitting.and_then(|key| pending.remove(&key)) else {
                self.make_room(PAGE);
                continue;
            };
            let start = self.here();
            self.envelopes.insert(id, start);
            self.begin(Section::Envelope(id));
            self.put(&bytes);
            self.patch(self.here() - 1, &[(start + repeated) as u8]);
        }
    }

    fn event(&self, event: Option<Event>) -> [u8; EVENT_BYTES] {
        let (kind, tone) = match event {
            Some(Event::Note { envelope, .. }) if self.song.envelopes[envelope.0].is_fixed() => {
                (kind::DRUM, Tone::default())
            }
            Some(Event::Note { tone, .. }) => (kind::NOTE, tone),
            Some(Event::Slur { tone, .. }) => (kind::SLUR, tone),
            Some(Event::Hold { .. } | Event::Tempo(_)) => (kind::HOLD, Tone::default()),
            Some(Event::Rest { .. }) | None => (kind::REST, Tone::default()),
        };
        let [page, index] = page_and_index(envelope_of(event).map_or(0, |id| self.envelopes[&id]));
        let ticks = event.map_or(0, Event::ticks) as u8;
        [ticks, kind | tone.audf, page << 4 | tone.audc, index]
    }

    /// Writes the codes of one symbol, and returns their addresses.
    fn symbol(&mut self, symbol: Symbol, codes: &BTreeMap<Option<Event>, u8>) -> Range<usize> {
        let mut bytes = Vec::new();
        if let Some(Rate(rate)) = symbol.tempo {
            bytes.push(TEMPO);
            bytes.extend(rate.to_le_bytes());
        }
        match codes.get(&symbol.event) {
            Some(code) => bytes.push(*code),
            None => {
                bytes.push(INLINE);
                bytes.extend(self.event(symbol.event));
            }
        }
        self.make_room(bytes.len());
        self.put(&bytes);
        self.here() - bytes.len()..self.here()
    }

    fn track(&mut self, track: usize, intro: Vec<[u8; ENTRY_BYTES]>, repeated: Vec<[u8; ENTRY_BYTES]>) {
        self.make_room(ENTRY_BYTES + LINK_BYTES);
        self.begin(Section::Track(track));
        self.patch(usize::from(TRACK_AT[track]) + 1, &link(self.here()));
        let mut loop_start = None;
        for (position, entry) in intro.iter().chain(&repeated).enumerate() {
            if self.room() < ENTRY_BYTES + LINK_BYTES {
                let next_page = self.here() + self.room();
                self.put(&link(next_page));
                self.out.bytes.resize(next_page, 0);
            }
            if position == intro.len() {
                loop_start = Some(self.here());
            }
            self.put(entry);
        }
        if let Some(address) = loop_start {
            self.put(&link(address));
        }
    }
}
