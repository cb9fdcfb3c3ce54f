//! Stored bytecode: sounds with no driver, in a file that later versions still read.

use std::prelude::rust_2024::*;
use vcsnd_core::{Diagnostic, Diagnostics, Program};
use vcsnd_lang::stored;

/// The contents of a `.vcsb` file, which [`Sources::add_file`](crate::Sources::add_file) reads as it reads source.
///
/// Fails if the program misses a budget, or if a sound is too large for the format.
///
/// ```
/// use vcsnd::{Settings, Sources, compile, disassemble, store_bytecode};
///
/// let program = compile(Sources::new().add_text("beep.vcsnd", "MOVI AUDV, 8  WAIT 10"), &Settings::default())?;
/// let file = store_bytecode(&program)?;
/// assert!(disassemble(&file)?.contains("script beep {"));
/// # Ok::<(), vcsnd::Diagnostics>(())
/// ```
pub fn store_bytecode(program: &Program) -> Result<Vec<u8>, Diagnostics> {
    vcsnd_rom::check(program)?;
    program.located(|| stored::store(program))
}

/// Source that compiles back to the bytecode in `file`.
pub fn disassemble(file: &[u8]) -> Result<String, Diagnostics> {
    stored::disassemble(file).map_err(|cause| Diagnostic::error(None, cause.to_string()).help(cause.help()).into())
}
