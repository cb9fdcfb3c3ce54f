//! `vcsnd report`

use crate::arguments::Report;
use crate::failure::Outcome;
use crate::files::{Compiled, Output};
use crate::terminal;

pub fn run(arguments: &Report) -> Outcome {
    let path = arguments.output.clone().unwrap_or("-".into());
    let output = Output::new(path, &arguments.program.files)?;
    let compiled = Compiled::load(&arguments.program, arguments.driver.settings())?;
    let report = compiled.explain(vcsnd::Report::new(&compiled.program))?;
    for problem in report.problems().iter() {
        terminal::warn(&problem.message, "the page explains this, and `vcsnd export` refuses it");
    }
    output.write_bytes(if arguments.json { report.json() } else { report.html() }.as_bytes())
}
