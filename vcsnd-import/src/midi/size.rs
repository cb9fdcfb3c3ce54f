//! Whether a song fits a bank, and how much of it would.

use crate::remark::{Place, Remark};
use vcsnd_core::bytecode::song::lay_out;
use vcsnd_core::{Program, Settings, Severity};
use vcsnd_lang::{Sources, compile};
use vcsnd_rom::Cartridge;

/// A 4K cartridge has room for this much bytecode beside its player and the cartridge's own code.
const SURELY_FITS: usize = 3000;
/// No engine is this much smaller than the bytecode, so planning such a song would only take time.
const NEVER_FITS: usize = 3 * 4096;

/// The program, and the size of its song as bytecode.
fn compiled(source: &str) -> Result<(Program, usize), Remark> {
    let program = compile(Sources::new().add_text("", source), &Settings::default()).map_err(|errors| {
        let error = errors.iter().find(|error| error.severity == Severity::Error);
        let message = format!("vcsnd cannot hold this piece: {}", error.map_or("", |error| &error.message));
        Place::File.remark(message).help("import a part of it, as with `--bars 1-32`")
    })?;
    let size =
        program.module().sounds.iter().filter_map(|sound| sound.song()).map(|song| lay_out(song).bytes.len()).sum();
    Ok((program, size))
}

/// `None` if `source` fits a bank. Otherwise a count of its `bars` that does, given the source of each count.
pub(super) fn bars_that_fit(
    source: &str,
    bars: usize,
    source_of: impl Fn(usize) -> String,
) -> Result<Option<usize>, Remark> {
    let (program, size) = compiled(source)?;
    if size <= SURELY_FITS || size < NEVER_FITS && Cartridge::build(&program).is_ok() {
        return Ok(None);
    }
    // Bisection on a size that need not grow evenly still ends on a count that was tried and fits.
    let (mut fits, mut too_many) = (0, bars.min(2 + 3 * bars * SURELY_FITS / size));
    while too_many - fits > 1 + fits / 32 {
        let count = fits.midpoint(too_many);
        *if compiled(&source_of(count))?.1 <= SURELY_FITS { &mut fits } else { &mut too_many } = count;
    }
    Ok(Some(fits))
}
