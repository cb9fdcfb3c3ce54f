//! Traces in CSV: a row for each frame, as `vcsnd trace` prints them or a spreadsheet saves them.

mod header;
mod rows;

pub(crate) use header::{HEADER, Header};

use crate::input::Input;
use crate::remark::Remark;
use crate::transcribe::{self, Chunk};
use crate::write::Names;

/// A trace whose only sound is on channel 0, within this many frames, is taken for an effect.
const MAX_EFFECT_FRAMES: usize = 300;

pub(crate) fn import(input: &Input<'_>, header: &Header, warnings: &mut Vec<Remark>) -> Result<String, Remark> {
    let frames = rows::read(input.text, header, warnings)?;
    let mut numbered = frames.iter().enumerate();
    let is_effect =
        numbered.all(|(number, [zero, one])| one.audv == 0 && (zero.audv == 0 || number < MAX_EFFECT_FRAMES));
    let name = Names::default().claim(input.stem, "sound");
    let sound = if is_effect {
        let chunks: Vec<Chunk> =
            frames.iter().map(|[registers, _]| Chunk { registers: *registers, frames: 1 }).collect();
        transcribe::script(&name, 0, &chunks)
    } else {
        transcribe::song(&name, &frames)?
    };
    Ok(input.heading(!is_effect) + &sound)
}
