//! Songs as packed data, with a player generated for them.
//!
//! The stages: `score` turns events into steps, `fold` joins some, `envelopes` stores the cells that those need, `notes` numbers
//! the distinct steps, `phrases` finds their repetition, `library` fits that to one-byte cursors, and `player`
//! writes the code and the tables.

mod envelopes;
mod fold;
mod library;
mod notes;
mod phrases;
mod player;
mod score;
mod shape;
mod track;

use crate::engine::{Context, SongEngine};
use library::{Library, Turn};
use notes::Notes;
use player::Packing;
use score::Score;
use vcsnd_core::Optimize;

#[derive(Clone, Copy, PartialEq)]
enum Channels {
    /// One loop serves both, from the same tables.
    Looped,
    /// Each has its own code and tables, and they share only envelopes.
    Unrolled,
}

/// What the layouts that differ only in their [`Packing`] share. It takes most of the time to find.
struct Arrangement {
    notes: Notes,
    libraries: Vec<Library>,
}

impl Arrangement {
    fn new(score: &Score, channels: Channels, turn: Turn) -> Option<Arrangement> {
        let notes = Notes::new(score, turn.most_ticks())?;
        let libraries = match channels {
            Channels::Looped => vec![Library::new(&notes, 0..2, turn)?],
            Channels::Unrolled => vec![Library::new(&notes, 0..1, turn)?, Library::new(&notes, 1..2, turn)?],
        };
        Some(Arrangement { notes, libraries })
    }

    fn has_one_book(&self) -> bool {
        self.libraries.iter().all(|library| library.books.len() == 1)
    }
}

/// The layouts worth considering, or none if these songs are far too large for a bank.
pub fn layouts(context: &Context<'_>) -> Vec<SongEngine> {
    let module = context.program.module();
    let songs = context.sounds.iter().filter_map(|sound| Some((module[*sound].name.as_str(), module[*sound].song()?)));
    let score = fold::fold(Score::new(songs));
    let (arrangements, packings): (_, &[Packing]) = if context.has_budget {
        let looped = |turn: &Turn| Arrangement::new(&score, Channels::Looped, *turn);
        let mut arrangements: Vec<_> = [Turn::AtOnce, Turn::Later].iter().filter_map(looped).collect();
        arrangements.append(&mut fast(&score));
        (arrangements, &[Packing::All, Packing::Envelopes, Packing::Nothing])
    } else if context.optimize == Optimize::Speed {
        (fast(&score), &[Packing::Nothing])
    } else {
        (small(&score), &[Packing::All])
    };
    let mut engines = Vec::new();
    for Arrangement { notes, libraries } in &arrangements {
        engines.extend(packings.iter().map(|packing| player::generate(context, notes, libraries, *packing)));
    }
    engines
}

/// Turning later is the faster, unless a phrase ends on a note that leaves no tick for it.
fn fast(score: &Score) -> Vec<Arrangement> {
    let Some(later) = Arrangement::new(score, Channels::Unrolled, Turn::Later) else {
        return Vec::new();
    };
    let is_hurried = later.libraries.iter().any(|library| library.is_hurried(&later.notes));
    let mut arrangements = vec![later];
    if is_hurried {
        arrangements.extend(Arrangement::new(score, Channels::Unrolled, Turn::AtOnce));
    }
    arrangements
}

/// Several books take two more bytes of RAM, which a lone song pays some ROM to avoid.
fn small(score: &Score) -> Vec<Arrangement> {
    const EVER_ROOMIER: [(Channels, Turn); 3] =
        [(Channels::Looped, Turn::AtOnce), (Channels::Looped, Turn::Later), (Channels::Unrolled, Turn::Later)];
    let is_lone = score.tunes.len() == 1;
    let mut tried = Vec::new();
    for &(channels, turn) in EVER_ROOMIER.iter().filter(|(channels, _)| is_lone || *channels == Channels::Looped) {
        let Some(arrangement) = Arrangement::new(score, channels, turn) else {
            break;
        };
        let has_one_book = arrangement.has_one_book();
        if has_one_book && is_lone {
            tried.clear();
        }
        tried.push(arrangement);
        if has_one_book {
            break;
        }
    }
    tried
}
