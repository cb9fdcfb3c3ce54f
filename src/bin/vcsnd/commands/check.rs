//! `vcsnd check`

use crate::arguments::Check;
use crate::failure::Outcome;
use crate::files::Compiled;

pub fn run(arguments: &Check) -> Outcome {
    Compiled::load(&arguments.program, arguments.driver.settings())?;
    Ok(())
}
