//! Traces whose rows are not the TV's frames.

use crate::options::TickRate;
use crate::remark::{Place, Remark};
use crate::transcribe::{MAX_FRAMES, Recording};
use vcsnd_core::{Frame, Tv};

/// The rate that a line above the header states, as in `rate,50` or `# Tick rate: 120 Hz`.
pub(super) fn stated(above: &str) -> Result<Option<TickRate>, Remark> {
    let mut offset = 0;
    for line in above.split_inclusive('\n') {
        let is_filler = |letter: char| letter.is_whitespace() || "#\"',;|:=_".contains(letter);
        let lower = line.to_ascii_lowercase();
        let words = lower.trim_matches(is_filler);
        let words = words.strip_prefix("tick").unwrap_or(words).trim_start_matches(is_filler);
        if let Some(value) = words.strip_prefix("rate").map(|value| value.trim_start_matches(is_filler))
            && value.starts_with(|first: char| first.is_ascii_digit())
        {
            let value = value.trim_end_matches("hz").trim_end_matches(is_filler).replace(',', ".");
            return value.parse().map(Some).map_err(|message: String| Place::at(above, offset).remark(message));
        }
        offset += line.len();
    }
    Ok(None)
}

/// Whether a tick is meant to be a frame, as 60 Hz is on NTSC, whose frames come at 59.92.
pub(super) fn is_frame_rate(rate: TickRate, tv: Tv) -> bool {
    (rate.hertz() / tv.frame_rate() - 1.0).abs() < 0.005
}

/// Gives each frame the tick in which it starts. The loop is resampled by itself, so that it stays a loop.
pub(super) fn resampled(
    ticks: &Recording,
    rate: TickRate,
    tv: Tv,
    warnings: &mut Vec<Remark>,
) -> Result<Recording, Remark> {
    // Whole rates keep whole ratios: at 30 Hz, each tick is two NTSC frames.
    let frames_per_tick = tv.frame_rate().round() / rate.hertz();
    if ticks.frames.len() as f64 * frames_per_tick > MAX_FRAMES as f64 {
        let message = format!("at {} Hz, the trace is longer than the limit of {MAX_FRAMES} frames", rate.hertz());
        return Err(Place::File.remark(message).help("cut it into several files"));
    }
    let resample = |part: &[Frame]| -> Vec<Frame> {
        let count = ((part.len() as f64 * frames_per_tick).round() as usize).max(part.len().min(1));
        (0..count).map(|frame| part[((frame as f64 / frames_per_tick + 1e-6) as usize).min(part.len() - 1)]).collect()
    };
    let (once, looped) = ticks.frames.split_at(ticks.loop_start.unwrap_or(ticks.frames.len()));
    let (once, looped) = (resample(once), resample(looped));
    let recording = Recording { loop_start: ticks.loop_start.map(|_| once.len()), frames: [once, looped].concat() };

    let runs = |frames: &[Frame]| frames.chunk_by(Frame::eq).count();
    if let lost @ 1.. = runs(&ticks.frames).saturating_sub(runs(&recording.frames)) {
        warnings
            .push(Place::File.remark(format!("{lost} changes are lost, since they last less than a frame on {tv}")));
    }
    Ok(recording)
}
