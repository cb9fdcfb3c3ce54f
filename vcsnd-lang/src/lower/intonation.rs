//! Chooses a song's transposition and reference pitch, finds each note's tone, and warns of those out of tune.

use super::expand::Score;
use super::report::{MAX_WARNINGS, Origin, Report};
use crate::music::{Note, Scale, Tuning};
use crate::resolve::music::piece::{Action, Library, Piece, Pitch};
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::ir::Tone;
use vcsnd_core::{Diagnostic, Lint, Tv};

/// An instrument's number, and a pitch in cents.
type Played = (usize, i32);

pub struct Intonation {
    tv: Tv,
    pub tuning: Tuning,
    /// In cents.
    pub shift: i32,
    /// Each named pitch that was played, with its tone, its error and its first place.
    heard: BTreeMap<Played, (Tone, f64, Origin)>,
}

/// For how many rows each pitch sounds.
fn weights(library: &Library, score: &Score<'_>, report: &mut Report<'_>) -> Option<BTreeMap<Played, f64>> {
    let mut roots = BTreeMap::new();
    for part in &score.parts() {
        for (index, step) in part.steps.iter().enumerate() {
            if let Action::Note(pitch) | Action::Slur(pitch) | Action::Slide(pitch) = step.action
                && let (Some(instrument), Pitch::Named(cents)) = (step.instrument, pitch)
            {
                let end = part.steps.get(index + 1).map_or(part.rows, |next| next.row);
                *roots.entry((instrument, cents)).or_insert(0.0) += f64::from(end - step.row);
            }
        }
    }
    let mut weights = BTreeMap::new();
    for ((instrument, cents), rows) in roots {
        let arpeggio = &library.instruments[instrument].arpeggio.sustain;
        report.spend(arpeggio.len())?;
        for semitones in arpeggio {
            let played = (instrument, cents + 100 * i32::from(*semitones));
            *weights.entry(played).or_insert(0.0) += rows / arpeggio.len() as f64;
        }
    }
    Some(weights)
}

pub fn choose(
    piece: &Piece,
    library: &Library,
    score: &Score<'_>,
    tv: Tv,
    report: &mut Report<'_>,
) -> Option<Intonation> {
    let mut shifts: Vec<i32> = piece.shifts.clone().collect();
    shifts.sort_by_key(|shift| shift.abs());
    let references = match piece.reference {
        Some(hertz) => vec![hertz],
        None => Tuning::references().collect(),
    };
    let (mut shift, mut reference) = (shifts[0], references[0]);
    if let Some(span) = piece.best {
        let weights = weights(library, score, report)?;
        report.spend(weights.len() * shifts.len() * references.len() / 4)?;
        let errors = |shift: i32, reference: f64| {
            let tuning = Tuning::new(tv, reference);
            weights.iter().filter_map(move |(&(instrument, cents), &rows)| {
                let scale = library.instruments[instrument].scale.as_ref()?;
                Some((scale.nearest(f64::from(cents + 100 * shift), tuning).1, rows))
            })
        };
        let mut least = f64::INFINITY;
        for &candidate in &shifts {
            for &hertz in &references {
                let cost = errors(candidate, hertz).map(|(cents, rows)| cents * cents * rows).sum();
                // An octave often fits exactly as well, and rounding must not decide that.
                if cost < least * (1.0 - 1e-9) {
                    (least, shift, reference) = (cost, candidate, hertz);
                }
            }
        }
        let worst = errors(shift, reference).fold(0.0, |worst, (cents, _)| cents.abs().max(worst));
        let message = format!(
            "on {} `{}` fits best with `transpose {shift}` and `tuning {reference} hz`",
            tv.name().to_uppercase(),
            piece.name.value
        );
        report.push(
            Diagnostic::warning(Lint::BestFit, span, message)
                .note(format!("its worst note is then {worst:.0} cents out"))
                .help("state those to keep them, or `allow best_fit` to have each build choose"),
        );
    }
    Some(Intonation { tv, tuning: Tuning::new(tv, reference), shift: 100 * shift, heard: BTreeMap::new() })
}

impl Intonation {
    /// The tone for a pitch that the author named, and how many cents sharp it is.
    pub fn tone(&mut self, played: Played, scale: &Scale, origin: Origin) -> (Tone, f64) {
        let (tone, cents, _) = *self.heard.entry(played).or_insert_with(|| {
            let (tone, cents) = scale.nearest(played.1.into(), self.tuning);
            (tone, cents, origin)
        });
        (tone, cents)
    }

    /// Warns once of each of the worst pitches.
    pub fn warn(&self, piece: &Piece, library: &Library, report: &mut Report<'_>) {
        let tolerance = f64::from(piece.tolerance);
        let mut seen = BTreeSet::new();
        let mut bad: Vec<_> = self.heard.iter().collect();
        bad.retain(|((_, pitch), (tone, cents, _))| cents.abs().round() > tolerance && seen.insert((*pitch, *tone)));
        bad.sort_by(|(_, (_, a, _)), (_, (_, b, _))| b.abs().total_cmp(&a.abs()));
        let mut others = Some(bad.len().saturating_sub(MAX_WARNINGS)).filter(|count| *count > 0);
        let worst = bad.first().map_or(0.0, |(_, (_, cents, _))| cents.abs().round());
        for (&(instrument, pitch), &(tone, cents, origin)) in bad {
            let instrument = &library.instruments[instrument];
            let pitch = f64::from(pitch);
            let range = instrument.scale.as_ref().map(|scale| scale.range(self.tuning));
            let help = match range {
                Some((low, high)) if !(low - 50.0..=high + 50.0).contains(&pitch) => format!(
                    "`{}` reaches from {} to {}: move the note by an octave, or add a waveform",
                    instrument.name,
                    Note::nearest(low),
                    Note::nearest(high)
                ),
                _ if piece.best.is_some() => {
                    format!("change the note, or state `tolerance {worst} cents`")
                }
                _ => format!("try `transpose best` and `tuning best`, or state `tolerance {worst} cents`"),
            };
            let message = format!(
                "{} is {:.0} cents {} on {}",
                Note::nearest(pitch),
                cents.abs(),
                if cents > 0.0 { "sharp" } else { "flat" },
                self.tv.name().to_uppercase()
            );
            let nearest =
                format!("the nearest that `{}` has is AUDC {}, AUDF {}", instrument.name, tone.audc, tone.audf);
            report.step(origin, Lint::OutOfTune, |span| {
                let mut warning = Diagnostic::warning(Lint::OutOfTune, span, message).note(nearest);
                warning.notes.extend(others.take().map(|count| {
                    format!("only the {MAX_WARNINGS} worst pitches are shown, and {count} more pass the tolerance")
                }));
                warning.help(help)
            });
        }
    }
}
