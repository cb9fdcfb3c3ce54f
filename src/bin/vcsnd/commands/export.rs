//! `vcsnd export`

use crate::arguments::{Export, ExportFormat, Placement};
use crate::failure::{Failure, Outcome};
use crate::files::{self, Compiled};
use crate::summary::{self, count};
use crate::terminal;
use vcsnd_rom::{Addresses, Driver, Format};

pub fn run(arguments: &Export) -> Outcome {
    let format = driver_format(arguments.format, &arguments.placement)?;
    if arguments.driver.cartridge_ram.is_some() && (format.is_none() || arguments.placement.ram.is_some()) {
        let other = if format.is_none() { "--format bytecode, which holds no driver" } else { "--ram" };
        return Err(Failure::wrong_call(format!("--cartridge-ram cannot go with {other}")));
    }
    let mut settings = arguments.driver.settings();
    settings.size = arguments.size;
    let compiled = Compiled::load(&arguments.program, settings)?;
    let prefix = &arguments.prefix;
    let program = &compiled.program;
    // Only songs depend on it, and an imported one may have chosen it unnoticed.
    let has_song = program.sounds().any(|(sound, _)| program.module()[sound].song().is_some());
    let standard = match has_song {
        true => format!(", for {}", program.tv().name().to_uppercase()),
        false => String::new(),
    };
    let write = |files: &[(String, Vec<u8>)]| -> Outcome<String> {
        let stale = format.map(|format| format.bank_files(prefix)).unwrap_or_default();
        files::write_folder(&arguments.output, files, &stale, &arguments.program.files)?;
        let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
        let folder = arguments.output.display();
        Ok(format!("wrote {} to {folder}{standard}", names.join(", ")))
    };

    let summary = if let Some(format) = format {
        let (driver, alternatives) = compiled.explain(Driver::build_with_alternatives(program))?;
        compiled.warn(&driver.warnings());
        let files = compiled.explain(driver.export_with_prefix(format, prefix))?.into_iter();
        if let Format::Bin(addresses) = format {
            compiled.warn(&driver.address_warnings(addresses));
        }
        let files: Vec<_> = files.map(|file| (file.name, file.bytes)).collect();
        summary::of(&write(&files)?, program, driver.costs(), &alternatives)
    } else {
        let stored = compiled.explain(vcsnd::store_bytecode(program))?;
        let (sounds, size) = (count(program.sounds().count(), "sound"), count(stored.len(), "byte"));
        format!("{}: {sounds} in {size}\n", write(&[(format!("{prefix}.vcsb"), stored)])?)
    };
    terminal::print(|stdout| stdout.write_all(summary.as_bytes()))
}

/// `None` for bytecode, which holds no driver.
fn driver_format(format: ExportFormat, &Placement { rom, ram, temp }: &Placement) -> Outcome<Option<Format>> {
    Ok(match format {
        ExportFormat::Bin => {
            Some(Format::Bin(Addresses { rom: rom.unwrap_or(0xF000), ram: ram.unwrap_or(0x80), temp }))
        }
        _ if rom.is_some() || ram.or(temp).is_some() => {
            let failure = Failure::wrong_call("--rom, --ram and --temp apply only to --format bin");
            return Err(failure.note("the other formats work at any address"));
        }
        ExportFormat::Dasm => Some(Format::Dasm),
        ExportFormat::Tass64 => Some(Format::Tass64),
        ExportFormat::Ca65 => Some(Format::Ca65),
        ExportFormat::Bb => Some(Format::BatariBasic),
        ExportFormat::Bytecode => None,
    })
}
