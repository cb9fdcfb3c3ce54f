//! Numbers the distinct notes of some songs, and spells each track in those numbers.

use super::envelopes::{CellId, Envelopes};
use super::groove::{Groove, MOST_ROWS, gcd};
use super::score::{Onset, Part, Score};
use std::collections::{BTreeMap, HashSet};
use vcsnd_core::ir::Rate;

/// A loop is not written out past this many notes to match the other channel's.
const MOST_ALIGNED_NOTES: usize = 4000;

/// How the player counts the length of a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// In rows, in the top bits of the note's pitch. Both channels share a counter of the row's ticks.
    Rows,
    /// In ticks, up to this many, on a timer for each channel.
    Timers { most_ticks: usize },
}

/// All that the player needs to know when a note starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    /// The envelope's first cell. If the note `goes_on`, only its table is given, and under [`Counting::Rows`] its run.
    pub cell: CellId,
    /// Whether the envelope of the note before goes on.
    pub goes_on: bool,
    pub divider: u8,
    /// 0 unless [`Envelopes::notes_have_waveforms`].
    pub waveform: u8,
    /// In rows or in ticks. On a timer, 0 ends the song.
    pub length: u8,
    /// The place in [`Notes::rates`] of a new tempo.
    pub tempo: Option<u8>,
}

/// A place in [`Notes::distinct`].
pub type NoteId = u32;

#[derive(Clone)]
pub struct Melody {
    pub name: String,
    /// The place in [`Notes::rates`] of its first tempo.
    pub tempo: u8,
    pub groove: Groove,
    /// For each channel that the player serves. A song that ends has a rest as its last note, which is never heard out.
    pub parts: Vec<Part<NoteId>>,
}

#[derive(Clone)]
pub struct Notes {
    pub counting: Counting,
    pub envelopes: Envelopes,
    pub distinct: Vec<Note>,
    pub rates: Vec<Rate>,
    pub melodies: Vec<Melody>,
}

impl Notes {
    /// Returns `None` if there are too many cells or tempos to number.
    pub fn new(score: &Score, counting: Counting) -> Option<Notes> {
        let in_rows = counting == Counting::Rows;
        let mut score = score.clone();
        score.limit_lengths(if let Counting::Timers { most_ticks } = counting { most_ticks } else { MOST_ROWS });
        // Rows take the bits that would tell one table of cells from another.
        let envelopes = Envelopes::new(&score).filter(|envelopes| !in_rows || envelopes.tables.len() == 1)?;

        let mut rates: Vec<Rate> = score.onsets().filter_map(|onset| onset.tempo).collect();
        rates.extend(score.tunes.iter().map(|tune| tune.rate));
        rates.sort();
        rates.dedup();
        u8::try_from(rates.len()).ok()?;
        let tempo_of = |rate: Rate| rates.partition_point(|slower| *slower < rate) as u8;

        let (mut distinct, mut ids) = (Vec::new(), BTreeMap::new());
        let mut cell = CellId::default();
        let mut number = |onset: &Onset, length: usize| {
            let (in_cells, waveform) =
                if envelopes.notes_have_waveforms { (0, onset.tone.audc) } else { (onset.tone.audc, 0) };
            cell = match onset.shape {
                Some(shape) => envelopes.first_cells[&(shape, in_cells)],
                None => CellId { run: if in_rows { cell.run } else { 0 }, cell: 0, ..cell },
            };
            let note = Note {
                cell,
                goes_on: onset.shape.is_none(),
                divider: onset.tone.audf,
                waveform,
                length: length.max(in_rows.into()) as u8,
                tempo: onset.tempo.map(tempo_of),
            };
            *ids.entry(note).or_insert_with(|| {
                distinct.push(note);
                distinct.len() as NoteId - 1
            })
        };
        let mut melodies = Vec::new();
        for tune in &score.tunes {
            let spell = |onsets: &Part<Onset>| {
                let lengths = tune.lengths(onsets);
                let mut lengths = lengths.iter().copied();
                let mut part = onsets.map(|onset| number(onset, lengths.next().unwrap_or_default()));
                part.tighten();
                part
            };
            let parts = tune.parts.iter().map(spell).collect();
            melodies.push(Melody {
                name: tune.name.clone(),
                tempo: tempo_of(tune.rate),
                groove: tune.groove.clone(),
                parts,
            });
        }
        Some(Notes { counting, envelopes, distinct, rates, melodies })
    }

    /// The same songs with the shorter loop of each repeated until both are equally long, where that is practical.
    pub fn with_equal_loops(&self) -> Notes {
        let mut aligned = self.clone();
        for melody in &mut aligned.melodies {
            if let [left, right] = &mut melody.parts[..]
                && !left.refrain.is_empty()
            {
                let [left_length, right_length] = [&left.refrain, &right.refrain].map(|notes| self.length_of(notes));
                let [left_turns, right_turns] =
                    [right_length, left_length].map(|other| other / gcd(left_length, right_length));
                if left_turns * left.refrain.len() + right_turns * right.refrain.len() <= MOST_ALIGNED_NOTES {
                    (left.refrain, right.refrain) =
                        (left.refrain.repeat(left_turns), right.refrain.repeat(right_turns));
                }
            }
        }
        aligned
    }

    pub fn note(&self, id: NoteId) -> Note {
        self.distinct[id as usize]
    }

    pub fn length_of(&self, notes: &[NoteId]) -> usize {
        notes.iter().map(|id| usize::from(self.note(*id).length)).sum()
    }

    /// The notes of all the tracks, with each loop counted once.
    pub fn count(&self) -> usize {
        self.melodies.iter().flat_map(|melody| &melody.parts).map(|part| part.iter().count()).sum()
    }

    /// No tables can be smaller. Two notes that follow each other are neighbours in a phrase, or an order list has an
    /// entry between them.
    pub fn least_bytes(&self) -> usize {
        let sections = self.melodies.iter().flat_map(|melody| &melody.parts).flat_map(Part::sections);
        let pairs: HashSet<&[NoteId; 2]> = sections.flat_map(<[_]>::array_windows).collect();
        pairs.len() + self.distinct.len() + self.envelopes.cell_count()
    }

    /// How many channels the player serves.
    pub fn channels(&self) -> usize {
        self.melodies[0].parts.len()
    }

    pub fn lets_envelopes_go_on(&self) -> bool {
        self.distinct.iter().any(|note| note.goes_on)
    }

    pub fn needs_clock(&self) -> bool {
        self.rates != [Rate::EVERY_FRAME]
    }

    /// Whether the player must keep the tempo in RAM.
    pub fn has_tempos(&self) -> bool {
        self.rates.len() > 1
    }

    /// Whether channel 0 fetches each note a frame early, after it has sounded, so that no frame fetches two.
    pub fn is_staggered(&self) -> bool {
        let has_long_rows = self.melodies.iter().all(|melody| melody.groove.can_stagger());
        self.counting == Counting::Rows && self.channels() == 2 && !self.needs_clock() && has_long_rows
    }
}
