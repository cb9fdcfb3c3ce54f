//! How well a song's notes fit the TIA's tones under some transposition and reference pitch.

use crate::lower::report::{Origin, Report};
use crate::lower::score::{ROW, Score};
use crate::music::{Scale, Tuning};
use crate::resolve::music::library::Library;
use crate::resolve::music::piece::{Action, Piece, Pitch};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use vcsnd_core::Tv;
use vcsnd_core::ir::Tone;

/// Pitches that are nearer than this many cents are meant as one note.
const LEAST_INTERVAL: i32 = 50;
/// `keep_apart` moves no note further than this many cents from its pitch.
const FURTHEST_MOVE: f64 = 150.0;
/// Moving one note may bring it onto another's tone, so `keep_apart` goes over the notes this often.
const PASSES: usize = 4;

/// A place in the library's waveforms, and a pitch in cents.
pub type Played = (usize, i32);

#[derive(Clone, Copy, Default)]
struct Weight {
    notes: u64,
    rows: f64,
}

/// The named notes of a song, before its own transposition.
pub struct Usage<'u> {
    piece: &'u Piece,
    library: &'u Library,
    tv: Tv,
    weights: BTreeMap<Played, Weight>,
    /// The lower and the higher of two notes that follow each other, with how often they do, and where first.
    pub neighbours: BTreeMap<[Played; 2], (u64, Origin)>,
}

/// A transposition in semitones, and the frequency of A4.
#[derive(Clone, Copy)]
pub struct Fit {
    pub shift: i32,
    pub reference: f64,
}

/// What the warnings count, in the order in which `best` weighs it.
#[derive(Clone, Copy)]
pub struct Faults {
    /// The notes past the tolerance.
    pub out_of_tune: u64,
    /// How often a note has the tone of the different note before it.
    merged: u64,
    /// Weighted by how long each note sounds.
    squared_error: f64,
    pub worst: f64,
}

/// The notes that `keep_apart` has taken off their nearest tones, and whether each went up.
pub type Moved = BTreeMap<Played, (Tone, bool)>;

impl<'u> Usage<'u> {
    pub fn new(
        piece: &'u Piece,
        library: &'u Library,
        score: &Score<'_>,
        tv: Tv,
        report: &mut Report<'_>,
    ) -> Option<Self> {
        let mut usage = Usage { piece, library, tv, weights: BTreeMap::new(), neighbours: BTreeMap::new() };
        let mut roots: BTreeMap<(usize, i32), Weight> = BTreeMap::new();
        for line in &score.lines {
            let mut before: Option<Played> = None;
            for (onset, end) in line.parts().flat_map(|part| part.extents()) {
                let (Some(instrument), Some(Pitch::Named(cents))) = (onset.instrument, onset.action.pitch()) else {
                    before = before.filter(|_| onset.action.pitch().is_none());
                    continue;
                };
                let weight = roots.entry((instrument, cents)).or_default();
                weight.notes += 1;
                weight.rows += (end - onset.at) as f64 / ROW as f64;
                let played = (score.instruments[instrument].waves, cents);
                if let Some(before) = before.replace(played)
                    && before.0 == played.0
                    && (before.1 - cents).abs() >= LEAST_INTERVAL
                    && !matches!(onset.action, Action::Slide(_))
                {
                    usage.neighbours.entry([before.min(played), before.max(played)]).or_insert((0, onset.origin)).0 +=
                        1;
                }
            }
        }
        for ((instrument, cents), root) in roots {
            let (waves, arpeggio) =
                (score.instruments[instrument].waves, &score.instruments[instrument].arpeggio.sustain);
            report.spend(arpeggio.len())?;
            let mut offsets = arpeggio.clone();
            offsets.sort();
            for same in offsets.chunk_by(i8::eq) {
                let weight = usage.weights.entry((waves, cents + 100 * i32::from(same[0]))).or_default();
                weight.notes += root.notes;
                weight.rows += root.rows * same.len() as f64 / arpeggio.len() as f64;
            }
        }
        Some(usage)
    }

    /// The steps of work that judging one fit takes.
    pub fn size(&self) -> usize {
        self.weights.len() + self.neighbours.len()
    }

    pub fn notes(&self) -> u64 {
        self.weights.values().map(|weight| weight.notes).sum()
    }

