//! Music notation, tuning, and lowering to tracks.
//!
//! `parse` builds a `tree`, `resolve` looks up its names and constants, and `lower` plays the result into the flat
//! tracks of an [`ir::Song`](Song). `listing` goes the other way.

mod cycle;
mod envelopes;
mod listing;
mod lower;
mod parse;
mod piece;
mod resolve;
mod tree;
mod tuning;

pub use cycle::shorten;
pub use listing::{list_words, listing};
pub use tuning::{NearestNote, Note, Scale, Tuning, pitch_of};

use crate::syntax::{Attributes, Constants, Cursor, Parsed, Token};
use lower::Effort;
use resolve::Resolver;
use tree::SongBody;
use vcsnd_core::ir::Song;
use vcsnd_core::{Diagnostic, Diagnostics, FileId, Lint, Tv};

/// How far out of tune a note may be, in cents, unless its song says otherwise.
pub const DEFAULT_TOLERANCE: u16 = 20;

/// All the music of a program.
#[derive(Default)]
pub struct Score<'a> {
    shared: Vec<tree::Definition<'a>>,
    songs: Vec<tree::Song<'a>>,
}

impl<'a> Score<'a> {
    /// The words that start a definition which every song may use.
    pub const KEYWORDS: &'static [&'static str] = &["instrument", "drum", "pattern"];

    /// Reads a definition, from its keyword on.
    pub fn item(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        parse::definition(cursor, &mut self.shared)
    }

    /// Reads a song, from its opening brace on.
    pub fn song(&mut self, name: Token<'a>, cursor: &mut Cursor<'a>, attributes: &mut Attributes<'a>) {
        self.songs.push(parse::song(name, cursor, attributes));
    }

    /// Each song in turn for `tv`, or `None` where an error was reported. `stated_tv` gives a file's own `tv`.
    pub fn lower(
        self,
        constants: &Constants<'a>,
        tv: Tv,
        stated_tv: &dyn Fn(FileId) -> Option<Tv>,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Option<Song>> {
        let mut resolver = Resolver::new(constants, diagnostics);
        resolver.define(&self.shared);
        let mut effort = Effort::default();
        let mut lower = |song: &tree::Song<'a>| match song.body.as_ref()? {
            SongBody::Lowered(lowered) => {
                let written_for = stated_tv(song.span.file).unwrap_or(tv);
                if let Some(warning) = wrong_speed(song.name, written_for, tv) {
                    resolver.diagnostics.push(warning);
                }
                resolver.lowered(song.name, lowered)
            }
            SongBody::Sheet(sheet) => {
                let mut piece = resolver.piece(song, sheet)?;
                piece.written_for = piece.written_for.or(stated_tv(song.span.file));
                let Resolver { library, diagnostics, .. } = &mut resolver;
                lower::song(&piece, library, tv, &mut effort, diagnostics)
            }
        };
        self.songs.iter().map(&mut lower).collect()
    }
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
