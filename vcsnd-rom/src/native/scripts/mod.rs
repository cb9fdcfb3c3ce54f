//! Scripts compiled to 6502 code.

use crate::engine::{Context, ScriptEngine};

/// The layouts worth considering, or none if these sounds do not suit this engine.
pub fn layouts<'a>(_context: &Context<'a>) -> Vec<ScriptEngine<'a>> {
    Vec::new()
}
