//! Frames in, samples out.

use crate::SampleRate;
use crate::circuit::{Circuit, TICKS_PER_LINE};
use crate::resampler::Resampler;
use std::io::{self, Write};
use std::iter;
use vcsnd_core::{Frame, Tv};

/// The 16-bit mono samples of some frames, made as they are asked for. Its memory does not grow with its length.
#[derive(Clone, Debug)]
pub struct Recording<F> {
    frames: F,
    frames_left: usize,
    ticks_per_frame: u32,
    circuit: Circuit,
    resampler: Option<Resampler>,
    hertz: u32,
    samples_left: u64,
    /// The samples of one frame, of which `taken` have been given out.
    buffer: Vec<i16>,
    taken: usize,
}

impl<F: ExactSizeIterator<Item = Frame>> Recording<F> {
    /// What a console plays when its registers are set to each of `frames` in turn: band-limited, and with no DC offset.
    pub fn new(frames: F, tv: Tv, rate: SampleRate) -> Recording<F> {
        let raw = Recording::raw(frames, tv);
        let resampler = Resampler::new(tv, rate);
        Recording {
            samples_left: resampler.samples_in(raw.samples_left),
            resampler: Some(resampler),
            hertz: rate.hertz(),
            ..raw
        }
    }

    /// The circuit's own levels, from 0 to 32767, two to a scanline and with no filter.
    pub fn raw(frames: F, tv: Tv) -> Recording<F> {
        let ticks_per_frame = tv.lines() * TICKS_PER_LINE;
        Recording {
            frames_left: frames.len(),
            samples_left: (frames.len() as u64).saturating_mul(ticks_per_frame.into()),
            frames,
            ticks_per_frame,
            circuit: Circuit::new(),
            resampler: None,
            hertz: tv.sample_rate().round() as u32,
            buffer: Vec::new(),
            taken: 0,
        }
    }

    /// Writes a WAV file in one pass, so `output` may be a pipe.
    ///
    /// Fails with [`io::ErrorKind::FileTooLarge`], before it writes anything, if the file would pass the format's 4 GiB.
    pub fn write_wav(mut self, mut output: impl Write) -> io::Result<()> {
        output.write_all(&wav_header(self.samples_left, self.hertz)?)?;
        let mut bytes = Vec::new();
        loop {
            let samples = self.buffer[self.taken..].iter();
            bytes.extend(samples.map(|sample| sample.to_le_bytes()));
            output.write_all(bytes.as_flattened())?;
            bytes.clear();
            if self.play_frame().is_none() {
                return output.flush();
            }
        }
    }

    fn play_frame(&mut self) -> Option<()> {
        let frame = self.frames.next()?;
        self.frames_left -= 1;
        self.taken = 0;
        self.buffer.clear();
        let levels = iter::repeat_with(|| self.circuit.tick(frame));
        self.buffer.extend(levels.take(self.ticks_per_frame as usize));
        if let Some(resampler) = &mut self.resampler {
            resampler.convert(&mut self.buffer);
            if self.frames_left == 0 && frame.iter().all(|channel| channel.audv == 0) {
                fade_out(&mut self.buffer);
            }
        }
        Some(())
    }
}

impl<F: ExactSizeIterator<Item = Frame>> Iterator for Recording<F> {
    type Item = i16;

    fn next(&mut self) -> Option<i16> {
        if self.taken == self.buffer.len() {
            self.play_frame()?;
        }
        self.taken += 1;
        self.samples_left -= 1;
        Some(self.buffer[self.taken - 1])
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = usize::try_from(self.samples_left).ok();
        (left.unwrap_or(usize::MAX), left)
    }
}

/// The DC filter takes several frames to settle after a sound. Cutting that short would click.
fn fade_out(samples: &mut [i16]) {
    let length = samples.len() as i32;
    for (left, sample) in (0..).zip(samples.iter_mut().rev()) {
        *sample = (i32::from(*sample) * left / length) as i16;
    }
}

fn wav_header(samples: u64, hertz: u32) -> io::Result<Vec<u8>> {
    const REST_OF_HEADER: u32 = 36;
    let too_long = |_| io::Error::new(io::ErrorKind::FileTooLarge, "a WAV file holds at most 4 GiB");
    let size = samples.saturating_mul(2).saturating_add(REST_OF_HEADER.into());
    let size = u32::try_from(size).map_err(too_long)?;
    let (pcm, channels, bytes_per_sample) = (1_u16, 1_u16, 2_u16);
    let fields: [&[u8]; _] = [
        b"RIFF",
        &size.to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &pcm.to_le_bytes(),
        &channels.to_le_bytes(),
        &hertz.to_le_bytes(),
        &(hertz * u32::from(bytes_per_sample)).to_le_bytes(),
        &bytes_per_sample.to_le_bytes(),
        &(8 * bytes_per_sample).to_le_bytes(),
        b"data",
        &(size - REST_OF_HEADER).to_le_bytes(),
    ];
    Ok(fields.concat())
}
