//! Estimates where the bytes of songs go.
//!
//! A bank's songs are packed together, and no byte belongs to one line. So their bytes are shared out by weight: one
//! for each written note, however often it is played, and one for each value in an envelope.

use std::collections::BTreeSet;
use vcsnd_core::ir::{Envelope, Module, Song};
use vcsnd_core::{SoundId, Span};
use vcsnd_lang::Sources;
use vcsnd_lang::lex::{self, Token};
use vcsnd_rom::Costs;

/// What a bank's map calls the data of its songs.
const SONG_DATA: &str = "songs";

fn written_notes(song: &Song) -> BTreeSet<Span> {
    song.tracks.iter().flat_map(|track| track.spans.iter().copied()).collect()
}

fn envelope_weight(envelope: &Envelope) -> usize {
    envelope.cells.len() * if envelope.is_fixed() { 2 } else { 1 }
}

fn weight(song: &Song) -> usize {
    written_notes(song).len() + song.envelopes.iter().map(envelope_weight).sum::<usize>()
}

/// The share of `song`, which is the sound `id`.
pub fn of_song(module: &Module, costs: &Costs, id: SoundId, song: &Song) -> usize {
    let bank = costs.banks.iter().find(|bank| bank.sounds.contains(&id));
    let bank = bank.expect("each sound has a bank");
    let data = bank.map.iter().filter(|region| region.name == SONG_DATA);
    let songs = bank.sounds.iter().filter_map(|sound| module[*sound].song());
    data.map(|region| region.size).sum::<usize>() * weight(song) / songs.map(weight).sum::<usize>()
}

/// Each place where an instrument, a drum or an envelope gets its name.
pub fn declarations(sources: &Sources) -> Vec<Token<'_>> {
    let tokens = || sources.files().flat_map(|file| lex::tokens(sources, file));
    let declares = |token: &Token<'_>| ["instrument", "drum", "envelope"].iter().any(|word| token.is_keyword(word));
    let pairs = tokens().zip(tokens().skip(1));
    pairs.filter(|(keyword, _)| declares(keyword)).map(|(_, name)| name).collect()
}

/// The share of each note and instrument of the song whose name stands at `name`. They add up to `bytes` exactly.
pub fn of_parts(song: &Song, name: Span, bytes: usize, declarations: &[Token<'_>]) -> Vec<(Span, usize)> {
    let (before, after) = declarations.split_at(declarations.partition_point(|other| other.span < name));
    let declaration = |envelope: &Envelope| {
        // An instrument's envelopes have its name, some with a suffix such as `_release`.
        let stem = envelope.name.rsplit_once('_').map(|(stem, _)| stem);
        let find = |wanted| after.iter().chain(before).find(|other| Some(other.text) == wanted);
        find(Some(&envelope.name)).or_else(|| find(stem)).map_or(name, |found| found.span)
    };
    let envelopes = song.envelopes.iter().map(|envelope| (declaration(envelope), envelope_weight(envelope)));
    let parts = envelopes.chain(written_notes(song).into_iter().map(|span| (span, 1)));

    let (whole, mut so_far) = (weight(song), 0);
    let share = |(span, weight)| {
        let bytes_before = bytes * so_far / whole;
        so_far += weight;
        (span, bytes * so_far / whole - bytes_before)
    };
    parts.map(share).collect()
}
