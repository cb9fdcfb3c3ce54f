//! A song's bytecode: its exact bytes, the way back, and damage.

use fastrand::Rng;
use pretty_assertions::assert_eq;
use vcsnd_core::Span;
use vcsnd_core::bytecode::song::{MAX_BYTES, encode, lay_out};
use vcsnd_core::ir::{Cell, Envelope, EnvelopeId, Event, Pitch, Rate, Song, Ticks, Tone, Track};
use vcsnd_core::vm::SongState;
use vcsnd_lang::stored::decode::song::decode;

fn ticks(count: u8) -> Ticks {
    Ticks::new(count).unwrap()
}

fn note(envelope: usize, audc: u8, audf: u8, count: u8) -> Event {
    Event::Note { envelope: EnvelopeId(envelope), tone: Tone { audc, audf }, ticks: ticks(count) }
}

fn track(events: Vec<Event>, loop_start: Option<usize>) -> Track {
    Track { spans: vec![Span::default(); events.len()], cents: vec![None; events.len()], events, loop_start }
}

fn envelope(name: &str, cells: &[(Pitch, u8)], loop_start: usize) -> Envelope {
    let cells = cells.iter().map(|&(pitch, volume)| Cell { pitch, volume });
    Envelope { name: name.to_owned(), origin: None, cells: cells.collect(), loop_start }
}

fn frames(song: &Song, count: usize) -> Vec<Option<vcsnd_core::Frame>> {
    let mut state = SongState::new(song);
    let frames = std::iter::from_fn(|| state.step(song));
    let audible = frames.map(|frame| Some(frame.map(|registers| registers.audible())));
    audible.chain([None]).take(count).collect()
}

/// A song with every kind of event.
fn example() -> Song {
    let kick = Pitch::Fixed(Tone { audc: 15, audf: 20 });
    let silence = Pitch::Fixed(Tone::default());
    let slur = Event::Slur { tone: Tone { audc: 4, audf: 16 }, ticks: ticks(2) };
    Song {
        rate: Rate(0x2AB9),
        envelopes: vec![
            envelope("voice_0", &[(Pitch::Offset(0), 12), (Pitch::Offset(-1), 8)], 1),
            envelope("drum_1", &[(kick, 10), (silence, 0)], 1),
        ],
        tracks: [
            track(vec![note(0, 4, 17, 2), slur, Event::Tempo(Rate(0x1234)), Event::Hold { ticks: ticks(1) }], Some(0)),
            track(vec![Event::Rest { ticks: ticks(4) }, note(1, 0, 0, 2)], Some(1)),
        ],
    }
}

#[rustfmt::skip]
const EXAMPLE: [u8; 62] = [
    0xB9, 0x2A,  0, 0x80, 49,  0, 0x80, 54,
    2, 0x11, 0x04, 34,  2, 0x50, 0x04, 0,  1, 0xC0, 0, 0,  4, 0x20, 0, 38,  2, 0x80, 0, 28,
    0x94, 0xFA, 0x80, 0x00, 0, 30,  0x8C, 0x78, 0, 35,  0x80, 0, 38,
    8, 12, 0, 0x34, 0x12, 16, 20, 24,
    0, 41, 47,  0x80, 49,
    0, 47, 48,  0, 48, 49,  0x80, 57,
];

#[test]
fn the_format_is_as_documented() {
    assert_eq!(decode(&EXAMPLE, Span::default()), Ok(example()));
    assert_eq!(encode(&example()).unwrap(), EXAMPLE);
}

/// Makes songs as the decoder gives them: with envelopes numbered and named by first use.
struct Composer {
    random: Rng,
    envelopes: Vec<Envelope>,
    /// How many values a note's pitch and length are drawn from.
    variety: u8,
}

impl Composer {
    fn tone(&mut self) -> Tone {
        Tone { audc: self.random.u8(..self.variety) % 16, audf: self.random.u8(..self.variety) % 32 }
    }

