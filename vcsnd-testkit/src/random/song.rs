//! Songs, built in their lowered form so that every event and every kind of envelope turns up.

use super::{once_in, pick};
use fastrand::Rng;
use vcsnd_core::ir::{Cell, Envelope, EnvelopeId, Event, Pitch, Rate, Song, Ticks, Tone, Track};
use vcsnd_lang::music::listing;

/// What a song may use.
#[derive(Clone, Copy, Debug)]
pub struct SongFeatures {
    /// A rate below a tick in each frame.
    pub clock: bool,
    /// Only with a clock.
    pub tempo_changes: bool,
    /// Otherwise it ends.
    pub loops: bool,
    /// Envelopes with tones of their own.
    pub drums: bool,
    /// Changes of tone under an envelope.
    pub slurs: bool,
}

impl SongFeatures {
    /// Any mix of them.
    pub fn random(rng: &mut Rng) -> SongFeatures {
        SongFeatures {
            clock: rng.bool(),
            tempo_changes: once_in(rng, 3),
            loops: !once_in(rng, 3),
            drums: rng.bool(),
            slurs: rng.bool(),
        }
    }
}

/// One song named `tune`, with a random choice of [`SongFeatures`].
pub fn song(rng: &mut Rng) -> String {
    let features = SongFeatures::random(rng);
    song_with(rng, "tune", features)
}

/// A song in `track` blocks that uses at most these features.
pub fn song_with(rng: &mut Rng, name: &str, features: SongFeatures) -> String {
    let envelope = |number| {
        let is_drum = features.drums && once_in(rng, 3);
        envelope(rng, number, is_drum)
    };
    let envelopes: Vec<Envelope> = (0..5).map(envelope).collect();
    let mut composer = Composer {
        envelopes: &envelopes[..rng.usize(1..=envelopes.len())],
        tones: (0..rng.usize(1..12)).map(|_| tone(rng)).collect(),
        bar_ticks: if once_in(rng, 10) { 300 } else { rng.u32(4..40) },
        features,
        rng,
    };
    let bars = composer.rng.usize(1..10);
    let loop_bar = features.loops.then(|| composer.rng.usize(..bars));
    let tracks = [true, false].map(|leads| composer.track(bars, loop_bar, leads));
    let rate = if features.clock { rate(rng) } else { Rate::EVERY_FRAME };
    format!("song {name} {{\n{}}}\n", listing(&without_unused_envelopes(Song { rate, envelopes, tracks })))
}

fn tone(rng: &mut Rng) -> Tone {
    Tone { audc: pick(rng, &[1, 4, 4, 6, 7, 8, 12, 12, 15]), audf: rng.u8(..32) }
}

fn rate(rng: &mut Rng) -> Rate {
    Rate(if once_in(rng, 3) { pick(rng, &[0x3FFF, 0x7FFF, 0xBFFF, 0xFFFE]) } else { rng.u16(0x3000..u16::MAX) })
}

fn envelope(rng: &mut Rng, number: usize, is_drum: bool) -> Envelope {
    let length = if once_in(rng, 15) { rng.usize(20..Envelope::MAX_CELLS) } else { rng.usize(1..9) };
    let bends = rng.bool();
    let cell = |_| Cell {
        pitch: if is_drum { Pitch::Fixed(tone(rng)) } else { Pitch::Offset(if bends { rng.i8(-8..8) } else { 0 }) },
        volume: rng.u8(1..16),
    };
    let mut cells: Vec<Cell> = (0..length).map(cell).collect();
    let dies_away = is_drum && !once_in(rng, 5) || once_in(rng, 3);
    if dies_away {
        cells.push(Cell { volume: 0, ..cells[length - 1] });
    }
    Envelope {
        name: format!("voice{number}"),
        origin: None,
        loop_start: if dies_away { length } else { rng.usize(..length) },
        cells,
    }
}

fn without_unused_envelopes(mut song: Song) -> Song {
    let mut used: Vec<Envelope> = Vec::new();
    for event in song.tracks.iter_mut().flat_map(|track| &mut track.events) {
        if let Event::Note { envelope, .. } = event {
            let wanted = &song.envelopes[envelope.0];
            envelope.0 = used.iter().position(|other| other == wanted).unwrap_or_else(|| {
                used.push(wanted.clone());
                used.len() - 1
            });
        }
    }
    Song { envelopes: used, ..song }
}

struct Composer<'a> {
    rng: &'a mut Rng,
    features: SongFeatures,
    envelopes: &'a [Envelope],
    tones: Vec<Tone>,
    bar_ticks: u32,
}

impl Composer<'_> {
    /// Bars come back, as in real music, so that a back end has repetition to find.
    fn track(&mut self, bars: usize, loop_bar: Option<usize>, leads: bool) -> Track {
        let is_tacet = !leads && once_in(self.rng, 8);
        let stock: Vec<Vec<Event>> = (0..self.rng.usize(1..5)).map(|_| self.bar(is_tacet)).collect();
        let (mut events, mut loop_start) = (Vec::new(), None);
        for bar in 0..bars {
            if loop_bar == Some(bar) {
                loop_start = Some(events.len());
            }
            if leads && self.features.clock && self.features.tempo_changes && once_in(self.rng, 3) {
                events.push(Event::Tempo(rate(self.rng)));
            }
            events.extend(pick(self.rng, &stock));
        }
        Track { spans: vec![Default::default(); events.len()], cents: vec![None; events.len()], events, loop_start }
    }

    fn bar(&mut self, is_tacet: bool) -> Vec<Event> {
        let mut events = Vec::new();
        let (mut ticks_left, mut may_slur) = (self.bar_ticks, false);
        while ticks_left > 0 {
            let longest = if self.bar_ticks > 255 { 255 } else { pick(self.rng, &[1, 2, 4, 8, 16]) };
            let length = self.rng.u32(1..=longest).min(ticks_left);
            let ticks = Ticks::new(length as u8).expect("a length is from 1 to 255");
            let tone = pick(self.rng, &self.tones);
            events.push(match self.rng.u8(..10) {
                _ if is_tacet => Event::Rest { ticks },
                0 => Event::Rest { ticks },
                1 if !events.is_empty() => Event::Hold { ticks },
                2 | 3 if may_slur => Event::Slur { tone, ticks },
                _ => {
                    let envelope = EnvelopeId(self.rng.usize(..self.envelopes.len()));
                    let is_drum = self.envelopes[envelope.0].is_fixed();
                    may_slur = self.features.slurs && !is_drum;
                    Event::Note { envelope, tone: if is_drum { Tone::default() } else { tone }, ticks }
                }
            });
            ticks_left -= length;
        }
        events
    }
}
