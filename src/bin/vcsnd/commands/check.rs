//! `vcsnd check`

use crate::arguments::Check;
use crate::failure::Outcome;
use crate::files::Compiled;

pub fn run(arguments: &Check) -> Outcome {
    let compiled = Compiled::load(&arguments.program, arguments.driver.settings())?;
    compiled.explain(vcsnd_rom::check(&compiled.program))
}
