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

/// A [`Portable`](super::Portable) program of one sound, whose const expressions have been added to its bytes.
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
        rename_private(module, &mut names);
    }
    Ok(listing::source(&declarations, &mut modules, &names))
}
