//! `vcsnd report`

use crate::arguments::Report;
use crate::failure::Outcome;
use crate::files::{Compiled, Output};
use crate::terminal;
use vcsnd_report::{self as report, Study};
use vcsnd_rom::Driver;

pub fn run(arguments: &Report) -> Outcome {
    let path = arguments.output.clone().unwrap_or("-".into());
    let output = Output::new(path, &arguments.program.files)?;
    let compiled = Compiled::load(&arguments.program, arguments.driver.settings())?;
    let driver = compiled.explain(Driver::survey(&compiled.program))?;
    let study = Study::new(&compiled.program, &compiled.sources, &driver);
    if !study.misses.is_empty() {
        terminal::warn(study.misses.join("; "), "`vcsnd check` explains this as an error");
    }
    let text = if arguments.json { format!("{:#}\n", report::figures(&study)) } else { report::page(&study) };
    output.write_bytes(text.as_bytes())
}
