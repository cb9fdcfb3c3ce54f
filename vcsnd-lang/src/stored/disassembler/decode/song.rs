//! From bytes to a song. Whatever is accepted is a valid [`Song`], and the 6502 player plays those bytes alike.

use super::Damage;
use std::collections::BTreeMap;
use vcsnd_core::Span;
use vcsnd_core::bytecode::song::format::*;
use vcsnd_core::ir::{Cell, Envelope, EnvelopeId, Event, Pitch, Rate, Song, Ticks, Tone, Track};

/// The song that `bytes` hold. Each event gets `span`, and envelopes are numbered and named by first use.
pub fn decode(bytes: &[u8], span: Span) -> Result<Song, Damage> {
    let mut header = Reader::at(bytes, RATE_AT.into());
    if bytes.len() > MAX_BYTES {
        return Err(Reader::at(bytes, MAX_BYTES).damage("the song is larger than a bank"));
    }
    let rate = header.rate()?;
    let mut decoder = Decoder { bytes, span, envelopes: Vec::new(), known: BTreeMap::new() };
    let tracks = [decoder.track(0)?, decoder.track(1)?];
    let end = |track: &Track| track.loop_start.is_none().then(|| Event::total_ticks(&track.events));
    if end(&tracks[0]) != end(&tracks[1]) {
        return Err(header.damage("the tracks do not end together"));
    }
    Ok(Song { rate, envelopes: decoder.envelopes, tracks })
}

/// Reads on from an address, as far as the end of its page.
#[derive(Clone, Copy)]
struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    page_end: usize,
}

impl<'a> Reader<'a> {
    fn at(bytes: &'a [u8], offset: usize) -> Reader<'a> {
        Reader { bytes, offset, page_end: (offset / PAGE + 1) * PAGE }
    }

    fn damage(self, cause: &'static str) -> Damage {
        Damage { offset: self.offset, cause }
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N], Damage> {
        if self.offset + N > self.page_end {
            return Err(self.damage("something runs on past the end of its page"));
        }
        let taken = self.bytes.get(self.offset..).and_then(<[u8]>::first_chunk);
        let taken = taken.ok_or(self.damage("something lies past the end of the song"))?;
        self.offset += N;
        Ok(*taken)
    }

    fn rate(&mut self) -> Result<Rate, Damage> {
        Ok(Rate(u16::from_le_bytes(self.take()?)))
    }

    /// Goes to where a link leads, if one comes next.
    fn follow_link(&mut self) -> Result<(), Damage> {
        let [page, index] = self.clone().take()?;
        if page & LINK != 0 {
            *self = Reader::at(self.bytes, address(page & !LINK, index));
        }
        Ok(())
    }

    /// The cells of an envelope, and the one that follows the last.
    fn cells(mut self, is_fixed: bool) -> Result<(Vec<Cell>, usize), Damage> {
        let mut cells = Vec::new();
        let mut indices = Vec::new();
        loop {
            let here = self;
            let (pitch, volume) = match self.take()? {
                [REPEAT] => break,
                [first] if !is_fixed => (Pitch::Offset((first >> 4) as i8 - OFFSET_BIAS), first & 15),
                [first] if first & kind::MASK == FIXED => {
                    let [second] = self.take()?;
                    (Pitch::Fixed(Tone { audc: second >> 4, audf: first & 31 }), second & 15)
                }
                _ => return Err(here.damage("this is no cell of a drum")),
            };
            if cells.len() == Envelope::MAX_CELLS {
                return Err(here.damage("an envelope has too many cells"));
            }
            cells.push(Cell { pitch, volume });
            indices.push(here.offset as u8);
        }
        let stray = self.damage("an envelope repeats from outside itself");
        let [next] = self.take()?;
        let loop_start = indices.iter().position(|index| *index == next).ok_or(stray)?;
        Ok((cells, loop_start))
    }
}

struct Decoder<'a> {
    bytes: &'a [u8],
    span: Span,
    envelopes: Vec<Envelope>,
    /// The envelopes by their address and by whether they are fixed.
    known: BTreeMap<(usize, bool), EnvelopeId>,
}

