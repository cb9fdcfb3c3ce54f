//! Exports every layout of some random programs, for `tests/acceptance/assemblers.py` to give to dasm and ca65.

use fastrand::Rng;
use std::error::Error;
use std::fs;
use std::path::PathBuf;
use vcsnd_core::Settings;
use vcsnd_rom::{Addresses, Driver, Format};
use vcsnd_testkit::{compile, random};

const PROGRAMS: u64 = 30;
const ADDRESSES: Addresses = Addresses { rom: 0xF000, ram: 0x84, temp: Some(0x80) };

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder to write to")?);
    for seed in 0..PROGRAMS {
        let generate = if seed % 5 == 0 { random::effects } else { random::program };
        let program = compile(&generate(&mut Rng::with_seed(seed)), &Settings::default());
        for (layout, driver) in Driver::every_layout(&program).iter().enumerate() {
            for (name, format) in [
                ("dasm", Format::Dasm),
                ("64tass", Format::Tass64),
                ("ca65", Format::Ca65),
                ("bin", Format::Bin(ADDRESSES)),
            ] {
                let folder = root.join(format!("{seed}-{layout}")).join(name);
                fs::create_dir_all(&folder)?;
                for file in driver.export(format)? {
                    fs::write(folder.join(file.name), file.bytes)?;
                }
            }
        }
    }
    Ok(())
}
