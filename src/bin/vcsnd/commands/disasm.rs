//! `vcsnd disasm`

use crate::arguments::Disasm;
use crate::failure::{Failure, Outcome};
use crate::files::{self, Output};
use vcsnd_lang::stored;

pub fn run(arguments: &Disasm) -> Outcome {
    let output = Output::for_source(&arguments.output, &arguments.file)?;
    let file = files::read(&arguments.file)?;
    let source = stored::disassemble(&file.bytes)
        .map_err(|fault| Failure::new(format!("{}: {fault}", file.name)).help(fault.help()))?;
    output.write_bytes(source.as_bytes())
}
