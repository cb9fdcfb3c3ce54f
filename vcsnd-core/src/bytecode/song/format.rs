//! The numbers that the encoder, the decoder and the 6502 player agree on. None of them may ever change.

/// An address has four bits of page and eight of index, which reach across one bank.
pub const MAX_BYTES: usize = 16 * PAGE;
pub const PAGE: usize = 256;

/// Where the header holds the first rate, low byte first.
pub const RATE_AT: u8 = 0;
/// Where the header holds each track's start: a zero, then a link to its first entry.
/// A player takes the zero for the last byte of an entry whose phrase it has just finished.
pub const TRACK_AT: [u8; 2] = [2, 5];
pub const HEADER_BYTES: usize = 8;

/// An entry of a track: the page of a phrase, the index of its first code, and the index after its last.
pub const ENTRY_BYTES: usize = 3;
/// A link stands in place of an entry: the page of an entry with [`LINK`] set, and its index.
pub const LINK_BYTES: usize = 2;
pub const LINK: u8 = 0x80;

/// An event: its ticks, its [`kind`] with `AUDF`, its envelope's page times 16 with `AUDC`, and its envelope's index.
pub const EVENT_BYTES: usize = 4;
/// The bits of a code that give an event's page. The others are its index.
pub const CODE_PAGE: u8 = 0b11;
/// How many events codes can name. The two codes that would point into the header have other meanings.
pub const MAX_NAMED_EVENTS: usize = 254;
/// A code: a rate follows, low byte first, and then the code of an event.
pub const TEMPO: u8 = 0;
/// A code: the event itself follows.
pub const INLINE: u8 = 4;

/// The top three bits of an event's second byte.
pub mod kind {
    pub const MASK: u8 = 0xE0;
    /// Starts an envelope of offsets.
    pub const NOTE: u8 = 0x00;
    /// Plays as a note whose envelope is silent. One of no ticks ends the song.
    pub const REST: u8 = 0x20;
    pub const SLUR: u8 = 0x40;
    /// Starts an envelope of fixed tones.
    pub const DRUM: u8 = 0x80;
    pub const HOLD: u8 = 0xC0;
}

/// Follows an envelope's last cell, and is followed by the index of the cell that comes next.
pub const REPEAT: u8 = 0;
/// Added to a cell's offset, which then lies in the high half of the byte, over the volume.
pub const OFFSET_BIAS: i8 = 8;
/// Set beside `AUDF` in a fixed cell's first byte, so that it is never [`REPEAT`]. The second is `AUDC` over the volume.
pub const FIXED: u8 = 0x80;

/// The code of the event at `address`, which is a multiple of four in the first four pages.
pub(super) fn code_of(address: usize) -> u8 {
    address as u8 | (address / PAGE) as u8
}

pub fn address_of(code: u8) -> usize {
    address(code & CODE_PAGE, code & !CODE_PAGE)
}

pub fn address(page: u8, index: u8) -> usize {
    usize::from(page) * PAGE + usize::from(index)
}

pub(super) fn page_and_index(address: usize) -> [u8; 2] {
    [(address / PAGE) as u8, address as u8]
}
