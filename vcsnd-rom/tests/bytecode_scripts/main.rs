//! The bytecode of scripts: its interpreter against the model, its costs, and its stored form.

mod agreement;
mod bounds;
mod costs;
mod damage;
mod instruction_table;
mod long_scripts;
mod stored;

use vcsnd_core::{Backend, Optimize, Program};
use vcsnd_rom::Driver;
use vcsnd_seeds::seeds;

const MANUAL: &str = include_str!("../../../docs/bytecode.md");

fn compile(text: &str) -> Program {
    let settings = vcsnd_testkit::settings(Backend::Bytecode, Optimize::Size);
    vcsnd_testkit::compile(text, &settings)
}

fn build(program: &Program) -> Driver<'_> {
    Driver::build(program).unwrap_or_else(|errors| panic!("{errors}"))
}

/// The bytes of a part of the driver's first bank.
fn size_of(driver: &Driver<'_>, part: &str) -> usize {
    let regions = driver.costs().banks[0].map.iter();
    let regions = regions.filter(|region| region.name == part);
    regions.map(|region| region.size).sum()
}
