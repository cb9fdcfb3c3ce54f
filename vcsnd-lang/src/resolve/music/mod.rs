//! Looks up names and constants, and checks ranges.
//!
//! Each function reports every fault that it finds, and gives `None` if there was one.

mod items;
pub mod piece;
mod shape;
mod track;

use crate::ast::Expr;
use crate::ast::music::{self as tree, Amount, Body, Definition, Reference, Score, Sheet, SongBody, Staff, Transpose};
use crate::lex::Token;
use crate::music::{DEFAULT_TOLERANCE, Tuning};
use crate::resolve::Constants;
use piece::{Length, Library, MAX_ROWS, Pattern, Piece, Section, Tempo};
use std::ops::RangeInclusive;
use vcsnd_core::ir::{Song, Stated};
use vcsnd_core::{Diagnostic, Diagnostics, FileId, Lint, Span, Tv};

const SEMITONES: RangeInclusive<i64> = -48..=48;

#[derive(Clone, Copy)]
enum Meaning {
    Instrument(usize),
    Drum(usize),
    Pattern(usize),
    Damaged,
}

type Scope<'a> = std::collections::BTreeMap<&'a str, Stated<Meaning>>;

pub struct Resolver<'r, 'a> {
    constants: &'r Constants<'a>,
    pub diagnostics: &'r mut Diagnostics,
    pub library: Library,
    /// The program's names, and then the song's.
    scopes: Vec<Scope<'a>>,
}

/// A song whose names and constants have been looked up.
pub enum Music {
    Notation(Box<Piece>),
    /// It is written in `track` blocks, and needs no lowering.
    Tracks(Song),
}

/// The definitions, and each song in turn or `None` where an error was reported. `stated_tv` gives a file's own `tv`.
pub fn score<'a>(
    score: &Score<'a>,
    constants: &Constants<'a>,
    tv: Tv,
    stated_tv: &dyn Fn(FileId) -> Option<Tv>,
    diagnostics: &mut Diagnostics,
) -> (Library, Vec<Option<Music>>) {
    let mut resolver = Resolver::new(constants, diagnostics);
    resolver.define(&score.shared);
    let resolve = |song: &tree::Song<'a>| match song.body.as_ref()? {
        SongBody::Lowered(lowered) => {
            let written_for = stated_tv(song.span.file).unwrap_or(tv);
            if let Some(warning) = wrong_speed(song.name, written_for, tv) {
                resolver.diagnostics.push(warning);
            }
            resolver.lowered(song.name, lowered).map(Music::Tracks)
        }
        SongBody::Sheet(sheet) => {
            let mut piece = resolver.piece(song, sheet)?;
            piece.written_for = piece.written_for.or(stated_tv(song.span.file));
            Some(Music::Notation(Box::new(piece)))
        }
    };
    let songs = score.songs.iter().map(resolve).collect();
    (resolver.library, songs)
}

/// The warning for a song in instructions that is built for 50 frames a second instead of 60, or the reverse.
fn wrong_speed(name: Token<'_>, written_for: Tv, tv: Tv) -> Option<Diagnostic> {
    let percent = 100.0 * tv.frame_rate() / written_for.frame_rate();
    ((written_for == Tv::Pal) != (tv == Tv::Pal)).then(|| {
        let message =
            format!("`{}` is written for {written_for}, and plays at {percent:.0}% of its speed on {tv}", name.text);
        Diagnostic::warning(Lint::MixedTv, name.span, message)
            .note("a song in `track` blocks counts frames, and only notation is rescaled")
            .help(format!("build it for {written_for}, or state `tv {tv}` and a `rate` to suit"))
    })
}