impl<'a> Decoder<'a> {
    fn track(&mut self, number: usize) -> Result<Track, Damage> {
        let start = Reader::at(self.bytes, TRACK_AT[number].into());
        let mut list = start;
        if !matches!(list.clone().take()?, [0, LINK..=u8::MAX]) {
            return Err(start.damage("the header has no link to a track"));
        }
        list.offset += 1;
        let mut events = Vec::new();
        let mut first_event_of = BTreeMap::new();
        let loop_start = loop {
            list.follow_link()?;
            if let Some(first) = first_event_of.insert(list.offset, events.len()) {
                break Some(first);
            }
            let [page, first, end] = list.take()?;
            if !self.phrase(Reader::at(self.bytes, address(page, first)), end, &mut events)? {
                break None;
            }
            if events.len() > Track::MAX_EVENTS {
                break None;
            }
        };
        let track = Track { spans: vec![self.span; events.len()], cents: vec![None; events.len()], events, loop_start };
        self.flaw(&track, number).map_or(Ok(track), |cause| Err(start.damage(cause)))
    }

    /// The first rule of a [`Track`] that this one breaks.
    fn flaw(&self, track: &Track, number: usize) -> Option<&'static str> {
        let events = &track.events;
        if events.len() > Track::MAX_EVENTS {
            return Some("a track has too many events");
        }
        let first = events.iter().find(|event| event.ticks() > 0);
        if !matches!(first, Some(Event::Note { .. } | Event::Rest { .. })) {
            return Some("a track starts with neither a note nor a rest");
        }
        let mut is_drum = false;
        for event in events.iter().chain(&events[track.loop_start.unwrap_or(events.len())..]) {
            match event {
                Event::Note { envelope, .. } => is_drum = self.envelopes[envelope.0].is_fixed(),
                Event::Rest { .. } => is_drum = false,
                Event::Slur { .. } if is_drum => return Some("a track slurs a drum"),
                Event::Tempo(_) if number > 0 => return Some("the second track sets the tempo"),
                _ => {}
            }
        }
        None
    }

    /// Adds the events up to the index `end`, and returns whether the song goes on.
    fn phrase(&mut self, mut codes: Reader<'a>, end: u8, events: &mut Vec<Event>) -> Result<bool, Damage> {
        loop {
            let step = codes;
            let [mut code] = codes.take()?;
            let has_tempo = code == TEMPO;
            if has_tempo {
                events.push(Event::Tempo(codes.rate()?));
                [code] = codes.take()?;
            }
            let event = match code {
                TEMPO => None,
                INLINE => self.event(&mut codes)?,
                _ => self.event(&mut Reader::at(self.bytes, address_of(code)))?,
            };
            match event {
                Some(event) => events.push(event),
                None if has_tempo => return Err(step.damage("no event follows a tempo")),
                None => return Ok(false),
            }
            if codes.offset as u8 == end {
                return Ok(true);
            }
        }
    }

    /// `None` is the end of the song.
    fn event(&mut self, reader: &mut Reader<'a>) -> Result<Option<Event>, Damage> {
        let unknown = reader.damage("this is no event");
        let [ticks, second, third, index] = reader.take()?;
        let (kind, page) = (second & kind::MASK, third >> 4);
        let tone = Tone { audc: third & 15, audf: second & !kind::MASK };
        let has_tone = tone != Tone::default();
        let envelope = address(page, index);
        let ticks = Ticks::new(ticks);
        if kind == kind::REST && !has_tone {
            let (cells, _) = Reader::at(self.bytes, envelope).cells(false)?;
            let is_silent = cells.iter().all(|cell| cell.volume == 0);
            return is_silent.then_some(ticks.map(|ticks| Event::Rest { ticks })).ok_or(unknown);
        }
        let ticks = ticks.ok_or(unknown)?;
        Ok(Some(match kind {
            kind::NOTE => Event::Note { envelope: self.envelope(envelope, false)?, tone, ticks },
            kind::DRUM if !has_tone => Event::Note { envelope: self.envelope(envelope, true)?, tone, ticks },
            kind::SLUR if envelope == 0 => Event::Slur { tone, ticks },
            kind::HOLD if envelope == 0 && !has_tone => Event::Hold { ticks },
            _ => return Err(unknown),
        }))
    }

    fn envelope(&mut self, address: usize, is_fixed: bool) -> Result<EnvelopeId, Damage> {
        if let Some(id) = self.known.get(&(address, is_fixed)) {
            return Ok(*id);
        }
        let (cells, loop_start) = Reader::at(self.bytes, address).cells(is_fixed)?;
        let is_same = |other: &Envelope| other.cells == cells && other.loop_start == loop_start;
        let number = self.envelopes.iter().position(is_same).unwrap_or_else(|| {
            let stem = if is_fixed { "drum" } else { "voice" };
            let name = format!("{stem}_{}", self.envelopes.len());
            self.envelopes.push(Envelope { name, origin: None, cells: cells.clone(), loop_start });
            self.envelopes.len() - 1
        });
        self.known.insert((address, is_fixed), EnvelopeId(number));
        Ok(EnvelopeId(number))
    }
}
