//! Looks up names and constants, and checks ranges.
//!
//! Each function reports every fault that it finds, and gives `None` if there was one.

mod definitions;
mod directions;
mod items;
pub mod library;
mod lists;
pub mod piece;
mod shape;
mod steering;
mod track;

use crate::ast::Expr;
use crate::ast::music::{self as tree, Amount, ChannelBlock, Notation, Reference, Score, SongBody, Transpose};
use crate::lex::Token;
use crate::music::{DEFAULT_TOLERANCE, Key, Tuning};
use crate::resolve::Constants;
use definitions::Scope;
use library::Library;
use piece::{Length, MAX_ROWS, Piece, Section, Tempo};
use std::collections::HashMap;
use std::ops::RangeInclusive;
use vcsnd_core::ir::{Cues, Input, Song, Stated};
use vcsnd_core::{Diagnostic, Diagnostics, FileId, InputId, Lint, Span, Tv};

const SEMITONES: RangeInclusive<i64> = -48..=48;

struct Resolver<'r, 'a> {
    constants: &'r Constants<'a>,
    diagnostics: &'r mut Diagnostics,
    inputs: &'r [Input],
    tv: Tv,
    library: Library,
    /// The program's names, and then the song's.
    scopes: Vec<Scope<'a>>,
    /// The key signature where the resolver stands.
    key: Key,
    /// The place of each list of waveforms in the library.
    known_waves: HashMap<Vec<u8>, usize>,
    /// The frames so far of the lists that one envelope cannot hold.
    long_frames: usize,
}

/// A song whose names and constants have been looked up.
pub enum Music {
    Notation(Box<Piece>),
    /// It is written in `track` blocks, and needs no lowering.
    Tracks(Box<Tracks>),
}

pub struct Tracks {
    pub song: Song,
    pub cues: Cues,
    pub pace: Option<InputId>,
}

/// The definitions, and each song in turn or `None` where an error was reported. `stated_tv` gives a file's own `tv`.
pub fn score<'a>(
    score: &Score<'a>,
    constants: &Constants<'a>,
    inputs: &[Input],
    tv: Tv,
    stated_tv: &dyn Fn(FileId) -> Option<Tv>,
    diagnostics: &mut Diagnostics,
) -> (Library, Vec<Option<Music>>) {
    let mut resolver = Resolver {
        constants,
        diagnostics,
        inputs,
        tv,
        library: Library::default(),
        scopes: Vec::new(),
        key: Key::C_MAJOR,
        known_waves: HashMap::new(),
        long_frames: 0,
    };
    resolver.define(&score.shared);
    let resolve = |song: &tree::Song<'a>| match song.body.as_ref()? {
        SongBody::Lowered(lowered) => {
            let written_for = stated_tv(song.span.file).unwrap_or(tv);
            if let Some(warning) = wrong_speed(song.name, written_for, tv) {
                resolver.diagnostics.push(warning);
            }
            let song = resolver.lowered(song.name, lowered)?;
            resolver.steered(song, lowered).map(Box::new).map(Music::Tracks)
        }
        SongBody::Notation(notation) => {
            let mut piece = resolver.piece(song, notation)?;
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

impl<'a> Resolver<'_, 'a> {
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

    fn piece(&mut self, song: &tree::Song<'a>, notation: &Notation<'a>) -> Option<Piece> {
        let key = notation.key.map_or(Some(Key::C_MAJOR), |(tonic, is_minor)| self.key_of(tonic, is_minor));
        self.key = key.unwrap_or(Key::C_MAJOR);
        self.define(&notation.definitions);
        let keys = &mut [self.key; 2];
        let intro = self.section(&notation.intro, keys);
        let looped = notation.looped.as_ref();
        let looped = looped.map(|looped| Stated { value: self.section(&looped.value, keys), span: looped.span });
        self.scopes.pop();

        let span = song.name.span;
        let counts_frames = notation.blocks().any(|block| block.is_sweep);
        let tempo = match &notation.tempo {
            Some(tempo) => self.tempo(tempo).map(|value| (value, tempo.span)),
            None if counts_frames => Some((Tempo::Frames(vec![1]), span)),
            None => Some((Tempo::Bpm(120.0, 50), span)),
        };
        let pickup = notation.pickup.as_ref().map_or(Some(None), |length| self.length(length).map(Some));
        let beat = self.number_or(&notation.beat, 4, 1..=96, "a beat");
        let [meter, step] =
            [(&notation.meter, Length::Fraction(4, 4)), (&notation.step, Length::Rows(1))].map(|(stated, value)| {
                match stated {
                    Some(length) => self.length(length),
                    None => Some(Stated { value, span }),
                }
            });
        let shifts = self.shifts(&notation.transpose);
        let reference = match &notation.tuning {
            Some(Reference::Hertz(hertz)) => self.amount(hertz, 220, 880, "`tuning`").map(Some),
            Some(Reference::Best(_)) => Some(None),
            None => Some(Some(Tuning::CONCERT)),
        };
        let best = match (&notation.transpose, &notation.tuning) {
            (Some(Transpose::Best(span, _)), _) | (_, Some(Reference::Best(span))) => Some(*span),
            _ => None,
        };
        let tolerance = self.number_or(&notation.tolerance, DEFAULT_TOLERANCE, 0..=1200, "`tolerance`");
        let end = match &notation.end {
            Some(rows) => self.number(rows, 1..=MAX_ROWS.into(), "`end after`").map(Some),
            None => Some(None),
        };
        key?;
        Some(Piece {
            name: Stated { value: song.name.text.to_owned(), span },
            span: song.span,
            tempo: tempo.map(|(value, span)| Stated { value, span })?,
            beat: beat?,
            meter: meter?,
            step: step?,
            pickup: pickup?,
            shifts: shifts?,
            reference: reference?,
            best,
            tolerance: tolerance?,
            keep_apart: notation.keep_apart,
            end: end?,
            written_for: if counts_frames { Some(self.tv) } else { notation.written_for },
            intro,
            looped,
        })
    }

    fn shifts(&mut self, transpose: &Option<Transpose<'a>>) -> Option<RangeInclusive<i32>> {
        let mut semitones = |expr| self.number::<i32>(expr, SEMITONES, "a transposition");
        match transpose {
            None => Some(0..=0),
            Some(Transpose::By(expr)) => semitones(expr).map(|shift| shift..=shift),
            Some(Transpose::Best(_, None)) => Some(Piece::BEST_SHIFTS),
            Some(Transpose::Best(_, Some((first, last)))) => {
                let (low, high) = semitones(first).zip(semitones(last))?;
                if low <= high {
                    return Some(low..=high);
                }
                let error = Diagnostic::error(first.span.to(last.span), "this range is empty");
                self.fail(error.help(format!("write `{high}..={low}`")).replace_with(format!("{high}..={low}")))
            }
        }
    }

    /// `keys` holds the key signature of each channel, which goes on from block to block.
    fn section(&mut self, blocks: &[ChannelBlock<'a>], keys: &mut [Key; 2]) -> Section {
        let mut section = Section::default();
        for block in blocks {
            let channel = block.channel.index();
            self.key = keys[channel];
            section[channel].push(Stated { value: self.nodes(&block.items), span: block.span });
            keys[channel] = self.key;
        }
        section
    }
}
