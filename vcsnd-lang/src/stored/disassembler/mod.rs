//! The way back: from stored bytecode to source.

pub mod decode;
mod jingle;
mod listing;
mod read;
mod reader;

pub use reader::Unreadable;

use super::names::Names;
use super::{MAGIC, VERSION, checksum, is_stored, version_of};
use reader::Reader;
use vcsnd_core::ir::{BlockKind, Module};

fn open(file: &[u8]) -> Result<Module, Unreadable> {
    if !is_stored(file) {
        return Err(Unreadable::NotBytecode);
    }
    let cut_off = Unreadable::CutOff { size: file.len() };
    let rest = file.get(MAGIC.len()..).ok_or(cut_off)?;
    let (&version, rest) = rest.split_first().ok_or(cut_off)?;
    if !(1..=VERSION).contains(&version) {
        return Err(Unreadable::Version(version));
    }
    let (header_size, rest) = rest.split_first_chunk().ok_or(cut_off)?;
    let (size, rest) = rest.split_first_chunk().ok_or(cut_off)?;
    let start = file.len() - rest.len();
    let [header_size, size] = [header_size, size].map(|size| u32::from_le_bytes(*size) as usize);
    let (header, rest) = rest.split_at_checked(header_size).ok_or(cut_off)?;
    let (bytes, rest) = rest.split_at_checked(size).ok_or(cut_off)?;
    let (sum, extra) = rest.split_first_chunk().ok_or(cut_off)?;
    if *sum != checksum(&file[..file.len() - rest.len()]) {
        return Err(Unreadable::Checksum);
    }
    Reader::new(extra, file.len() - extra.len()).finish()?;
    if version != version_of(header) {
        return Err(Reader::new(header, start).damaged("the header has another format than the file"));
    }
    read::module(Reader::new(header, start), Reader::new(bytes, start + header_size))
}

/// Gives each script its sound's name, and each routine and table a name of its own.
fn rename_private(module: &mut Module, names: &mut Names) {
    for block in &mut module.blocks {
        block.name = match block.kind {
            BlockKind::Script(sound) => module.sounds[sound.index()].name.clone(),
            BlockKind::Routine { .. } => names.claim(&block.name),
        };
    }
    for table in &mut module.tables {
        table.name = names.claim(&table.name);
    }
}

/// Source that compiles to a bytecode file.
pub fn disassemble(file: &[u8]) -> Result<String, Unreadable> {
    let mut module = open(file)?;
    let mut names = Names::default();
    names.reserve_public(&module);
    rename_private(&mut module, &mut names);
    let mut declarations = listing::build_settings(&module);
    declarations.extend(listing::declarations(&module));
    Ok(listing::source(&declarations, &mut [module], &names))
}

/// The module that a header and its bytes hold, not yet checked.
pub fn unpack(header: &[u8], bytes: &[u8]) -> Result<Module, Unreadable> {
    read::module(Reader::new(header, 0), Reader::new(bytes, 0))
}
