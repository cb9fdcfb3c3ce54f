//! Traces in CSV: a row for each frame, as `vcsnd trace` prints them or a spreadsheet saves them.

mod header;
mod rate;
mod rows;

pub(crate) use header::{HEADER, Header};

use crate::input::Input;
use crate::remark::{Place, Remark};
use crate::transcribe::{self, Recording, Repeat};
use crate::write::Names;
use vcsnd_core::{Frame, Tv};

/// The start of a second turn shows where a loop is, if it is this long.
const SHORTEST_PART_OF_TURN: usize = 240;

pub(crate) fn import(input: &Input<'_>, header: &Header, warnings: &mut Vec<Remark>) -> Result<String, Remark> {
    let options = input.options;
    let frames = rows::read(input.text, header, warnings)?;
    let repeat = if options.loops { repeat(&frames, warnings) } else { None };
    let mut recording = Recording::new(frames, repeat);

    let rate = options.tick_rate.or(rate::stated(&input.text[..header.offset])?);
    let is_pal = rate.is_some_and(|rate| rate::is_frame_rate(rate, Tv::Pal));
    let tv = options.tv.unwrap_or(if is_pal { Tv::Pal } else { Tv::Ntsc });
    if let Some(rate) = rate.filter(|rate| !rate::is_frame_rate(*rate, tv)) {
        recording = rate::resampled(&recording, rate, tv, warnings)?;
    }

    let name = Names::default().claim(input.stem, "sound");
    if let Some(script) = transcribe::effect(&name, &recording) {
        return Ok(input.heading(rate.map(|_| tv)) + &script);
    }
    let song = if options.loops { transcribe::music(&name, &recording) } else { transcribe::song(&name, &recording) };
    Ok(input.heading(Some(tv)) + &song?)
}

fn repeat(frames: &[Frame], warnings: &mut Vec<Remark>) -> Option<Repeat> {
    let repeat = Repeat::find(frames).filter(|repeat| repeat.matched >= repeat.period.min(SHORTEST_PART_OF_TURN));
    if repeat.is_none_or(|repeat| repeat.matched < repeat.period)
        && let Some(loose) = Repeat::find_loosely(frames, warnings)
    {
        return Some(loose);
    }
    let message = match &repeat {
        None => "the trace does not repeat, so the song ends".to_owned(),
        Some(Repeat { period, matched, .. }) if matched < period => {
            format!("the loop is taken to be {period} frames long, but only its first {matched} come again")
        }
        Some(_) => return repeat,
    };
    warnings.push(Place::File.remark(message).help("trace two whole turns of the loop"));
    repeat
}
