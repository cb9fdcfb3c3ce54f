//! The stored form: a program's bytes, under a header with what linking needs.

pub mod decode;
mod listing;
mod names;
mod read;
mod wire;
mod write;

pub use wire::Unreadable;
pub use write::{Portable, portable};

use names::Names;
use vcsnd_core::ir::Module;
use vcsnd_core::lean::{MapEach, PushAll};
use vcsnd_core::{Diagnostics, Program};
use wire::Reader;

/// No text starts with its first byte.
const MAGIC: &[u8] = b"\x89VCSB";
const VERSION: u8 = 1;

/// CRC-32, as in zip and PNG.
fn checksum(bytes: &[u8]) -> [u8; 4] {
    let shift = |sum: u32, _| sum >> 1 ^ if sum & 1 == 1 { 0xEDB8_8320 } else { 0 };
    let add = |sum: u32, byte: &u8| (0..8).fold(sum ^ u32::from(*byte), shift);
    (!bytes.iter().fold(u32::MAX, add)).to_le_bytes()
}

/// The contents of a bytecode file.
pub fn store(program: &Program) -> Result<Vec<u8>, Diagnostics> {
    let Portable { header, bytes, .. } = portable(program)?;
    let [header_size, size] = [&header, &bytes].map_each(|part| (part.len() as u32).to_le_bytes());
    let mut file = [MAGIC, &[VERSION], &header_size, &size, &header, &bytes].concat();
    file.push_all(checksum(&file));
    Ok(file)
}

/// Whether a file is meant as bytecode, damaged or not.
pub fn is_stored(file: &[u8]) -> bool {
    file.starts_with(MAGIC) || !file.is_empty() && MAGIC.starts_with(file)
}

fn open(file: &[u8]) -> Result<Module, Unreadable> {
    if !is_stored(file) {
        return Err(Unreadable::NotBytecode);
    }
    let cut_off = Unreadable::CutOff { size: file.len() };
    let rest = file.get(MAGIC.len()..).ok_or(cut_off)?;
    let (&version, rest) = rest.split_first().ok_or(cut_off)?;
    if version != VERSION {
        return Err(Unreadable::Version(version));
    }
    let (header_size, rest) = rest.split_first_chunk().ok_or(cut_off)?;
    let (size, rest) = rest.split_first_chunk().ok_or(cut_off)?;
    let start = file.len() - rest.len();
    let [header_size, size] = [header_size, size].map_each(|size| u32::from_le_bytes(*size) as usize);
    let (header, rest) = rest.split_at_checked(header_size).ok_or(cut_off)?;
    let (bytes, rest) = rest.split_at_checked(size).ok_or(cut_off)?;
    let (sum, extra) = rest.split_first_chunk().ok_or(cut_off)?;
    if *sum != checksum(&file[..file.len() - rest.len()]) {
        return Err(Unreadable::Checksum);
    }
    Reader::new(extra, file.len() - extra.len()).finish()?;
    read::module(Reader::new(header, start), Reader::new(bytes, start + header_size))
}

/// Source that compiles to a bytecode file.
pub fn disassemble(file: &[u8]) -> Result<String, Unreadable> {
    let mut module = open(file)?;
    let mut names = Names::default();
    names.reserve_public(&module);
    names.rename_private(&mut module);
    let mut declarations = listing::build_settings(&module);
    declarations.push_all(listing::declarations(&module));
    Ok(listing::source(&declarations, &mut [module], &names))
}

/// A [`Portable`] program of one sound, whose const expressions have been added to its bytes.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// What the sound is to be called.
    pub name: &'a str,
    pub header: &'a [u8],
    pub bytes: &'a [u8],
}

/// Source for one program with all these sounds, each of which keeps its bytes.
///
/// Parts share the inputs and the published registers that they declare alike. What a part states about its own
/// build, such as a back end or a budget for the whole driver, is left out.
pub fn link(parts: &[Part<'_>]) -> Result<String, Unreadable> {
    let (mut modules, mut declarations) = (Vec::new(), Vec::new());
    let mut names = Names::default();
    for part in parts {
        let mut module = read::module(Reader::new(part.header, 0), Reader::new(part.bytes, 0))?;
        if let [sound] = &mut module.sounds[..] {
            sound.name = part.name.to_owned();
        }
        names.reserve_public(&module);
        for line in listing::declarations(&module) {
            if !declarations.contains(&line) {
                declarations.push(line);
            }
        }
        modules.push(module);
    }
    for module in &mut modules {
        names.rename_private(module);
    }
    Ok(listing::source(&declarations, &mut modules, &names))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_checksum_is_crc_32() {
        assert_eq!(super::checksum(b"123456789"), 0xCBF4_3926_u32.to_le_bytes());
    }
}
