use crate::{note, rate};
use rustfft::FftPlanner;
use rustfft::num_complex::Complex;
use std::f64::consts::{PI, TAU};
use vcsnd_audio::Recording;
use vcsnd_core::{Registers, Tv};

const SIZE: usize = 1 << 16;
/// How far the window spreads one frequency to each side.
const LOBE_BINS: f64 = 8.0;

/// The amplitudes in a held note, once it has settled.
struct Spectrum {
    amplitudes: Vec<f64>,
    hertz_per_bin: f64,
}

impl Spectrum {
    fn of(audc: u8, audf: u8, tv: Tv, hertz: u32) -> Spectrum {
        // Nuttall's window, whose side lobes fall far below 16 bits.
        let window = |place: usize| {
            let angle = TAU * place as f64 / SIZE as f64;
            1.0 - (0.487396 * angle.cos() - 0.144232 * (2.0 * angle).cos() + 0.012604 * (3.0 * angle).cos()) / 0.355768
        };
        let samples = Recording::new(note(audc, audf, 15, 600), tv, rate(hertz)).skip(hertz as usize / 4);
        let windowed = (0..SIZE).zip(samples).map(|(place, sample)| f64::from(sample) * window(place));
        let mut bins: Vec<_> = windowed.map(Complex::from).collect();
        FftPlanner::new().plan_fft_forward(SIZE).process(&mut bins);
        Spectrum {
            amplitudes: bins[..SIZE / 2].iter().map(|bin| bin.norm() * 2.0 / SIZE as f64).collect(),
            hertz_per_bin: f64::from(hertz) / SIZE as f64,
        }
    }

    /// The strongest frequency, from a parabola through the highest bin and its neighbours.
    fn pitch(&self) -> f64 {
        let bins = 1..self.amplitudes.len() - 1;
        let top = bins.max_by(|one, other| self.amplitudes[*one].total_cmp(&self.amplitudes[*other])).unwrap();
        let [left, middle, right] = [top - 1, top, top + 1].map(|bin| self.amplitudes[bin].ln());
        (top as f64 + (left - right) / (2.0 * (left - 2.0 * middle + right))) * self.hertz_per_bin
    }

    fn decibels(&self, is_counted: impl Fn(f64) -> bool) -> f64 {
        let bins = self.amplitudes.iter().enumerate();
        let counted = bins.filter(|(bin, _)| is_counted(*bin as f64 * self.hertz_per_bin));
        10.0 * counted.map(|(_, amplitude)| amplitude * amplitude).sum::<f64>().log10()
    }

    fn is_near(&self, hertz: f64, other: f64) -> bool {
        (hertz - other).abs() < LOBE_BINS * self.hertz_per_bin
    }
}

#[test]
fn audc_4_with_audf_17_is_872_hertz_at_any_rate() {
    for hertz in [8_000, 44_100, 48_000, 192_000] {
        let pitch = Spectrum::of(4, 17, Tv::Ntsc, hertz).pitch();
        assert_eq!(format!("{pitch:.1}"), "872.2", "at {hertz} Hz");
    }
}

#[test]
fn pitch_follows_the_clock_of_each_console() {
    for (tv, ticks_per_second) in [(Tv::Ntsc, 31_399.5), (Tv::Pal, 31_113.1), (Tv::Pal60, 31_113.1)] {
        for (audc, audf, period) in [(4, 0, 2), (4, 31, 2), (12, 9, 6), (6, 20, 31)] {
            let expected = ticks_per_second / f64::from((u32::from(audf) + 1) * period);
            let cents = 1200.0 * (Spectrum::of(audc, audf, tv, 44_100).pitch() / expected).log2();
            assert!(cents.abs() < 0.5, "{tv}, AUDC {audc}, AUDF {audf}: {cents} cents");
        }
    }
}

/// A held note has only harmonics, so everything between them is aliasing or rounding.
#[test]
fn all_that_is_not_a_harmonic_is_80_decibels_below_a_full_note() {
    let full_note = Spectrum::of(4, 17, Tv::Ntsc, 48_000).decibels(|_| true);
    for hertz in [8_000, 22_050, 44_100, 48_000, 96_000, 192_000] {
        for (audc, audf, period) in [(4, 0, 2), (4, 1, 2), (4, 2, 2), (4, 17, 2), (12, 0, 6), (1, 0, 15), (7, 1, 31)] {
            let pitch = Tv::Ntsc.sample_rate() / f64::from((u32::from(audf) + 1) * period);
            let spectrum = Spectrum::of(audc, audf, Tv::Ntsc, hertz);
            let rest = spectrum.decibels(|at| !spectrum.is_near(at, (at / pitch).round().max(1.0) * pitch));
            let below = full_note - rest;
            assert!(below > 80.0, "AUDC {audc}, AUDF {audf} at {hertz} Hz: {below} dB");
        }
    }
}

#[test]
fn a_square_wave_keeps_its_harmonics_up_to_19_kilohertz() {
    let spectrum = Spectrum::of(4, 17, Tv::Ntsc, 48_000);
    let harmonic = |number: f64| spectrum.decibels(|at| spectrum.is_near(at, number * 872.21));
    for number in [3.0, 11.0, 21.0] {
        let error = harmonic(1.0) - harmonic(number) - 20.0 * f64::log10(number);
        assert!(error.abs() < 0.05, "harmonic {number}: {error} dB");
    }
    let strongest = spectrum.amplitudes.iter().copied().fold(0.0, f64::max);
    let expected = 21_844.0 * 0.625 * 2.0 / PI;
    assert!((0.9..1.001).contains(&(strongest / expected)), "{strongest}");
}

#[test]
fn a_constant_level_settles_to_exact_silence() {
    let samples: Vec<i16> = Recording::new(note(0, 0, 4, 120), Tv::Ntsc, rate(48_000)).collect();
    assert!(samples[..100].iter().any(|sample| *sample > 4000));
    assert!(samples[9600..].iter().all(|sample| *sample == 0));
}

#[test]
fn the_loudest_changes_do_not_clip() {
    let mut random = fastrand::Rng::with_seed(7);
    for hertz in [8_000, 32_000, 44_100, 192_000] {
        let frames = (0..1000).map(|_| {
            let audv = if random.bool() { 15 } else { 0 };
            [Registers { audc: random.u8(..16), audf: random.u8(..4), audv }; 2]
        });
        let peak = Recording::new(frames, Tv::Ntsc, rate(hertz)).map(i16::unsigned_abs).max().unwrap();
        assert!((20_000..32_000).contains(&peak), "{peak} at {hertz} Hz");
    }
}
