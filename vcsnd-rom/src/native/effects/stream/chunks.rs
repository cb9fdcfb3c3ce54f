//! An effect as a stream of chunks, each of which writes only the registers that change.
//!
//! | Bits | Writes | Lasts |
//! |---|---|---|
//! | `0nnnVVVV` | `AUDV` | `nnn` frames, from 1 to 7 |
//! | `1n0FFFFF` | `AUDF` | `n` + 1 frames |
//! | `1n1FFFFF`, `CCCCVVVV` | all three | `n` + 1 frames |
//! | `00000000` | 0 to `AUDV` | It ends the effect. |
//!
//! For a player with no timer, every chunk lasts one frame.

use super::super::recording::{Recording, runs};
use vcsnd_core::Registers;

pub(super) const END: u8 = 0;
pub(super) const IS_PITCH: u8 = 0x80;
pub(super) const LASTS_TWO_FRAMES: u8 = 0x40;
pub(super) const HAS_SECOND_BYTE: u8 = 0x20;

pub(super) struct Chunk {
    pub bytes: Vec<u8>,
    pub frames: usize,
}

/// All but the [`END`].
pub(super) fn encode(recording: &Recording, has_timer: bool) -> Vec<Chunk> {
    let (longest_pitch, longest_volume) = if has_timer { (2, 7) } else { (1, 1) };
    let mut chunks = Vec::new();
    // What the TIA holds, once the effect has written all of it.
    let mut written: Option<Registers> = None;
    for (registers, mut frames_left) in runs(recording) {
        let Registers { audc, audf, audv } = registers;
        let with_volume = written.map(|written| Registers { audv, ..written });
        if audv == 0 || with_volume == Some(registers) {
            written = with_volume;
        } else {
            let frames = frames_left.min(longest_pitch);
            let pitch = IS_PITCH | if frames == 2 { LASTS_TWO_FRAMES } else { 0 } | audf;
            let bytes = match written {
                Some(written) if (written.audc, written.audv) == (audc, audv) => vec![pitch],
                _ => vec![pitch | HAS_SECOND_BYTE, audc << 4 | audv],
            };
            chunks.push(Chunk { bytes, frames });
            frames_left -= frames;
            written = Some(registers);
        }
        while frames_left > 0 {
            let frames = frames_left.min(longest_volume);
            chunks.push(Chunk { bytes: vec![(frames as u8) << 4 | audv], frames });
            frames_left -= frames;
        }
    }
    chunks
}
