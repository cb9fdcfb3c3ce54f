//! From the circuit's staircase to samples at another rate.
//!
//! The TIA holds each level until its next tick, so its signal is a sum of steps. Each step is drawn as a
//! band-limited one at its exact time. The buffer holds differences between samples, and summing them with a slight
//! leak removes the DC offset too.

use crate::SampleRate;
use crate::circuit::CLOCKS_PER_TICK;
use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;
use vcsnd_core::Tv;

/// Samples that one step touches. The output lags by half as many.
const TAPS: usize = 64;
/// Positions between two samples for which a step is tabulated. Others are interpolated.
const PHASES: usize = 256;
/// The middle of the filter's slope, as a share of the sample rate. With this window it runs from 0.4 to 0.5.
const CUTOFF: f64 = 0.45;
const KAISER_BETA: f64 = 10.0;
const HIGH_PASS_HERTZ: f64 = 10.0;
/// Leaves room for the filter's overshoot.
const GAIN: f32 = 0.625;

/// For each phase, what a step of 1 adds to the difference at each tap.
static STEPS: LazyLock<Vec<[f32; TAPS]>> = LazyLock::new(|| {
    let width = (TAPS - 1) * PHASES;
    let mut rise = vec![0.0];
    for point in 0..width {
        rise.push(rise[point] + impulse((point as f64 + 0.5) / width as f64 * 2.0 - 1.0));
    }
    let height = |point: usize, delay: usize| rise[point.saturating_sub(delay).min(width)] / rise[width];
    let taps =
        |phase| std::array::from_fn(|tap| (height((tap + 1) * PHASES, phase) - height(tap * PHASES, phase)) as f32);
    (0..=PHASES).map(taps).collect()
});

/// A sinc under a Kaiser window, to no scale. `place` lies between -1 and 1, and is not 0.
fn impulse(place: f64) -> f64 {
    let angle = PI * CUTOFF * (TAPS - 1) as f64 * place;
    angle.sin() / angle * bessel_i0(KAISER_BETA * (1.0 - place * place).sqrt())
}

fn bessel_i0(x: f64) -> f64 {
    let terms = (1..24).scan(1.0, |root, k| {
        *root *= x / f64::from(2 * k);
        Some(*root * *root)
    });
    1.0 + terms.sum::<f64>()
}

#[derive(Clone, Debug)]
pub struct Resampler {
    /// A sample and a tick, in a unit that makes both whole, so that time never drifts.
    sample_length: u64,
    tick_length: u64,
    /// From the first of `differences` to the next tick.
    time: u64,
    level: i16,
    differences: Vec<f32>,
    sum: f64,
    /// The share of `sum` that outlasts a sample.
    kept: f64,
}

impl Resampler {
    pub fn new(tv: Tv, rate: SampleRate) -> Resampler {
        Resampler {
            sample_length: tv.color_clock().into(),
            tick_length: (CLOCKS_PER_TICK * rate.hertz()).into(),
            time: 0,
            level: 0,
            differences: Vec::new(),
            sum: 0.0,
            kept: (-TAU * HIGH_PASS_HERTZ / f64::from(rate.hertz())).exp(),
        }
    }

    /// How many samples the first `ticks` levels give.
    pub fn samples_in(&self, ticks: u64) -> u64 {
        (u128::from(ticks) * u128::from(self.tick_length) / u128::from(self.sample_length)) as u64
    }

    /// Replaces the levels of the next ticks by the samples that they complete.
    pub fn convert(&mut self, signal: &mut Vec<i16>) {
        let end = self.time + self.tick_length * signal.len() as u64;
        let complete = (end / self.sample_length) as usize;
        self.differences.resize(complete + TAPS, 0.0);
        for level in signal.drain(..) {
            if level != self.level {
                self.draw_step(f32::from(level - self.level) * GAIN);
                self.level = level;
            }
            self.time += self.tick_length;
        }
        self.time %= self.sample_length;

        let (mut sum, kept) = (self.sum, self.kept);
        signal.extend(self.differences[..complete].iter().map(|difference| {
            sum = sum * kept + f64::from(*difference);
            // On most x86 targets `round` is a call, which would take longer than all the rest.
            (sum + 0.5_f64.copysign(sum)) as i16
        }));
        self.differences.drain(..complete);
        // A long silence would end in subnormal numbers, which are slow.
        self.sum = if sum.abs() < 1e-6 { 0.0 } else { sum };
    }

    fn draw_step(&mut self, height: f32) {
        let place = self.time * PHASES as u64;
        let point = (place / self.sample_length) as usize;
        let late_share = height * (place % self.sample_length) as f32 / self.sample_length as f32;
        let early_share = height - late_share;
        let (early, late) = (&STEPS[point % PHASES], &STEPS[point % PHASES + 1]);
        let differences = &mut self.differences[point / PHASES..][..TAPS];
        for (difference, (early, late)) in differences.iter_mut().zip(early.iter().zip(late)) {
            *difference += early * early_share + late * late_share;
        }
    }
}
