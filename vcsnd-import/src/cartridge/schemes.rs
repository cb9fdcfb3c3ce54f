//! Tells how an image switches banks, and knows the schemes that vcsnd does not run.

use crate::remark::{Place, Remark};
use std::collections::BTreeMap;
use vcsnd_core::Scheme;

/// Schemes by a size that none of ours has.
const BY_SIZE: [(usize, &str); 8] = [
    (8448, "Supercharger"),
    (10_240, "DPC"),
    (10_495, "DPC"),
    (12_288, "FA"),
    (24_576, "FA2"),
    (28_672, "FA2"),
    (29_696, "FA2 or DPC+"),
    (65_536, "EF or another of 64K"),
];

/// Schemes with a processor of their own, by a text that their image holds so many times.
const BY_TEXT: [(&str, usize, &str); 4] =
    [("DPC+", 2, "DPC+"), ("CDF", 3, "CDF"), ("BUS", 2, "BUS"), ("TJ3E", 1, "3E+")];

type Bytes = &'static [u8];

/// Instructions that select a bank in another scheme, and the sizes in K at which they mean that.
const BY_INSTRUCTION: [(&[Bytes], &[usize], &str); 6] = [
    (&[b"\x85\x3F"], &[8, 16, 32], "3F or 3E"),
    (
        &[
            b"\x8D\xE0\x1F",
            b"\x8D\xE0\x5F",
            b"\x8D\xE9\xFF",
            b"\x0C\xE0\x1F",
            b"\xAD\xE0\x1F",
            b"\xAD\xE9\xFF",
            b"\xAD\xED\xFF",
            b"\xAD\xF3\xBF",
        ],
        &[8],
        "E0",
    ),
    (
        &[
            b"\xAD\xE2\xFF",
            b"\xAD\xE5\xFF",
            b"\xAD\xE5\x1F",
            b"\xAD\xE7\x1F",
            b"\x0C\xE7\x1F",
            b"\x8D\xE7\xFF",
            b"\x8D\xE7\x1F",
        ],
        &[8, 16],
        "E7",
    ),
    (
        &[b"\x8D\x40\x02", b"\xAD\x40\x02", b"\xBD\x1F\x02", b"\x2C\xC0\x02", b"\x8D\xC0\x02", b"\xAD\xC0\x02"],
        &[8],
        "UA",
    ),
    (&[b"\x20\x00\xD0\xC6\xC5", b"\x20\xC3\xF8\xA5\x82", b"\xD0\xFB\x20\x73\xFE", b"\x20\x00\xF0\x84\xD6"], &[8], "FE"),
    (&[b"\xAD\x00\x08", b"\xAD\x40\x08", b"\x2C\x00\x08", b"\x0C\x00\x08", b"\x0C\xFF\x0F"], &[8], "0840"),
];

pub(super) const WHAT_RUNS: &str = "vcsnd runs 2K, 4K, F8, F6 and F4 cartridges, with or without a Superchip; \
                                    for any other, log the audio registers in an emulator as CSV, and import that";

pub(crate) fn has_size_of_image(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.len().is_multiple_of(1024) || BY_SIZE.iter().any(|(size, _)| *size == bytes.len())
}

pub(super) fn refusal(scheme: &str) -> Remark {
    Place::File.remark(format!("the cartridge's scheme is {scheme}, which vcsnd does not run")).help(WHAT_RUNS)
}

fn offsets<'i>(image: &'i [u8], pattern: &'i [u8]) -> impl Iterator<Item = usize> + 'i {
    image.windows(pattern.len()).enumerate().filter(move |(_, bytes)| *bytes == pattern).map(|(offset, _)| offset)
}

pub(super) fn of(image: &[u8]) -> Result<Scheme, Remark> {
    let by_size = BY_SIZE.iter().find(|(size, _)| *size == image.len()).map(|(_, name)| name);
    let holds = |text: &str, times: usize| image.len() >= 32 << 10 && offsets(image, text.as_bytes()).count() >= times;
    let by_text = || BY_TEXT.iter().find(|(text, times, _)| holds(text, *times)).map(|(.., name)| name);
    match (Scheme::of_image(image.len()), by_size) {
        (_, Some(name)) => Err(refusal(name)),
        (Some(scheme), _) => by_text().map_or(Ok(scheme), |name| Err(refusal(name))),
        (None, _) => {
            let message = format!(
                "if this is a cartridge image, its size of {}K is of a scheme that vcsnd does not run",
                image.len() >> 10
            );
            Err(Place::File.remark(message).help(WHAT_RUNS))
        }
    }
}

/// The offsets of what would be another scheme's instructions. Data can hold the same bytes, so one counts only if it runs.
pub(super) fn foreign_instructions(image: &[u8]) -> BTreeMap<usize, &'static str> {
    let schemes = BY_INSTRUCTION.iter().filter(|(_, sizes, _)| sizes.contains(&(image.len() >> 10)));
    let patterns = schemes.flat_map(|(patterns, _, name)| patterns.iter().map(move |pattern| (*pattern, *name)));
    // A store to the TIA's unused `$3F` also serves as a delay, so one alone says nothing.
    let patterns = patterns.filter(|(pattern, _)| pattern.len() > 2 || offsets(image, pattern).count() > 1);
    patterns.flat_map(|(pattern, name)| offsets(image, pattern).map(move |offset| (offset, name))).collect()
}

/// A Superchip's RAM hides the first 256 bytes of each bank, so those are padding.
pub(super) fn has_superchip(image: &[u8]) -> bool {
    image.len() >= 4096 && image.chunks(4096).all(|bank| bank[..128] == bank[128..256])
}
