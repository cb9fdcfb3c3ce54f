//! Note names for the composer's tones.
//!
//! A name is used only if it gives that very tone on an NTSC console and on a PAL one, so the melody never changes.

use super::file::{COMBINED, Song};
use crate::write::note_name;
use std::collections::BTreeMap;
use vcsnd_core::ir::Tone;
use vcsnd_lang::music::{Scale, Tuning};

/// How often each instrument plays each tone.
pub(super) type Counts = BTreeMap<(usize, Tone), usize>;

#[derive(Debug)]
pub(super) struct Spelling {
    /// The frequency of A4.
    pub reference: f64,
    /// The largest error of a name, in cents.
    pub worst: f64,
    /// The sum of every note's squared error, where one that needs its cents spelled out counts as the worst.
    misfit: f64,
    /// Each instrument's waveforms, in the order that names most of its notes.
    pub waves: Vec<Vec<u8>>,
    pub words: BTreeMap<(usize, Tone), String>,
}

/// With the reference that fits best, in the key of the composer's pitch guide.
pub(super) fn spell(song: &Song<'_>, counts: &Counts) -> Spelling {
    // Less than an octave either way, which is as far as `tuning` goes.
    let guide = song.pitch_guide.filter(|hertz| (230.0..=850.0).contains(hertz));
    let semitones = guide.map_or(0.0, |hertz| (12.0 * (hertz / Tuning::CONCERT).log2()).round());
    let references = Tuning::references().map(|hertz| (hertz * (semitones / 12.0).exp2()).round());
    let spellings = references.map(|hertz| spell_with(song, counts, hertz));
    let best = spellings.min_by(|a, b| a.misfit.total_cmp(&b.misfit));
    best.expect("there are references")
}

fn spell_with(song: &Song<'_>, counts: &Counts, reference: f64) -> Spelling {
    let mut spelling = Spelling { reference, worst: 0.0, misfit: 0.0, waves: Vec::new(), words: BTreeMap::new() };
    for (number, instrument) in song.instruments.iter().enumerate() {
        let tones = counts.iter().filter(|((played_by, _), _)| *played_by == number);
        let tones = tones.map(|((_, tone), count)| (*tone, *count));
        let named = |scale: &Option<Scale>, tone| note_name(tone, scale.as_ref()?, song.tv, reference);
        let unnamed = |waves: &[u8]| -> usize {
            let scale = Scale::new(waves);
            let raw = tones.clone().filter(|(tone, _)| named(&scale, *tone).is_none());
            raw.map(|(_, count)| count).sum()
        };
        let waves = match instrument.waveform {
            COMBINED if unnamed(&[12, 4]) < unnamed(&[4, 12]) => vec![12, 4],
            COMBINED => vec![4, 12],
            audc => vec![audc],
        };
        let scale = Scale::new(&waves);
        for (tone, count) in tones {
            let (word, error) = named(&scale, tone).unwrap_or_else(|| match tone.audc == waves[0] {
                true => (format!("@{}", tone.audf), 0.0),
                false => (format!("@({}, {})", tone.audc, tone.audf), 0.0),
            });
            spelling.worst = spelling.worst.max(error);
            let misfit = if word.ends_with(')') { 70.0 } else { error };
            spelling.misfit += misfit * misfit * count as f64;
            spelling.words.insert((number, tone), word);
        }
        spelling.waves.push(waves);
    }
    spelling
}
