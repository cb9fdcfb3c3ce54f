//! Note names, and the tones of the TIA that come nearest to them.
//!
//! A pitch is counted in cents above C-1, so it is 100 times the MIDI note number.

use std::fmt;
use vcsnd_core::Tv;
use vcsnd_core::ir::Tone;

const A4: f64 = 6900.0;

/// A letter as the fifths that it lies above C, from -1 for F to 5 for B, and the semitones that its sign adds.
fn letter_and_sign(name: &[u8]) -> Option<(i32, Option<i32>)> {
    let (letter, sign) = match *name {
        [letter] => (letter, None),
        [letter, b'#' | b's'] => (letter, Some(1)),
        [letter, b'n'] => (letter, Some(0)),
        [letter, b'b'] => (letter, Some(-1)),
        _ => return None,
    };
    let place = b"FCGDAEB".iter().position(|name| *name == letter.to_ascii_uppercase())?;
    Some((place as i32 - 1, sign))
}

/// A key signature: so many sharps, or flats if it is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(i32);

impl Key {
    pub const C_MAJOR: Key = Key(0);

    /// `None` unless `tonic` is a note with no octave, and its key has at most seven sharps or flats.
    pub fn new(tonic: &str, is_minor: bool) -> Option<Key> {
        let (fifths, sign) = letter_and_sign(tonic.as_bytes())?;
        let sharps = fifths + 7 * sign.unwrap_or(0) - if is_minor { 3 } else { 0 };
        (sharps.abs() <= 7).then_some(Key(sharps))
    }

    /// Sharps go to F, C, G and so on, and flats to the same letters from the other end.
    fn sign_of(self, fifths: i32) -> i32 {
        (self.0 + 5 - fifths).div_euclid(7)
    }
}

/// A note of the equal-tempered scale, by its MIDI number: 60 is C4, middle C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note(pub i32);

impl Note {
    /// Reads a letter, an optional `#`, `s`, `b` or `n`, and an octave from 0 to 9.
    pub fn parse(word: &str) -> Option<Note> {
        Note::in_key(word, Key::C_MAJOR)
    }

    /// The same, but a letter with no sign after it takes the key's.
    pub fn in_key(word: &str, key: Key) -> Option<Note> {
        let (&octave, name) = word.as_bytes().split_last()?;
        let (fifths, sign) = letter_and_sign(name)?;
        let degree = (7 * fifths).rem_euclid(12);
        let octave = char::from(octave).to_digit(10)? as i32;
        Some(Note(12 * (octave + 1) + degree + sign.unwrap_or(key.sign_of(fifths))))
    }

    pub fn nearest(pitch: f64) -> Note {
        Note((pitch / 100.0).round() as i32)
    }

    pub fn pitch(self) -> i32 {
        self.0 * 100
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
        let name = NAMES[self.0.rem_euclid(12) as usize];
        formatter.pad(&format!("{name}{}", self.0.div_euclid(12) - 1))
    }
}

/// Samples in one period of `tone`, unless it is silence or noise.
fn period(tone: Tone) -> Option<u32> {
    let steps = match tone.audc {
        1 => 15,
        4 | 5 => 2,
        6 | 7 | 9 | 10 => 31,
        12 | 13 => 6,
        14 | 15 => 93,
        _ => return None,
    };
    Some(steps * (u32::from(tone.audf) + 1))
}

fn cents(ratio: f64) -> f64 {
    1200.0 * ratio.log2()
}

/// A console and the frequency of A4, which together give each tone its pitch.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The pitch of the sample rate.
    origin: f64,
}

impl Tuning {
    /// The usual frequency of A4, in hertz.
    pub const CONCERT: f64 = 440.0;

    /// The whole frequencies of A4 that lie within a quarter tone of the usual one, nearest first.
    pub fn references() -> impl Iterator<Item = f64> {
        // 0, 1, -1, 2, -2 and so on.
        let away = (1..=25).map(|step| if step % 2 == 0 { step / 2 } else { -step / 2 });
        away.map(|hertz| Tuning::CONCERT + f64::from(hertz))
    }

