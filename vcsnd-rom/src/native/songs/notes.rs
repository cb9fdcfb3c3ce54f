//! Songs as numbers, each of which names an entry of the dictionary of notes.

use super::envelopes::{Envelopes, Place};
use super::score::{Part, Score, Step};
use std::collections::BTreeMap;
use vcsnd_core::ir::Rate;

/// All that the player takes from the dictionary when a step starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    /// Its cursor is 0 if the last envelope goes on.
    pub place: Place,
    pub divider: u8,
    /// 0 unless [`Envelopes::notes_have_waveforms`].
    pub waveform: u8,
    /// 0 ends the song.
    pub ticks: u8,
    /// The place in [`Notes::rates`] of a new tempo.
    pub tempo: Option<u8>,
}

/// A place in [`Notes::dictionary`].
pub type NoteId = u32;

pub struct Melody {
    pub name: String,
    /// The place in [`Notes::rates`] of its first tempo.
    pub tempo: u8,
    pub parts: [Part<NoteId>; 2],
}

pub struct Notes {
    pub envelopes: Envelopes,
    pub dictionary: Vec<Note>,
    pub rates: Vec<Rate>,
    pub melodies: Vec<Melody>,
}

impl Notes {
    /// Returns `None` if there are too many cells or tempos to number.
    pub fn new(score: &Score, most_ticks: u8) -> Option<Notes> {
        let mut score = score.clone();
        score.limit_lengths(most_ticks.into());
        let envelopes = Envelopes::new(&score)?;

        let mut rates: Vec<Rate> = score.steps().iter().filter_map(|step| step.tempo).collect();
        rates.extend(score.tunes.iter().map(|tune| tune.rate));
        rates.sort();
        rates.dedup();
        u8::try_from(rates.len()).ok()?;
        let tempo_of = |rate: Rate| rates.partition_point(|slower| *slower < rate) as u8;

        let mut dictionary = Vec::new();
        let mut ids = BTreeMap::new();
        let mut place = Place::default();
        let mut number = |step: &Step| {
            let (in_cells, waveform) =
                if envelopes.notes_have_waveforms { (0, step.tone.audc) } else { (step.tone.audc, 0) };
            place = step.shape.map_or(Place { cursor: 0, ..place }, |shape| envelopes.places[&(shape, in_cells)]);
            let note = Note {
                place,
                divider: step.tone.audf,
                waveform,
                ticks: step.ticks as u8,
                tempo: step.tempo.map(tempo_of),
            };
            *ids.entry(note).or_insert_with(|| {
                dictionary.push(note);
                dictionary.len() as NoteId - 1
            })
        };
        let mut melodies = Vec::new();
        for tune in &score.tunes {
            let mut parts = tune.parts.each_ref().map(|part| part.map(&mut number));
            parts.iter_mut().for_each(Part::tighten);
            melodies.push(Melody { name: tune.name.clone(), tempo: tempo_of(tune.rate), parts });
        }
        Some(Notes { envelopes, dictionary, rates, melodies })
    }

    pub fn note(&self, id: NoteId) -> Note {
        self.dictionary[id as usize]
    }

    pub fn needs_clock(&self) -> bool {
        self.rates != [Rate::EVERY_FRAME]
    }

    /// Whether the player must keep the tempo in RAM.
    pub fn has_tempos(&self) -> bool {
        self.rates.len() > 1
    }
}