fn defined_twice(name: Token<'_>, first: Span) -> Diagnostic {
    Diagnostic::error(name.span, format!("`{}` is defined twice", name.text))
        .related(first, "first defined here")
        .help("rename one of them")
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub fn new(constants: &'r Constants<'a>, diagnostics: &'r mut Diagnostics) -> Self {
        Resolver { constants, diagnostics, library: Library::default(), scopes: Vec::new() }
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    fn number<T: TryFrom<i64>>(&mut self, expr: &Expr<'a>, range: RangeInclusive<i64>, what: &str) -> Option<T> {
        let value = self.constants.within(expr, range, what, self.diagnostics)?;
        T::try_from(value).ok()
    }

    fn number_or<T: TryFrom<i64>>(
        &mut self,
        expr: &Option<Expr<'a>>,
        default: T,
        range: RangeInclusive<i64>,
        what: &str,
    ) -> Option<T> {
        match expr {
            Some(expr) => self.number(expr, range, what),
            None => Some(default),
        }
    }

    fn amount(&mut self, amount: &Amount<'a>, low: u16, high: u16, what: &str) -> Option<f64> {
        match amount {
            Amount::Whole(expr) => self.number::<u16>(expr, low.into()..=high.into(), what).map(f64::from),
            Amount::Decimal(Stated { value, span }) => {
                if (f64::from(low)..=f64::from(high)).contains(value) {
                    return Some(*value);
                }
                let message = format!("{what} takes {low} to {high}, but this is {value}");
                self.fail(Diagnostic::error(*span, message))
            }
        }
    }

    /// Opens a scope that holds `definitions`.
    pub fn define(&mut self, definitions: &[Definition<'a>]) {
        let mut scope = Scope::new();
        let mut patterns = Vec::new();
        for Definition { name, body } in definitions {
            let meaning = match body {
                Some(Body::Instrument(shape)) => self.instrument(*name, shape).map(|instrument| {
                    self.library.instruments.push(instrument);
                    Meaning::Instrument(self.library.instruments.len() - 1)
                }),
                Some(Body::Drum(shape)) => self.drum(*name, shape).map(|drum| {
                    self.library.drums.push(drum);
                    Meaning::Drum(self.library.drums.len() - 1)
                }),
                Some(Body::Pattern(items)) => {
                    patterns.push((name, items));
                    let number = self.library.patterns.len() + patterns.len() - 1;
                    Some(Meaning::Pattern(number))
                }
                None => None,
            };
            let meaning = Stated { value: meaning.unwrap_or(Meaning::Damaged), span: name.span };
            let first = scope.entry(name.text).or_insert(meaning).span;
            if first != name.span {
                self.diagnostics.push(defined_twice(*name, first));
            }
        }
        self.scopes.push(scope);
        for (name, items) in patterns {
            let pattern = Pattern { name: name.text.to_owned(), nodes: self.nodes(items) };
            self.library.patterns.push(pattern);
        }
    }

    pub fn piece(&mut self, song: &tree::Song<'a>, sheet: &Sheet<'a>) -> Option<Piece> {
        self.define(&sheet.definitions);
        let intro = self.section(&sheet.intro);
        let looped =
            sheet.looped.as_ref().map(|looped| Stated { value: self.section(&looped.value), span: looped.span });
        self.scopes.pop();

        let span = song.name.span;
        let tempo = match &sheet.tempo {
            Some(tempo) => self.tempo(tempo).map(|value| (value, tempo.span)),
            None => Some((Tempo::Bpm(120.0, 50), span)),
        };
        let beat = self.number_or(&sheet.beat, 4, 1..=96, "a beat");
        let [meter, step] = [(&sheet.meter, Length::Fraction(4, 4)), (&sheet.step, Length::Rows(1))].map(
            |(stated, value)| match stated {
                Some(length) => self.length(length),
                None => Some(Stated { value, span }),
            },
        );
        let shifts = self.shifts(&sheet.transpose);
        let reference = match &sheet.tuning {
            Some(Reference::Hertz(hertz)) => self.amount(hertz, 220, 880, "`tuning`").map(Some),
            Some(Reference::Best(_)) => Some(None),
            None => Some(Some(Tuning::CONCERT)),
        };
        let best = match (&sheet.transpose, &sheet.tuning) {
            (Some(Transpose::Best(span, _)), _) | (_, Some(Reference::Best(span))) => Some(*span),
            _ => None,
        };
        let tolerance = self.number_or(&sheet.tolerance, DEFAULT_TOLERANCE, 0..=1200, "`tolerance`");
        let end = match &sheet.end {
            Some(rows) => self.number(rows, 1..=MAX_ROWS.into(), "`end after`").map(Some),
            None => Some(None),
        };
        Some(Piece {
            name: Stated { value: song.name.text.to_owned(), span },
            span: song.span,
            tempo: tempo.map(|(value, span)| Stated { value, span })?,
            beat: beat?,
            meter: meter?,
            step: step?,
            shifts: shifts?,
            reference: reference?,
            best,
            tolerance: tolerance?,
            end: end?,
            written_for: sheet.written_for,
            intro,
            looped,
        })
    }

    fn shifts(&mut self, transpose: &Option<Transpose<'a>>) -> Option<RangeInclusive<i32>> {
        let mut semitones = |expr| self.number::<i32>(expr, SEMITONES, "a transposition");
        match transpose {
            None => Some(0..=0),
            Some(Transpose::By(expr)) => semitones(expr).map(|shift| shift..=shift),
            Some(Transpose::Best(_, None)) => Some(-6..=6),
            Some(Transpose::Best(_, Some((first, last)))) => {
                let (low, high) = semitones(first).zip(semitones(last))?;
                if low <= high {
                    return Some(low..=high);
                }
                let error = Diagnostic::error(first.span.to(last.span), "this range is empty");
                self.fail(error.help(format!("write `{high}..={low}`")))
            }
        }
    }

    fn section(&mut self, staves: &[Staff<'a>]) -> Section {
        let mut section = Section::default();
        for staff in staves {
            section[staff.channel.index()].push(Stated { value: self.nodes(&staff.items), span: staff.span });
        }
        section
    }
}
