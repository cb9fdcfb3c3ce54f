//! One song, a frame at a time.

use super::{Frame, Registers};
use crate::ir::{EnvelopeId, Event, Rate, Song, Tone, Track};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct TrackState {
    next: usize,
    /// The event that is sounding.
    current: usize,
    /// Ticks that will pass before the one that reads the next event.
    timer: u32,
    tone: Tone,
    envelope: Option<(EnvelopeId, usize)>,
}

impl TrackState {
    /// Returns `None` at the end of the track.
    fn tick(&mut self, track: &Track, rate: &mut Rate) -> Option<()> {
        while self.timer == 0 {
            self.current = if self.next < track.events.len() { self.next } else { track.loop_start? };
            self.next = self.current + 1;
            let event = track.events[self.current];
            self.timer = event.ticks();
            match event {
                Event::Note { envelope, tone, .. } => (self.envelope, self.tone) = (Some((envelope, 0)), tone),
                Event::Slur { tone, .. } => self.tone = tone,
                Event::Hold { .. } => {}
                Event::Rest { .. } => self.envelope = None,
                Event::Tempo(new) => *rate = new,
            }
        }
        self.timer -= 1;
        Some(())
    }

    fn sound(&mut self, song: &Song) -> Registers {
        let Some((envelope, cursor)) = &mut self.envelope else {
            return Registers::default();
        };
        let envelope = &song.envelopes[envelope.0];
        let cell = envelope.cells[*cursor];
        *cursor = envelope.after(*cursor);
        cell.registers(self.tone)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SongState {
    clock: u16,
    rate: Rate,
    tracks: [TrackState; 2],
}

impl SongState {
    pub fn new(song: &Song) -> SongState {
        SongState { clock: u16::MAX, rate: song.rate, tracks: Default::default() }
    }

    /// Whether the next frame is a tick.
    pub fn is_tick(&self) -> bool {
        self.clock.carrying_add(self.rate.0, true).1
    }

    /// Makes the next frame a tick, or not. The song must not tick in every frame anyway.
    pub(super) fn set_tick(&mut self, is_tick: bool) {
        self.clock = if is_tick { u16::MAX } else { 0 };
    }

    /// Plays one frame, or returns `None` if the song is over.
    pub fn step(&mut self, song: &Song) -> Option<Frame> {
        let (clock, is_tick) = self.clock.carrying_add(self.rate.0, true);
        self.clock = clock;
        if is_tick {
            for (state, track) in self.tracks.iter_mut().zip(&song.tracks) {
                state.tick(track, &mut self.rate)?;
            }
        }
        Some(self.tracks.each_mut().map(|track| track.sound(song)))
    }

    /// For each track, the number of the event that sounded in the last frame.
    pub fn events(&self) -> [usize; 2] {
        self.tracks.map(|track| track.current)
    }
}
