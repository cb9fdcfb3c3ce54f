//! The default output device, through cpal.

use crate::INTERVAL;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use std::error::Error;
use std::iter;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use vcsnd_audio::SampleRate;

/// Starts the default device, and keeps half a second of samples queued for it.
pub fn play<S: Iterator<Item = i16>>(
    record: impl Fn(SampleRate) -> S,
    should_stop: &mut dyn FnMut() -> bool,
) -> Result<(), Box<dyn Error>> {
    let device = cpal::default_host().default_output_device().ok_or("there is none")?;
    let supported = device.default_output_config()?;
    let (format, config) = (supported.sample_format(), StreamConfig::from(supported));
    let rate = SampleRate::new(config.sample_rate).ok_or("its sample rate is unusual")?;
    let half_second = rate.hertz() as usize / 2;

    // The silence fills the queue and pushes the sound through the device's own buffer before the stream closes.
    let silence = iter::repeat_n(0, half_second + half_second / 2);
    let mut samples = record(rate).chain(silence).peekable();
    let (queue, queued) = mpsc::sync_channel(half_second);
    let mut top_up = || {
        while let Some(sample) = samples.peek() {
            if queue.try_send(*sample).is_err() {
                return true;
            }
            samples.next();
        }
        false
    };
    top_up();

    let (report, faults) = mpsc::channel();
    let open = match format {
        SampleFormat::F32 => open::<f32>,
        SampleFormat::F64 => open::<f64>,
        SampleFormat::I32 => open::<i32>,
        SampleFormat::U16 => open::<u16>,
        _ => open::<i16>,
    };
    let stream = open(&device, config, queued, report)?;
    stream.play()?;
    while top_up() && !should_stop() {
        if let Ok(fault) = faults.try_recv() {
            return Err(fault.into());
        }
        thread::sleep(INTERVAL);
    }
    Ok(())
}

fn open<T: SizedSample + FromSample<i16>>(
    device: &Device,
    config: StreamConfig,
    queued: Receiver<i16>,
    report: Sender<cpal::Error>,
) -> Result<Stream, cpal::Error> {
    let channels = usize::from(config.channels);
    let fill = move |output: &mut [T], _: &_| {
        for frame in output.chunks_mut(channels) {
            frame.fill(T::from_sample(queued.try_recv().unwrap_or(0)));
        }
    };
    let complain = move |fault: cpal::Error| {
        let is_passing = matches!(fault.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied);
        if !is_passing {
            // Nobody listens once the sound is over.
            let _ = report.send(fault);
        }
    };
    device.build_output_stream(config, fill, complain, None)
}
