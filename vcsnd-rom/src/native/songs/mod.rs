//! Songs as packed data, with a player generated for them.

use crate::engine::{Context, SongEngine};

/// The layouts worth considering, or none if these sounds do not suit this engine.
pub fn layouts(_context: &Context<'_>) -> Vec<SongEngine> {
    Vec::new()
}
