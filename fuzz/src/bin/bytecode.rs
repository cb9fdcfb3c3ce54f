//! Stored bytecode. Its size and checksum are put right, or no change would get past them.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    // A file has 6 bytes of magic and version, the sizes of its two parts, those parts, and a checksum.
    let Some(parts) = file.len().checked_sub(18) else { return vcsnd_fuzz::check_file(file) };
    let mut file = file[..file.len() - 4].to_vec();
    let header = u32::from_le_bytes([file[6], file[7], file[8], file[9]]);
    file[10..14].copy_from_slice(&(parts as u32).wrapping_sub(header).to_le_bytes());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    vcsnd_fuzz::check_file(&file);
});
