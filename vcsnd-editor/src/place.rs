//! The kinds of block, which decide what statements may stand somewhere.

use vcsnd_core::Span;
use vcsnd_lang::Sources;
use vcsnd_lang::index::{Block, Index};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Top,
    Bank,
    Script,
    Routine,
    Table,
    Song,
    Effect,
    Loop,
    /// A channel or a pattern.
    Notes,
    Instrument,
    Drum,
    Sweep,
    Envelope,
    Track,
}

impl Place {
    /// The kind of the innermost block that holds `span`.
    pub fn of(span: Span, index: &Index, sources: &Sources) -> Place {
        index.blocks_around(span).next().map_or(Place::Top, |block| Place::inside(block, sources))
    }

    fn inside(block: &Block, sources: &Sources) -> Place {
        match sources.slice(block.keyword).to_ascii_lowercase().as_str() {
            "bank" => Place::Bank,
            "script" => Place::Script,
            "routine" => Place::Routine,
            "table" => Place::Table,
            "song" => Place::Song,
            "effect" => Place::Effect,
            "loop" => Place::Loop,
            "instrument" => Place::Instrument,
            "drum" => Place::Drum,
            "sweep" => Place::Sweep,
            "envelope" => Place::Envelope,
            "track" => Place::Track,
            _ => Place::Notes,
        }
    }
}
