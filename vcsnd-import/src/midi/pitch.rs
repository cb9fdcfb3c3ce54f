//! Chooses the key, the octaves and the tuning in which the TIA plays two lines best.

use super::voices::Event;
use std::collections::BTreeMap;
use vcsnd_core::Tv;
use vcsnd_core::ir::Tone;
use vcsnd_lang::music::{Scale, Tuning};

/// The waveforms of the lead and of the bass.
pub(super) const WAVES: [&[u8]; 2] = [&[4, 12], &[1, 6, 12]];

/// A note that is further out of tune than this, in cents, is moved by octaves to where the TIA has it.
const FOLD_ERROR: f64 = 70.0;
/// Costs, in the units of a note's squared error: of such a move, and of two neighbouring notes that become one tone.
const FOLD_COST: f64 = 10_000.0;
const SAME_TONE_COST: f64 = 10_000.0;
/// The cost to each note of each semitone that it is transposed.
const SEMITONE_COST: f64 = 4.0;
/// The keys that have names: C0 to B9.
const NAMED: std::ops::RangeInclusive<i32> = 12..=131;

/// How a key is played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    /// The key that sounds, which may be in another octave.
    pub key: i32,
    pub is_folded: bool,
    pub tone: Tone,
    pub cents: f64,
}

pub(super) struct Fit {
    /// The frequency of A4.
    pub reference: f64,
    /// In semitones. The song states the melody's, and the bass's differs from it by whole octaves.
    pub shifts: [i32; 2],
    /// For each line, each of its keys.
    pub keys: [BTreeMap<u8, Placed>; 2],
}

/// How often a line has each key, and each step from one key to another.
struct Counts {
    keys: BTreeMap<u8, f64>,
    steps: BTreeMap<[u8; 2], f64>,
}

impl Counts {
    fn of(line: &[Event]) -> Counts {
        let keys: Vec<u8> = line.iter().filter_map(Event::key).collect();
        let mut counts = Counts { keys: BTreeMap::new(), steps: BTreeMap::new() };
        keys.iter().for_each(|key| *counts.keys.entry(*key).or_default() += 1.0);
        let steps = keys.array_windows().filter(|[one, other]| (1..=2).contains(&one.abs_diff(*other)));
        steps.for_each(|step| *counts.steps.entry(*step).or_default() += 1.0);
        counts
    }

    fn cost(&self, shift: i32, place: impl Fn(i32) -> Placed) -> f64 {
        let placed = |key: u8| place(i32::from(key) + shift);
        let each = |note: Placed| note.cents * note.cents + if note.is_folded { FOLD_COST } else { 0.0 };
        let notes =
            self.keys.iter().map(|(key, count)| count * (each(placed(*key)) + SEMITONE_COST * f64::from(shift.abs())));
        let merged = self.steps.iter().filter(|([one, other], _)| placed(*one).tone == placed(*other).tone);
        notes.sum::<f64>() + merged.map(|(_, count)| count * SAME_TONE_COST).sum::<f64>()
    }
}

/// Plays a key in its own octave if the scale has it there, and otherwise in the nearest that does.
fn place(key: i32, scale: &Scale, tuning: Tuning) -> Placed {
    let octaves = (0..=24).map(|step| if step % 2 == 0 { step / 2 } else { -(step + 1) / 2 });
    let placed = octaves.map(|octaves| {
        let (tone, cents) = scale.nearest(f64::from(100 * (key + 12 * octaves)), tuning);
        Placed { key: key + 12 * octaves, is_folded: octaves != 0, tone, cents }
    });
    let best =
        placed.min_by(|one, other| one.cents.abs().max(FOLD_ERROR).total_cmp(&other.cents.abs().max(FOLD_ERROR)));
    best.expect("there are octaves")
}

pub(super) fn fit(lines: &[Vec<Event>; 2], tv: Tv) -> Fit {
    const WIDEST: i32 = 36;
    let counts = lines.each_ref().map(|line| Counts::of(line));
    let scales = WAVES.map(|waves| Scale::new(waves).expect("these waveforms have pitches"));
    let mut best: Option<(f64, Fit)> = None;
    // Steps of 3 Hz are 12 cents apart.
    for reference in Tuning::references().filter(|hertz| (hertz - Tuning::CONCERT) % 3.0 == 0.0) {
        let tuning = Tuning::new(tv, reference);
        let tables = scales
            .each_ref()
            .map(|scale| (-WIDEST..128 + WIDEST).map(|key| place(key, scale, tuning)).collect::<Vec<_>>());
        let placed = |line: usize, key: i32| tables[line][(key + WIDEST) as usize];
        let cost = |line: usize, shift: i32| counts[line].cost(shift, |key| placed(line, key));
        for (melody, octaves) in (-24..=24).flat_map(|melody| [0, -1, 1].map(|octaves| (melody, octaves))) {
            let shifts = [melody, melody + 12 * octaves];
            // A wrong note in the melody is heard more than one in the bass.
            let total = 2.0 * cost(0, shifts[0]) + cost(1, shifts[1]) + f64::from(melody.abs()) / 1000.0;
            if best.as_ref().is_none_or(|(least, _)| total < *least) {
                let keys = [0, 1].map(|line| {
                    counts[line].keys.keys().map(|key| (*key, placed(line, i32::from(*key) + shifts[line]))).collect()
                });
                let fit = Fit { reference, shifts, keys };
                if fit.keys.iter().flat_map(BTreeMap::values).all(|note| NAMED.contains(&(note.key - melody))) {
                    best = Some((total, fit));
                }
            }
        }
    }
    best.expect("with no transposition, every note that the TIA plays has a name").1
}
