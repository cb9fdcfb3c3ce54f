//! An effect as a stream of chunks, each of which writes only the registers that change.
//!
//! | Writes | With no timer | With a timer | Frames with a timer |
//! |---|---|---|---|
//! | `AUDV` | `0001VVVV` | `0nnnVVVV` | `nnn`, from 1 to 7 |
//! | `AUDF` | `010FFFFF` | `1n0FFFFF` | `n` + 1 |
//! | All three | `100FFFFF`, `CCCCVVVV` | `1n1FFFFF`, `CCCCVVVV` | `n` + 1 |
//!
//! A byte of 0 ends the effect. With no timer every chunk lasts one frame, and the longest kind is the first to be told.

use super::super::recording::{Recording, runs};
use vcsnd_core::Registers;

pub(super) const END: u8 = 0;

pub(super) struct Format {
    /// Beside a pitch that changes alone.
    pub pitch: u8,
    /// Beside a pitch that a second byte follows.
    pub all: u8,
    longest_pitch: usize,
    longest_volume: usize,
    /// For the listing.
    pub description: &'static str,
}

pub(super) const UNTIMED: Format = Format {
    pitch: 0x40,
    all: 0x80,
    longest_pitch: 1,
    longest_volume: 1,
    description: "A frame is $10 + AUDV, or $40 + AUDF, or $80 + AUDF and then AUDC and AUDV in one byte. 0 ends an effect.",
};

pub(super) const TIMED: Format = Format {
    pitch: 0x80,
    all: 0xA0,
    longest_pitch: 2,
    longest_volume: 7,
    description: "A change is 16 * frames + AUDV, or $80 + AUDF, or $A0 + AUDF and then AUDC and AUDV in one byte. \
                  $40 more in a pitch makes it last two frames. 0 ends an effect.",
};

pub(super) const LASTS_TWO_FRAMES: u8 = 0x40;

pub(super) struct Chunk {
    pub bytes: Vec<u8>,
    pub frames: usize,
}

/// All but the [`END`].
pub(super) fn encode(recording: &Recording, format: &Format) -> Vec<Chunk> {
    let mut chunks = Vec::new();
    // What the TIA holds, once the effect has written all of it.
    let mut written: Option<Registers> = None;
    for (registers, mut frames_left) in runs(recording) {
        let Registers { audc, audf, audv } = registers;
        let with_volume = written.map(|written| Registers { audv, ..written });
        if audv == 0 || with_volume == Some(registers) {
            written = with_volume;
        } else {
            let frames = frames_left.min(format.longest_pitch);
            let pitch = if frames == 2 { LASTS_TWO_FRAMES | audf } else { audf };
            let bytes = match written {
                Some(written) if (written.audc, written.audv) == (audc, audv) => vec![format.pitch | pitch],
                _ => vec![format.all | pitch, audc << 4 | audv],
            };
            chunks.push(Chunk { bytes, frames });
            frames_left -= frames;
            written = Some(registers);
        }
        while frames_left > 0 {
            let frames = frames_left.min(format.longest_volume);
            chunks.push(Chunk { bytes: vec![(frames as u8) << 4 | audv], frames });
            frames_left -= frames;
        }
    }
    chunks
}
