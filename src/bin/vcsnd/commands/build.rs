//! `vcsnd build`

use crate::arguments::Build;
use crate::failure::{Failure, Outcome};
use crate::files::{Compiled, Output};
use crate::{summary, terminal};
use vcsnd_rom::Cartridge;

pub fn run(arguments: &Build) -> Outcome {
    if arguments.driver.cartridge_ram.is_some() {
        return Err(Failure::wrong_call("a jukebox has no cartridge RAM").help("--cartridge-ram is for `export`"));
    }
    let output = Output::new(&arguments.output, &arguments.program.files)?;
    let mut settings = arguments.driver.settings();
    settings.size = arguments.size;
    settings.jukebox_priorities = arguments.priorities;
    let compiled = Compiled::load(&arguments.program, settings)?;
    let (cartridge, alternatives) = compiled.explain(Cartridge::build_with_alternatives(&compiled.program))?;
    compiled.warn(cartridge.warnings());
    output.write_bytes(cartridge.bytes())?;

    let kilobytes = cartridge.bytes().len() / 1024;
    let article = if kilobytes == 8 { "an" } else { "a" };
    let heading = format!(
        "wrote {}: {article} {kilobytes}K {} cartridge",
        arguments.output.display(),
        compiled.program.tv().name().to_uppercase()
    );
    let summary = summary::of(&heading, &compiled.program, cartridge.costs(), &alternatives);
    if output.is_stream() {
        terminal::tell(&summary);
        return Ok(());
    }
    terminal::print(|stdout| stdout.write_all(summary.as_bytes()))
}