    pub fn new(tv: Tv, a4_hertz: f64) -> Tuning {
        Tuning { origin: A4 + cents(tv.sample_rate() / a4_hertz) }
    }

    pub fn pitch(self, tone: Tone) -> Option<f64> {
        period(tone).map(|samples| self.origin - cents(samples.into()))
    }
}

/// The pitched tones of some waveforms, from high to low. Where two have one pitch, the earlier waveform's is kept.
#[derive(Clone, Debug)]
pub struct Scale {
    /// Each with its distance below the sample rate, in cents.
    tones: Vec<(f64, Tone)>,
}

impl Scale {
    /// `None` if no waveform has a pitch.
    pub fn new(waves: &[u8]) -> Option<Scale> {
        let tones = waves.iter().flat_map(|&audc| (0..32).map(move |audf| Tone { audc, audf }));
        let mut tones: Vec<(u32, Tone)> = tones.filter_map(|tone| Some((period(tone)?, tone))).collect();
        tones.sort_by_key(|(samples, _)| *samples);
        tones.dedup_by_key(|(samples, _)| *samples);
        let tones: Vec<_> = tones.iter().map(|&(samples, tone)| (cents(samples.into()), tone)).collect();
        (!tones.is_empty()).then_some(Scale { tones })
    }

    /// The tone nearest to `pitch`, and how many cents sharp it is.
    pub fn nearest(&self, pitch: f64, tuning: Tuning) -> (Tone, f64) {
        let wanted = tuning.origin - pitch;
        let next = self.tones.partition_point(|(depth, _)| *depth < wanted);
        let above = self.tones[next.saturating_sub(1)];
        let below = self.tones[next.min(self.tones.len() - 1)];
        let (depth, tone) = if wanted - above.0 <= below.0 - wanted { above } else { below };
        (tone, wanted - depth)
    }

    /// The next tone above `tone`, or below it.
    pub fn beside(&self, tone: Tone, is_above: bool) -> Option<Tone> {
        let place = self.tones.iter().position(|(_, other)| *other == tone)?;
        let next = if is_above { place.checked_sub(1)? } else { place + 1 };
        Some(self.tones.get(next)?.1)
    }

    /// The lowest pitch and the highest.
    pub fn range(&self, tuning: Tuning) -> (f64, f64) {
        let pitch = |index: usize| tuning.origin - self.tones[index].0;
        (pitch(self.tones.len() - 1), pitch(0))
    }

    /// The tones whose pitch lies strictly between two others, in the order in which a slide meets them.
    pub fn between(&self, from: Tone, to: Tone) -> Vec<Tone> {
        let (Some(from), Some(to)) = (period(from), period(to)) else {
            return Vec::new();
        };
        let inside = from.min(to) + 1..from.max(to);
        let mut tones: Vec<Tone> = self.tones.iter().map(|(_, tone)| *tone).collect();
        tones.retain(|tone| period(*tone).is_some_and(|samples| inside.contains(&samples)));
        if from > to {
            tones.reverse();
        }
        tones
    }
}

/// How a message says that something is `cents` out of tune.
pub fn describe_error(cents: f64) -> String {
    format!("{:.0} cents {}", cents.abs(), if cents > 0.0 { "sharp" } else { "flat" })
}

/// What a tone is heard as, with A4 at 440 Hz.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearestNote {
    pub note: Note,
    /// How sharp the tone is, from -50 to 50.
    pub cents: f64,
    pub hertz: f64,
}

/// `None` for silence and noise.
pub fn pitch_of(tone: Tone, tv: Tv) -> Option<NearestNote> {
    let pitch = Tuning::new(tv, Tuning::CONCERT).pitch(tone)?;
    let note = Note::nearest(pitch);
    Some(NearestNote {
        note,
        cents: pitch - f64::from(note.pitch()),
        hertz: tv.sample_rate() / f64::from(period(tone)?),
    })
}