    pub fn scale(&self, waves: usize) -> Option<&'u Scale> {
        self.library.waves[waves].scale.as_ref()
    }

    pub fn tuning(&self, fit: Fit) -> Tuning {
        Tuning::new(self.tv, fit.reference)
    }

    pub fn is_tolerated(&self, cents: f64) -> bool {
        cents.abs().round() <= f64::from(self.piece.tolerance)
    }

    /// The tone of a note, and how many cents sharp it is. `None` if its waveforms have no pitch.
    pub fn tone(&self, played: Played, shift: i32, tuning: Tuning, moved: &Moved) -> Option<(Tone, f64)> {
        let pitch = f64::from(played.1 + 100 * shift);
        match moved.get(&played) {
            Some(&(tone, _)) => Some((tone, tuning.pitch(tone)? - pitch)),
            None => Some(self.scale(played.0)?.nearest(pitch, tuning)),
        }
    }

    /// The tone that both of `pair` have, if they have the same.
    pub fn shared_tone(&self, pair: [Played; 2], shift: i32, tuning: Tuning, moved: &Moved) -> Option<Tone> {
        let [low, high] = pair.map(|played| self.tone(played, shift, tuning, moved).map(|(tone, _)| tone));
        low.filter(|_| low == high)
    }

    /// Where two neighbours share a tone, moves the one that is then less out of tune to the next tone on its side.
    pub fn kept_apart(&self, fit: Fit) -> Moved {
        let (tuning, mut moved) = (self.tuning(fit), Moved::new());
        for pair in std::iter::repeat_n(self.neighbours.keys(), PASSES).flatten() {
            let Some(shared) = self.shared_tone(*pair, fit.shift, tuning, &moved) else { continue };
            let moves = pair.iter().zip([false, true]).filter_map(|(&played, goes_up)| {
                let tone = self.scale(played.0)?.beside(shared, goes_up)?;
                let error = (tuning.pitch(tone)? - f64::from(played.1 + 100 * fit.shift)).abs();
                let goes_back = moved.get(&played).is_some_and(|(_, went_up)| *went_up != goes_up);
                (error <= FURTHEST_MOVE && !goes_back).then_some((error, played, (tone, goes_up)))
            });
            let least = moves.min_by(|a, b| a.0.total_cmp(&b.0));
            moved.extend(least.map(|(_, played, to)| (played, to)));
        }
        moved
    }

    pub fn moved(&self, fit: Fit) -> Moved {
        if self.piece.keep_apart { self.kept_apart(fit) } else { Moved::new() }
    }

    pub fn faults(&self, fit: Fit) -> Faults {
        let (tuning, moved) = (self.tuning(fit), self.moved(fit));
        let merges =
            self.neighbours.iter().filter(|(pair, _)| self.shared_tone(**pair, fit.shift, tuning, &moved).is_some());
        let merged = merges.map(|(_, (count, _))| count).sum();
        let mut faults = Faults { out_of_tune: 0, merged, squared_error: 0.0, worst: 0.0 };
        for (&played, weight) in &self.weights {
            let cents = self.tone(played, fit.shift, tuning, &moved).map_or(0.0, |(_, cents)| cents);
            faults.out_of_tune += if self.is_tolerated(cents) { 0 } else { weight.notes };
            faults.squared_error += cents * cents * weight.rows;
            faults.worst = faults.worst.max(cents.abs());
        }
        faults
    }

    /// The fit with the least faults. With no `reference`, that is chosen too.
    pub fn best(&self, shifts: RangeInclusive<i32>, reference: Option<f64>) -> (Fit, Faults) {
        let mut shifts: Vec<i32> = shifts.collect();
        shifts.sort_by_key(|shift| shift.abs());
        let references = reference.map_or_else(|| Tuning::references().collect(), |hertz| vec![hertz]);
        let fits = shifts.iter().flat_map(|&shift| references.iter().map(move |&reference| Fit { shift, reference }));
        let judged = fits.map(|fit| (fit, self.faults(fit)));
        let better = |best: (Fit, Faults), other: (Fit, Faults)| {
            // An octave often fits exactly as well, and rounding must not decide that.
            let rank = |faults: Faults, margin: f64| (faults.out_of_tune, faults.merged, faults.squared_error * margin);
            if rank(other.1, 1.0) < rank(best.1, 1.0 - 1e-9) { other } else { best }
        };
        judged.reduce(better).expect("a song has a transposition and a reference pitch")
    }
}
