//! A song's envelopes, with no two that sound the same.

use super::cycle::shorten;
use std::collections::HashMap;
use vcsnd_core::ir::{Cell, Envelope, EnvelopeId, Event, Pitch, Tone, Track};

pub const SILENCE: Cell = Cell { pitch: Pitch::Offset(0), volume: 0 };

/// Gives all silent cells one pitch, since it cannot be heard.
pub fn hush(envelope: &mut Envelope) {
    let pitch = match envelope.is_fixed() {
        true => Pitch::Fixed(Tone::default()),
        false => SILENCE.pitch,
    };
    let silent = envelope.cells.iter_mut().filter(|cell| cell.volume == 0);
    silent.for_each(|cell| cell.pitch = pitch);
}

/// The shortest envelope that sounds like this one.
pub fn minimal(mut envelope: Envelope) -> Envelope {
    hush(&mut envelope);
    envelope.loop_start = shorten(&mut envelope.cells, envelope.loop_start, 0, Cell::eq);
    envelope
}

/// The frame from which a minimal envelope is silent for good.
pub fn end(envelope: &Envelope) -> Option<usize> {
    let looped = &envelope.cells[envelope.loop_start..];
    matches!(looped, [Cell { volume: 0, .. }]).then_some(envelope.loop_start)
}

#[derive(Default)]
pub struct Envelopes {
    list: Vec<Envelope>,
    by_sound: HashMap<(Vec<Cell>, usize), EnvelopeId>,
}

impl Envelopes {
    pub fn add(&mut self, envelope: Envelope) -> EnvelopeId {
        let sound = minimal(envelope.clone());
        let (next, origin) = (EnvelopeId(self.list.len()), envelope.origin);
        let id = *self.by_sound.entry((sound.cells, sound.loop_start)).or_insert(next);
        if id == next {
            self.list.push(envelope);
        } else if let Some(known) = self.list[id.0].origin.as_mut().filter(|known| known.level != 15) {
            // An envelope that a note at full volume needs too is no cost of the dynamics.
            *known = origin.filter(|origin| origin.level == 15).unwrap_or(*known);
        }
        id
    }

    pub fn get(&self, id: EnvelopeId) -> &Envelope {
        &self.list[id.0]
    }

    /// Those that `tracks` use, in the order of their adding, with the tracks renumbered to suit.
    pub fn used_by(self, tracks: &mut [Track; 2]) -> Vec<Envelope> {
        let events = tracks.iter_mut().flat_map(|track| &mut track.events);
        let uses =
            events.filter_map(|event| if let Event::Note { envelope, .. } = event { Some(envelope) } else { None });
        let uses: Vec<&mut EnvelopeId> = uses.collect();
        let mut used: Vec<usize> = uses.iter().map(|id| id.0).collect();
        used.sort();
        used.dedup();
        for id in uses {
            id.0 = used.partition_point(|earlier| *earlier < id.0);
        }
        used.iter().map(|old| self.list[*old].clone()).collect()
    }
}