    fn envelope(&mut self) -> usize {
        if !self.envelopes.is_empty() && self.random.u8(..12) > 0 {
            return self.random.usize(..self.envelopes.len());
        }
        let is_fixed = self.random.bool();
        let length = if self.random.u8(..20) == 0 { Envelope::MAX_CELLS } else { self.random.usize(1..8) };
        let cells = (0..length).map(|_| match (is_fixed, self.random.u8(..16)) {
            (true, volume) => (Pitch::Fixed(self.tone()), volume),
            (false, 0) => (Pitch::Offset(0), 0),
            (false, volume) => (Pitch::Offset(self.random.i8(-8..8)), volume),
        });
        let cells: Vec<_> = cells.collect();
        let name = format!("{}_{}", if is_fixed { "drum" } else { "voice" }, self.envelopes.len());
        let new = envelope(&name, &cells, self.random.usize(..length));
        let is_same = |old: &Envelope| (&old.cells, old.loop_start) == (&new.cells, new.loop_start);
        self.envelopes.iter().position(is_same).unwrap_or_else(|| {
            self.envelopes.push(new.clone());
            self.envelopes.len() - 1
        })
    }

    /// A note or a rest, and what goes on from it.
    fn gesture(&mut self, may_set_tempo: bool) -> Vec<Event> {
        let (tone, count) = (self.tone(), self.random.u8(1..=self.variety));
        let ticks = ticks(count);
        let tempo = (may_set_tempo && self.random.u8(..16) == 0).then(|| Event::Tempo(Rate(self.random.u16(..))));
        let envelope = (self.random.u8(..8) > 0).then(|| self.envelope());
        let (first, next) = match envelope {
            Some(drum) if self.envelopes[drum].is_fixed() => (note(drum, 0, 0, count), Event::Hold { ticks }),
            Some(voice) => (note(voice, tone.audc, tone.audf, count), Event::Slur { tone: self.tone(), ticks }),
            None => (Event::Rest { ticks }, Event::Slur { tone, ticks }),
        };
        tempo.into_iter().chain([first]).chain((self.random.u8(..4) == 0).then_some(next)).collect()
    }

    fn events(&mut self, gestures: usize, may_set_tempo: bool) -> Vec<Event> {
        let mut all = vec![self.gesture(may_set_tempo)];
        while all.len() < gestures {
            if self.random.u8(..6) == 0 {
                let start = self.random.usize(..all.len());
                all.extend_from_within(start..all.len().min(start + 20));
            } else {
                all.push(self.gesture(may_set_tempo));
            }
        }
        all.concat()
    }
}

fn random_song(seed: u64) -> Song {
    let mut random = Rng::with_seed(seed);
    let variety = [2, 4, 255][random.usize(..3)];
    let gestures = [1, 10, 100, 500][random.usize(..4)];
    let mut composer = Composer { random: random.fork(), envelopes: Vec::new(), variety };
    let mut tracks = [true, false].map(|is_first| composer.events(gestures, is_first));
    let loops = random.bool();
    if !loops {
        let lengths = tracks.each_ref().map(|events| events.iter().map(|event| event.ticks()).sum::<u32>());
        let shorter = usize::from(lengths[1] < lengths[0]);
        let missing = lengths[0].abs_diff(lengths[1]);
        let rests = (0..missing).step_by(255).map(|done| ticks((missing - done).min(255) as u8));
        tracks[shorter].extend(rests.map(|ticks| Event::Rest { ticks }));
    }
    let tracks = tracks.map(|events| {
        let is_start =
            |at: &usize| !matches!(events[*at], Event::Slur { .. }) && !matches!(events[..*at], [.., Event::Tempo(_)]);
        let start = (0..=random.usize(..events.len())).rfind(is_start);
        track(events, start.filter(|_| loops))
    });
    Song { rate: Rate(random.u16(..)), envelopes: composer.envelopes, tracks }
}

#[test]
fn a_song_comes_back_as_it_was() {
    let (mut far, mut inline) = (0, 0);
    for (seed, _) in vcsnd_seeds::seeds(200) {
        let song = random_song(seed);
        let encoded = lay_out(&song);
        if encoded.bytes.len() <= MAX_BYTES {
            assert_eq!(decode(&encoded.bytes, Span::default()), Ok(song), "seed {seed}");
            far += usize::from(encoded.has_far_events);
            inline += usize::from(encoded.has_inline_events);
        }
    }
    assert!(far > 20 && inline > 5, "{far} songs have far events, {inline} inline ones");
}

