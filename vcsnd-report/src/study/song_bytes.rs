//! Estimates how a song's bytes fall on its lines.
//!
//! A song is packed as a whole, and no byte belongs to one line. So its bytes are shared out by weight: one for each
//! different event that a written note gives, however often it is played, and one for each value in an envelope.

use std::collections::BTreeSet;
use vcsnd_core::Span;
use vcsnd_core::ir::{Envelope, Song};
use vcsnd_lang::index::{Index, Namespace};

/// The share of each note and instrument of the song whose name stands at `name`. They add up to `bytes` exactly.
pub fn of_parts(song: &Song, name: Span, bytes: usize, index: &Index) -> Vec<(Span, usize)> {
    let definition = |envelope: &Envelope| {
        // One that has no origin, as in a `track` block, is found by its name.
        let written =
            index.definitions.iter().filter(|it| it.kind.namespace() != Namespace::Code && it.name == envelope.name);
        let nearest = || written.map(|it| it.span).min_by_key(|span| (*span < name, *span));
        envelope.origin.map(|origin| origin.span).or_else(nearest).unwrap_or(name)
    };
    let weight = |envelope: &Envelope| envelope.cells.len() * if envelope.is_fixed() { 2 } else { 1 };
    let envelopes = song.envelopes.iter().map(|envelope| (definition(envelope), weight(envelope)));
    let events: BTreeSet<_> = song.tracks.iter().flat_map(|track| track.spans.iter().zip(&track.events)).collect();
    let parts: Vec<(Span, usize)> = envelopes.chain(events.into_iter().map(|(span, _)| (*span, 1))).collect();

    let (whole, mut so_far) = (parts.iter().map(|(_, weight)| weight).sum::<usize>(), 0);
    let share = |(span, weight)| {
        let bytes_before = bytes * so_far / whole;
        so_far += weight;
        (span, bytes * so_far / whole - bytes_before)
    };
    parts.into_iter().map(share).collect()
}
