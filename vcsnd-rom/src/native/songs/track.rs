//! Reads a track's events as onsets.

use super::score::{Onset, Part, ShapeId, Shapes};
use vcsnd_core::ir::{Event, Song, Tone, Track};

/// The refrain starts with a shape of its own, unless it has none at all.
pub fn read_track(track: &Track, song: &Song, shapes: &[ShapeId]) -> Part<Onset> {
    let (mut tone, mut is_pitched, mut tempo) = (Tone::default(), false, None);
    let mut read = |events: &[Event]| -> Vec<Onset> {
        let onset = |event: &Event| {
            let shape = match *event {
                Event::Tempo(rate) => {
                    tempo = Some(rate);
                    return None;
                }
                Event::Note { envelope, tone: new, .. } => {
                    (tone, is_pitched) = (new, !song.envelopes[envelope.0].is_fixed());
                    Some(shapes[envelope.0])
                }
                Event::Slur { tone: new, .. } => {
                    tone = new;
                    None
                }
                Event::Hold { .. } => None,
                Event::Rest { .. } => {
                    is_pitched = false;
                    Some(Shapes::SILENCE)
                }
            };
            let tone = if is_pitched { tone } else { Tone::default() };
            Some(Onset { shape, tone, ticks: event.ticks() as usize, tempo: tempo.take() })
        };
        events.iter().filter_map(onset).collect()
    };

    let (intro, refrain) = track.events.split_at(track.loop_start.unwrap_or(track.events.len()));
    let mut part = Part { intro: read(intro), refrain: read(refrain) };
    let second_pass = read(refrain);
    if second_pass != part.refrain {
        part.intro.append(&mut part.refrain);
        part.refrain = second_pass;
    }
    if let Some(first_shape) = part.refrain.iter().position(|onset| onset.shape.is_some()) {
        part.intro.extend_from_slice(&part.refrain[..first_shape]);
        part.refrain.rotate_left(first_shape);
    }
    if track.loop_start.is_none() {
        part.intro.push(Onset { shape: Some(Shapes::SILENCE), tone: Tone::default(), ticks: 0, tempo: None });
    }
    for section in part.sections_mut() {
        section.dedup_by(|next, onset| {
            let only_holds = next.shape.is_none() && next.tempo.is_none() && next.tone == onset.tone;
            onset.ticks += if only_holds { next.ticks } else { 0 };
            only_holds
        });
    }
    part
}