#[test]
fn the_numbering_of_envelopes_changes_no_byte() {
    for (seed, _) in vcsnd_seeds::seeds(30) {
        let song = random_song(seed);
        let mut reversed = song.clone();
        reversed.envelopes.reverse();
        for event in reversed.tracks.iter_mut().flat_map(|track| &mut track.events) {
            if let Event::Note { envelope, .. } = event {
                envelope.0 = song.envelopes.len() - 1 - envelope.0;
            }
        }
        assert_eq!(encode(&reversed), encode(&song), "seed {seed}");
    }
}

#[test]
fn what_has_no_spelling_of_its_own_sounds_the_same() {
    let mut song = example();
    song.tracks[0].loop_start = Some(3);
    song.tracks[0].events.extend([Event::Tempo(Rate(0x8000)), note(0, 6, 3, 1)]);
    song.envelopes[0].cells.insert(1, Cell { pitch: Pitch::Offset(-8), volume: 0 });
    let bytes = encode(&song).unwrap();
    let decoded = decode(&bytes, Span::default()).unwrap();
    assert_eq!(frames(&decoded, 500), frames(&song, 500));
    assert_eq!(encode(&decoded), Ok(bytes));
}

#[test]
fn a_repeated_bar_is_stored_once() {
    let mut song = example();
    let bar: Vec<Event> = (0..32).map(|audf| note(0, 4, audf, 6)).collect();
    let mut size = |times: usize| {
        song.tracks[0] = track(bar.repeat(times), Some(0));
        encode(&song).unwrap().len()
    };
    assert_eq!(size(11) - size(1), 10 * 3);
}

#[test]
fn a_song_that_no_bank_holds_is_refused_with_its_size() {
    let mut song = example();
    let notes = (0..1000).map(|count| note(0, 4, (count % 32) as u8, 1 + (count / 32) as u8));
    song.tracks[0] = track(notes.collect(), Some(0));
    assert!((5000..5200).contains(&encode(&song).unwrap_err().bytes));
}

#[test]
fn each_kind_of_damage_is_named() {
    for (offset, byte, cause) in [
        (2, 1, "the header has no link to a track"),
        (3, 0x81, "something lies past the end of the song"),
        (8, 0, "this is no event"),
        (9, 0x60, "this is no event"),
        (23, 34, "this is no event"),
        (28, 0x14, "this is no cell of a drum"),
        (33, 29, "an envelope repeats from outside itself"),
        (41, 12, "a track starts with neither a note nor a rest"),
        (41, 24, "a track slurs a drum"),
        (46, 0, "no event follows a tempo"),
        (55, 41, "the second track sets the tempo"),
    ] {
        let mut bytes = EXAMPLE;
        bytes[offset] = byte;
        let damage = decode(&bytes, Span::default()).unwrap_err();
        assert_eq!(damage.cause, cause, "{byte} at {offset}");
    }
}

#[test]
fn a_few_bytes_cannot_make_a_huge_song() {
    let mut bytes = EXAMPLE.to_vec();
    bytes.resize(256, 0);
    bytes.extend([8; 256]);
    bytes[3..5].copy_from_slice(&[0x82, 0]);
    for page in 2..16 {
        bytes.extend([1, 0, 0].repeat(84));
        bytes.extend([0x81 + page, 0, 0, 0]);
    }
    let damage = decode(&bytes, Span::default()).unwrap_err();
    assert_eq!(damage.cause, "a track has too many events");
}

#[test]
fn damaged_bytes_give_an_error_or_a_song_that_plays() {
    let (mut accepted, mut refused) = (0, 0);
    for (seed, _) in vcsnd_seeds::seeds(60) {
        let Ok(whole) = encode(&random_song(seed)) else {
            continue;
        };
        let mut random = Rng::with_seed(seed);
        for _ in 0..(20_000 / whole.len()).min(200) {
            let mut bytes = whole.clone();
            let at = random.usize(..bytes.len());
            match random.u8(..8) {
                0 => bytes.truncate(at),
                1 => drop(bytes.remove(at)),
                2..5 => bytes[at] ^= 1 << random.u8(..8),
                _ => bytes[at] = random.u8(..),
            }
            let Ok(song) = decode(&bytes, Span::default()) else {
                refused += 1;
                continue;
            };
            accepted += 1;
            if let Ok(again) = encode(&song) {
                let again = decode(&again, Span::default()).unwrap();
                assert_eq!(frames(&again, 200), frames(&song, 200), "seed {seed}");
            }
        }
    }
    assert!(accepted > 500 && refused > 500, "{accepted} accepted, {refused} refused");
}
