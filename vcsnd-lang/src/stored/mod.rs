//! The stored form: a program's bytes, under a header with what linking needs.

mod disassembler;
mod extensions;
mod names;
mod wire;
mod write;

pub use disassembler::{Unreadable, decode, disassemble, unpack};
pub use write::{Portable, portable};

use vcsnd_core::{Diagnostics, Program};

/// No text starts with its first byte.
const MAGIC: &[u8] = b"\x89VCSB";
/// The latest format. A program that needs nothing of it is written in format 1, which every release reads.
const VERSION: u8 = 2;

/// A header starts with its format's number, but for one of format 1, which starts with a count of 0 or 1.
fn version_of(header: &[u8]) -> u8 {
    header.first().map_or(1, |first| (*first).max(1))
}

/// CRC-32, as in zip and PNG.
fn checksum(bytes: &[u8]) -> [u8; 4] {
    let shift = |sum: u32, _| sum >> 1 ^ if sum & 1 == 1 { 0xEDB8_8320 } else { 0 };
    let add = |sum: u32, byte: &u8| (0..8).fold(sum ^ u32::from(*byte), shift);
    (!bytes.iter().fold(u32::MAX, add)).to_le_bytes()
}

/// The contents of a bytecode file.
pub fn store(program: &Program) -> Result<Vec<u8>, Diagnostics> {
    Ok(portable(program)?.file())
}

impl Portable {
    /// The header and the bytes, between the file's own header and its checksum.
    pub fn file(&self) -> Vec<u8> {
        let [header_size, size] = [&self.header, &self.bytes].map(|part| (part.len() as u32).to_le_bytes());
        let mut file = [MAGIC, &[version_of(&self.header)], &header_size, &size, &self.header, &self.bytes].concat();
        file.extend(checksum(&file));
        file
    }
}

/// Whether a file is meant as bytecode, damaged or not.
pub fn is_stored(file: &[u8]) -> bool {
    file.starts_with(MAGIC) || !file.is_empty() && MAGIC.starts_with(file)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_checksum_is_crc_32() {
        assert_eq!(super::checksum(b"123456789"), 0xCBF4_3926_u32.to_le_bytes());
    }
}
