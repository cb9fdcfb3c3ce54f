//! Files that are dropped on the page, and files to download.

use crate::document::{compile, message};
use serde_json::{Value, json};
use std::path::Path;
use vcsnd_core::FileId;
use vcsnd_import::{Options, Remark};
use vcsnd_lang::{Sources, stored};
use vcsnd_rom::{Addresses, Cartridge, Driver, Format};

/// The source in a file, and what the importer has to say. Anything but source and bytecode is imported.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn open(name: &str, bytes: &[u8]) -> Result<String, String> {
    let extension = Path::new(name).extension().unwrap_or_default();
    if ["vcsnd", "vcsb"].iter().any(|own| extension.eq_ignore_ascii_case(own)) || stored::is_stored(bytes) {
        let mut sources = Sources::new();
        let text = sources.add_file(name, bytes).map_err(message)?.text(FileId(0));
        return Ok(json!({ "text": text.trim_start_matches('\u{FEFF}'), "remarks": [] }).to_string());
    }
    let imported = vcsnd_import::import(name, bytes, &Options::default()).map_err(|error| error.to_string())?;
    let describe = |warning: &Remark| {
        let help = warning.help.as_ref().map_or(String::new(), |help| format!("\nhelp: {help}"));
        format!("{}: {}{help}", warning.location(name), warning.message)
    };
    let remarks: Value = imported.warnings.iter().map(describe).chain(imported.notes).collect();
    Ok(json!({ "text": imported.source, "remarks": remarks }).to_string())
}

/// The files of a `cartridge`, or of an export whose format is spelt as on the command line, and the warnings.
///
/// Only `bin` uses the addresses.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn download(name: &str, text: &str, format: &str, rom: u16, ram: u8, temp: Option<u8>) -> Result<String, String> {
    let program = compile(name, text)?;
    let stem = Path::new(name).file_stem().unwrap_or_default().display();
    let format = match format {
        "cartridge" => {
            let cartridge = Cartridge::build(&program).map_err(message)?;
            return Ok(answer([(format!("{stem}.bin"), cartridge.bytes().to_vec())], cartridge.warnings().to_string()));
        }
        "bytecode" => {
            let file = vcsnd_rom::check(&program).and_then(|()| stored::store(&program)).map_err(message)?;
            return Ok(answer([("vcsnd.vcsb".to_owned(), file)], String::new()));
        }
        "dasm" => Format::Dasm,
        "64tass" => Format::Tass64,
        "ca65" => Format::Ca65,
        "bb" => Format::BatariBasic,
        "bin" => Format::Bin(Addresses { rom, ram, temp }),
        other => return Err(format!("there is no format `{other}`")),
    };
    let driver = Driver::build(&program).map_err(message)?;
    let files = driver.export(format).map_err(message)?;
    let mut warnings = driver.warnings();
    if let Format::Bin(addresses) = format {
        warnings.append(driver.address_warnings(addresses));
    }
    Ok(answer(files.into_iter().map(|file| (file.name, file.bytes)), warnings.to_string()))
}

fn answer(files: impl IntoIterator<Item = (String, Vec<u8>)>, warnings: String) -> String {
    json!({ "files": Vec::from_iter(files), "warnings": warnings }).to_string()
}
