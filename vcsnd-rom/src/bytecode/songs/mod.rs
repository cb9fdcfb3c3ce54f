//! The player of songs in bytecode.

use crate::engine::{Context, SongEngine};

/// The layouts worth considering, or none if these sounds do not suit this engine.
pub fn layouts(_context: &Context<'_>) -> Vec<SongEngine> {
    Vec::new()
}
