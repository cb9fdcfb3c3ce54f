//! Writes both channels' frames as a song, by finding the instruments and the notes in them.

use super::onsets::Onsets;
use super::voices::Voices;
use crate::remark::{Place, Remark};
use std::cmp::Reverse;
use std::collections::HashMap;
use vcsnd_core::bytecode::song::lay_out;
use vcsnd_core::ir::{Event, Rate, Song, Ticks, Track};
use vcsnd_core::{Frame, Registers, Span};
use vcsnd_lang::music;

/// The segmenters are compared on this much of a trace.
const SAMPLE_FRAMES: usize = 12_000;

const LEGEND: &str = "// NOTE voice, AUDC, AUDF, frames.  NOTE drum, frames.  REST frames.";

/// One way to cut a trace into notes.
#[derive(Clone, Copy, Debug)]
struct Segmenter {
    onsets: Onsets,
    /// A known envelope plays a part of a note only if that is this many frames long.
    shortest_part: usize,
}

const fn segmenter(rise: u8, steady: usize, shortest_part: usize) -> Segmenter {
    Segmenter { onsets: Onsets { rise, steady }, shortest_part }
}

/// Each suits some real songs. Trying fifty made them only 1% smaller.
const SEGMENTERS: [Segmenter; 4] = [segmenter(3, 3, 3), segmenter(1, 5, 3), segmenter(3, 1, 255), segmenter(3, 5, 5)];

/// Its bytes, and a little for each line that someone has to read.
fn cost(song: &Song) -> usize {
    let lines: usize = song.tracks.iter().map(|track| track.events.len()).sum();
    lay_out(song).bytes.len() + lines / 8
}

/// The source of a song that plays `frames` and ends, unless a channel has more notes than a track can.
pub(crate) fn song(name: &str, frames: &[Frame]) -> Result<String, Remark> {
    let sample = &frames[..frames.len().min(SAMPLE_FRAMES)];
    let mut segmenters = SEGMENTERS;
    segmenters.sort_by_cached_key(|segmenter| cost(&segmenter.transcribe(sample)));
    let song = segmenters[0].transcribe(frames);
    if song.tracks.iter().any(|track| track.events.len() > Track::MAX_EVENTS) {
        let message = format!("a channel of `{name}` has more than the limit of {} notes", Track::MAX_EVENTS);
        return Err(Place::File.remark(message).help("cut it into several songs"));
    }
    Ok(format!("song {name} {{\n    {LEGEND}\n{}}}\n", music::listing(&song)))
}

impl Segmenter {
    fn transcribe(self, frames: &[Frame]) -> Song {
        let channels = [0, 1].map(|channel| frames.iter().map(|frame| frame[channel].audible()).collect::<Vec<_>>());
        let pieces = channels.each_ref().map(|frames| self.onsets.cut(frames, Ticks::MAX.get().into()));

        // The longest go first, since a shorter note is often the start of a longer one.
        let mut longest_first = pieces.concat();
        longest_first.sort_by_key(|piece| Reverse(piece.len()));
        let mut voices = Voices::default();
        let mut spelled = HashMap::new();
        for piece in longest_first {
            spelled.entry(piece).or_insert_with(|| self.spell(piece, &mut voices));
        }

        let tracks = pieces.map(|pieces| {
            let events: Vec<Event> = pieces.iter().flat_map(|piece| &spelled[piece]).copied().collect();
            Track {
                spans: vec![Span::default(); events.len()],
                cents: vec![None; events.len()],
                events,
                loop_start: None,
            }
        });
        for (envelope, number) in voices.envelopes.iter_mut().zip(1..) {
            envelope.name = format!("{}_{number}", if envelope.is_fixed() { "drum" } else { "voice" });
        }
        Song { rate: Rate::EVERY_FRAME, envelopes: voices.envelopes, tracks }
    }

    /// The events that play `piece`, with the envelopes that there are or with new ones.
    fn spell(self, mut piece: &[Registers], voices: &mut Voices) -> Vec<Event> {
        let ticks = |frames: usize| Ticks::new(frames as u8).expect("a piece has from 1 to 255 frames");
        let mut events = Vec::new();
        while !piece.is_empty() {
            let silence = piece.iter().take_while(|frame| frame.audv == 0).count();
            let event = if silence > 0 {
                Event::Rest { ticks: ticks(silence) }
            } else {
                let known = voices.best(piece).filter(|note| note.frames >= self.shortest_part.min(piece.len()));
                let note = known.unwrap_or_else(|| voices.add(piece));
                Event::Note { envelope: note.envelope, tone: note.tone, ticks: ticks(note.frames) }
            };
            piece = &piece[event.ticks() as usize..];
            events.push(event);
        }
        events
    }
}
