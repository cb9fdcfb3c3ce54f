//! Bytes that make Stella take a cartridge for something else. It searches the whole file, data included.

use vcsnd_core::{Diagnostic, Lint, Scheme};

#[derive(Clone, Copy)]
enum Guess {
    Scheme(&'static str),
    Paddles,
}

/// Any one of `patterns`, found `times` times, leads to the guess.
struct Sign {
    guess: Guess,
    /// The sizes of image in which Stella looks for it, in kilobytes.
    sizes: &'static [usize],
    times: usize,
    patterns: &'static [&'static [u8]],
}

const fn scheme(name: &'static str, sizes: &'static [usize], times: usize, patterns: &'static [&'static [u8]]) -> Sign {
    Sign { guess: Guess::Scheme(name), sizes, times, patterns }
}

const ANY_SIZE: &[usize] = &[2, 4, 8, 16, 32];

/// From Stella 6.7, with what its later versions add.
#[rustfmt::skip]
const SIGNS: &[Sign] = &[
    scheme("CV", &[2, 4], 1, &[b"\x9D\xFF\xF3", b"\x99\x00\xF4"]),
    scheme("GL", &[4], 1, &[b"\xAD\xB8\x0C"]),
    scheme("FC", &[4, 8, 16, 32], 1, &[b"\x8D\xF8\x1F\x4A\x4A\x8D", b"\x8D\xF8\xFF\x8D\xFC\xFF", b"\x8C\xF9\xFF\xAD\xFC\xFF"]),
    scheme("E0", &[8], 1, &[
        b"\x8D\xE0\x1F", b"\x8D\xE0\x5F", b"\x8D\xE9\xFF", b"\x0C\xE0\x1F",
        b"\xAD\xE0\x1F", b"\xAD\xE9\xFF", b"\xAD\xED\xFF", b"\xAD\xF3\xBF",
    ]),
    scheme("3EX", &[8, 16, 32], 2, &[b"3EX"]),
    scheme("3F", &[8, 32], 2, &[b"\x85\x3F"]),
    // Stella also wants $85, $3E somewhere, so this errs on the safe side.
    scheme("3E", &[16], 2, &[b"\x85\x3F"]),
    scheme("UA", &[8], 1, &[
        b"\x8D\x40\x02", b"\xAD\x40\x02", b"\xBD\x1F\x02", b"\x2C\xC0\x02", b"\x8D\xC0\x02", b"\xAD\xC0\x02", b"\x2C\xB0\x0F",
    ]),
    scheme("0FA0", &[8], 1, &[b"\x2C\xC0\x0F", b"\x8D\xC0\x0F", b"\xAD\xC0\x0F", b"\x2C\xC0\xEF"]),
    scheme("FE", &[8], 1, &[
        b"\x20\x00\xD0\xC6\xC5", b"\x20\xC3\xF8\xA5\x82", b"\xD0\xFB\x20\x73\xFE", b"\x20\x00\xF0\x84\xD6", b"\xD0\xFB\x20\x68\xFE",
    ]),
    scheme("0840", &[8], 2, &[
        b"\xAD\x00\x08", b"\xAD\x40\x08", b"\x2C\x00\x08", b"\x0C\x00\x08\x4C", b"\x0C\xFF\x0F\x4C",
    ]),
    scheme("E7", &[8], 1, &[b"\xAD\xE4\xFF", b"\xAD\xE5\xFF", b"\xAD\xE6\xFF"]),
    scheme("E7", &[16], 1, &[
        b"\xAD\xE2\xFF", b"\xAD\xE5\xFF", b"\xAD\xE5\x1F", b"\xAD\xE7\x1F", b"\x0C\xE7\x1F", b"\x8D\xE7\xFF", b"\x8D\xE7\x1F",
    ]),
    scheme("JANE", &[16], 1, &[b"\xAD\xF1\xFF\x60"]),
    scheme("CTY", &[32], 1, &[b"LENIN"]),
    scheme("CDF", &[32], 3, &[b"CDF"]),
    scheme("DPC+", &[32], 2, &[b"DPC+"]),
    scheme("BUS", &[32], 2, &[b"BUS"]),
    scheme("WD", &[8], 1, &[b"\xA5\x39\x4C"]),
    scheme("03E0", &[8], 1, &[b"\x0D\xE0\x03\x0D", b"\xAD\xE0\x03\xAD"]),
    scheme("3E+", ANY_SIZE, 1, &[b"TJ3E"]),
    scheme("MDM", ANY_SIZE, 1, &[b"MDMC"]),
    Sign { guess: Guess::Paddles, sizes: ANY_SIZE, times: 1, patterns: &[
        b"\xA5\x08\x10", b"\xA5\x08\x30", b"\xA5\x08\x4C", b"\xB5\x08\x10", b"\xB5\x08\x30", b"\x68\x48\x10",
        b"\x24\x38\x10", b"\x24\x38\x30", b"\xA5\x38\x10", b"\xA5\x38\x30", b"\xB5\x38\x10", b"\xB5\x38\x30", b"\xA4\x38\x30",
        b"\x24\x0A\x10", b"\x24\x0A\x30", b"\xA5\x0A\x10", b"\xA5\x0A\x30", b"\xB5\x0A\x30", b"\xA5\x3B\x30",
        b"\x24\x3A\x10", b"\x24\x3A\x30", b"\xA5\x3A\x10", b"\xA5\x3A\x30", b"\xB5\x3A\x10", b"\xB5\x3A\x30", b"\xA4\x3A\x30",
        b"\xB9\x08\x00\x10", b"\xB9\x08\x00\x30", b"\xB9\x38\x00\x30", b"\x24\x08\x30\x02",
        b"\xB5\x38\x29\x80\xD0", b"\x24\x38\x85\x08\x10", b"\xB5\x38\x49\xFF\x0A", b"\xB1\xF2\x30\x02\xE6",
    ] },
];

