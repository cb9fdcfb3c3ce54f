//! What every target asserts, beyond not panicking and not hanging.

use vcsnd_core::{Channel, Model, Program, Settings};
use vcsnd_import::Options;
use vcsnd_lang::{Sources, compile, stored};

/// Compiles source or stored bytecode.
fn program(file: &[u8]) -> Result<Program, String> {
    let mut sources = Sources::new();
    sources.add_file("in", file).map_err(|errors| errors.to_string())?;
    compile(&sources, &Settings::default()).map_err(|errors| errors.to_string())
}

/// The first frames of each of the first sounds.
fn traces(program: &Program) -> Vec<Vec<vcsnd_core::Frame>> {
    let traces = program.sounds().take(4).map(|(sound, _)| {
        let mut model = Model::new(program);
        model.play(sound, Channel::Zero);
        (0..64).map(|_| model.update().map(|registers| registers.audible())).collect()
    });
    traces.collect()
}

/// A file that is accepted plays without a fault, and plays the same once it is stored as bytecode.
pub fn check_file(file: &[u8]) {
    let Ok(accepted) = program(file) else { return };
    let heard = traces(&accepted);
    if let Ok(bytecode) = stored::store(&accepted) {
        assert_eq!(traces(&program(&bytecode).expect("stored bytecode opens")), heard);
    }
}

/// An import is refused, or gives source that compiles. A file of odd length is imported with `state`'s options.
pub fn check_import(file: &[u8], state: impl FnOnce(&mut Options)) {
    let mut options = Options::default();
    if file.len() % 2 == 1 {
        state(&mut options);
    }
    check_import_with(file, &options);
}

/// The same, with these options.
pub fn check_import_with(file: &[u8], options: &Options) {
    if let Ok(imported) = vcsnd_import::import("in", file, options)
        && let Err(errors) = program(imported.source.as_bytes())
    {
        panic!("{errors}\n{}", imported.source);
    }
}
