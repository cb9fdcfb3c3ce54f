//! Songs as packed data, with a player generated for them.
//!
//! The stages: [`score`] turns events into steps, [`fold`] joins some, [`envelopes`] stores the cells that those need, [`notes`] numbers
//! the distinct steps, [`phrases`] finds their repetition, [`library`] fits that to one-byte cursors, and [`player`]
//! writes the code and the tables.

mod envelopes;
mod fold;
mod library;
mod notes;
mod phrases;
mod player;
mod score;
mod shape;

use crate::engine::{Context, SongEngine};
use library::{Library, Turn};
use notes::Notes;
use player::Packing;
use score::Score;
use vcsnd_core::Optimize;

/// A fast layout that is larger than this may not fit beside the rest, so the small ones are offered too.
const ROOMY_BYTES: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Channels {
    /// One loop serves both, from the same tables.
    Looped,
    /// Each has its own code and tables, and they share only envelopes.
    Unrolled,
}

/// Layouts that share their phrases, which take most of the time to find.
type Family = (Channels, Turn, &'static [Packing]);

const SMALL: Family = (Channels::Looped, Turn::AtOnce, &[Packing::All]);
const FAST: Family = (Channels::Unrolled, Turn::Later, &[Packing::Nothing]);
/// These reach more notes and phrases than [`SMALL`] before they need RAM to tell one book from another.
const SMALL_IN_RAM: [Family; 2] = [
    (Channels::Looped, Turn::Later, &[Packing::All]),
    (Channels::Unrolled, Turn::Later, &[Packing::All]),
];
const ALL: [Family; 3] = [
    (
        Channels::Looped,
        Turn::AtOnce,
        &[Packing::All, Packing::Envelopes],
    ),
    (
        Channels::Looped,
        Turn::Later,
        &[Packing::All, Packing::Envelopes, Packing::Nothing],
    ),
    (
        Channels::Unrolled,
        Turn::Later,
        &[Packing::All, Packing::Envelopes, Packing::Nothing],
    ),
];

struct Layouts {
    engines: Vec<SongEngine>,
    has_several_books: bool,
}

/// The layouts worth considering, or none if these sounds do not suit this engine.
pub fn layouts(context: &Context<'_>) -> Vec<SongEngine> {
    let module = context.program.module();
    let songs = context
        .sounds
        .iter()
        .filter_map(|sound| Some((module[*sound].name.as_str(), module[*sound].song()?)));
    let score = fold::fold(Score::new(songs));
    let engines =
        |family| build(context, &score, family).map_or_else(Vec::new, |layouts| layouts.engines);
    if context.has_budget {
        return ALL.into_iter().flat_map(engines).collect();
    }
    let mut offered = if context.optimize == Optimize::Speed {
        engines(FAST)
    } else {
        Vec::new()
    };
    if !offered.iter().any(leaves_room) {
        offered.extend(smallest(context, &score));
    }
    offered
}

fn leaves_room(engine: &SongEngine) -> bool {
    engine.update.size() + engine.data.size() <= ROOMY_BYTES
}

/// A lone song pays some ROM to save the RAM of several books. Several songs do not, since it would rarely work.
fn smallest(context: &Context<'_>, score: &Score) -> Vec<SongEngine> {
    let mut engines = Vec::new();
    let fallbacks = if score.tunes.len() == 1 {
        &SMALL_IN_RAM[..]
    } else {
        &SMALL_IN_RAM[..1]
    };
    for family in [SMALL].iter().chain(fallbacks) {
        let Some(layouts) = build(context, score, *family) else {
            break;
        };
        let fits = layouts.engines.iter().all(leaves_room);
        if !layouts.has_several_books && score.tunes.len() == 1 && fits {
            return layouts.engines;
        }
        engines.extend(layouts.engines);
        if !layouts.has_several_books {
            break;
        }
    }
    engines
}

fn build(
    context: &Context<'_>,
    score: &Score,
    (channels, turn, packings): Family,
) -> Option<Layouts> {
    let notes = Notes::new(score, turn.most_ticks())?;
    let library = |channels: std::ops::Range<usize>| {
        let songs: Vec<_> = notes
            .melodies
            .iter()
            .map(|melody| &melody.parts[channels.clone()])
            .collect();
        Library::new(&notes, &songs, turn)
    };
    let libraries = match channels {
        Channels::Looped => vec![library(0..2)?],
        Channels::Unrolled => vec![library(0..1)?, library(1..2)?],
    };
    Some(Layouts {
        engines: packings
            .iter()
            .map(|packing| player::generate(context, &notes, &libraries, turn, *packing))
            .collect(),
        has_several_books: libraries.iter().any(|library| library.books.len() > 1),
    })
}