/// Each pattern that counts in a cartridge of this scheme, with the offsets at which `bytes` holds it.
fn matches(bytes: &[u8], scheme: Scheme) -> impl Iterator<Item = (&'static Sign, &'static [u8], Vec<usize>)> {
    let mut offsets_of_byte = vec![Vec::new(); 256];
    for (offset, byte) in bytes.iter().enumerate() {
        offsets_of_byte[usize::from(*byte)].push(offset);
    }
    let signs = SIGNS.iter().filter(move |sign| sign.sizes.contains(&(scheme.image_size() / 1024)));
    let patterns = signs.flat_map(|sign| sign.patterns.iter().map(move |pattern| (sign, *pattern)));
    patterns.map(move |(sign, pattern)| {
        let starts = offsets_of_byte[usize::from(pattern[0])].iter().copied();
        let mut offsets: Vec<usize> = starts.filter(|offset| bytes[*offset..].starts_with(pattern)).collect();
        // After a hit, Stella skips the pattern and one more byte.
        offsets.dedup_by(|next, hit| *next <= *hit + pattern.len());
        (sign, pattern, offsets)
    })
}

/// How many places in part of a cartridge could add to a wrong guess.
pub(super) fn suspects(bytes: &[u8], scheme: Scheme) -> usize {
    matches(bytes, scheme).map(|(.., offsets)| offsets.len()).sum()
}

pub(super) fn warnings(rom: &[u8], scheme: Scheme) -> impl Iterator<Item = Diagnostic> {
    let convincing = matches(rom, scheme).filter(|(sign, _, offsets)| offsets.len() >= sign.times);
    convincing.map(move |(sign, pattern, offsets)| {
        let (taken_for, remedy) = match sign.guess {
            Guess::Scheme(name) => (
                format!("the {name} bank-switching scheme"),
                format!("end the file's name in `.{}`, which Stella trusts over the bytes", scheme.name),
            ),
            Guess::Paddles => ("a paddle game".to_owned(), "start Stella with `-bc JOYSTICK`".to_owned()),
        };
        let bytes: Vec<String> = pattern.iter().map(|byte| format!("${byte:02X}")).collect();
        let places: Vec<String> = offsets[..sign.times].iter().map(|offset| format!("${offset:04X}")).collect();
        Diagnostic::warning(Lint::Misdetected, None, format!("Stella may take this cartridge for {taken_for}"))
            .note(format!("it holds the bytes {} at offset {}", bytes.join(", "), places.join(" and ")))
            .help(format!("change one of those bytes, or {remedy}"))
    })
}
