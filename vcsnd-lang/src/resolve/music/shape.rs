//! Instruments, drums and envelopes.

use super::Resolver;
use crate::ast::music::{Entry, List, Shape, Vibrato};
use crate::lex::Token;
use crate::music::cycle::gcd;
use crate::music::{Scale, envelopes};
use crate::resolve::music::piece::{Curve, Drum, Instrument};
use std::iter::repeat_n;
use std::ops::{Range, RangeInclusive};
use vcsnd_core::Diagnostic;
use vcsnd_core::ir::{Cell, Envelope, Pitch, Tone};

const MAX_INSTRUMENTS: usize = 10_000;
const MAX_FRAMES: usize = Envelope::MAX_CELLS;

/// What a list means, and so what it may hold.
struct Field {
    what: &'static str,
    range: RangeInclusive<i64>,
    sustain: bool,
    release: bool,
    cut: bool,
}

impl Field {
    const fn plain(what: &'static str, range: RangeInclusive<i64>) -> Field {
        Field { what, range, sustain: false, release: false, cut: false }
    }

    const fn curve(what: &'static str, range: RangeInclusive<i64>) -> Field {
        Field { sustain: true, release: true, ..Field::plain(what, range) }
    }
}

const WAVE: Field = Field::plain("a waveform", 0..=15);
const VOLUME: Field = Field { cut: true, ..Field::curve("a volume", 0..=15) };
const PITCH: Field = Field::curve("a change of AUDF", -31..=31);
const ARPEGGIO: Field = Field::curve("an arpeggio", -48..=48);
const DRUM_VOLUME: Field = Field::plain("a drum's volume", 0..=15);
const FIXED_PITCH: Field = Field::plain("AUDF", 0..=31);
const ENVELOPE_PITCH: Field = Field::plain("an envelope's change of AUDF", -8..=7);
const ENVELOPE_VOLUME: Field = Field { sustain: true, ..Field::plain("an envelope's volume", 0..=15) };

struct Values {
    frames: Vec<i8>,
    sustain: Option<Range<usize>>,
}

impl Values {
    fn at(&self, frame: usize) -> i8 {
        self.frames[frame.min(self.frames.len() - 1)]
    }

    /// With no brackets, `unmarked` gives the sustain from the number of frames.
    fn curve(self, unmarked: fn(usize) -> Range<usize>) -> Curve {
        let after_drum = self.sustain.as_ref().map_or(0, |sustain| sustain.start);
        let sustain = self.sustain.unwrap_or_else(|| unmarked(self.frames.len()));
        Curve {
            attack: self.frames[..sustain.start].to_vec(),
            release: self.frames[sustain.end..].to_vec(),
            sustain: self.frames[sustain].to_vec(),
            after_drum,
        }
    }
}

fn last_frame(frames: usize) -> Range<usize> {
    frames - 1..frames
}

impl<'a> Resolver<'_, 'a> {
    fn entry(&mut self, entry: &Entry<'a>, field: &Field) -> Option<Vec<i8>> {
        match entry {
            Entry::Cut(_) if field.cut => Some(vec![Curve::CUT]),
            Entry::Cut(span) => {
                let message = "`!` can stand only in an instrument's volume";
                self.fail(Diagnostic::error(*span, message))
            }
            Entry::Values { first, last, times } => {
                let first: i8 = self.number(first, field.range.clone(), field.what)?;
                let last = self.number_or(last, first, field.range.clone(), field.what)?;
                let times = self.number_or(times, 1, 1..=MAX_FRAMES as i64, "a repeat")?;
                let ramp = (0..=(last - first).abs()).map(|at| first + at * (last - first).signum());
                let frames = ramp.flat_map(|value| repeat_n(value, times));
                Some(frames.take(MAX_FRAMES + 1).collect::<Vec<_>>())
            }
        }
    }

    fn values(&mut self, list: &List<'a>, field: &Field) -> Option<Values> {
        let parts = crate::resolve::all_of(list.entries.iter().map(|entry| self.entry(entry, field)))?;
        let frame = |entry: usize| parts[..entry].iter().map(Vec::len).sum();
        let length = frame(parts.len());
        let sustain = list.sustain.as_ref();
        let sustain = sustain.map(|entries| frame(entries.start)..frame(entries.end));
        let what = field.what;
        let (message, help) = match &sustain {
            _ if length > MAX_FRAMES => (
                format!("this list is longer than the limit of {MAX_FRAMES} frames"),
                "a list keeps its last value, so it need not spell out a long note",
            ),
            Some(_) if !field.sustain => (format!("{what} has no sustain"), "leave out the square brackets"),
            Some(sustain) if !field.release && sustain.end < length => {
                (format!("{what} has nothing after its loop"), "make the release an envelope of its own")
            }
            _ => {
                let frames = parts.concat();
                return Some(Values { frames, sustain });
            }
        };
        self.fail(Diagnostic::error(list.span, message).help(help))
    }

    fn required(&mut self, name: Token<'a>, list: &Option<List<'a>>, field: &Field, example: &str) -> Option<Values> {
        match list {
            Some(list) => self.values(list, field),
            None => {
                let word = example.split(' ').next().unwrap_or(example);
                let error = Diagnostic::error(name.span, format!("`{}` has no {word}", name.text));
                self.fail(error.help(format!("add a field such as `{example}`")))
            }
        }
    }

    fn curve(&mut self, list: &Option<List<'a>>, field: &Field, unmarked: fn(usize) -> Range<usize>) -> Option<Curve> {
        match list {
            Some(list) => Some(self.values(list, field)?.curve(unmarked)),
            None => Some(Curve::flat()),
        }
    }

    /// A triangle that first raises the pitch.
    fn vibrato(&mut self, vibrato: &Vibrato<'a>) -> Option<Curve> {
        let depth = self.number::<u8>(&vibrato.depth, 1..=15, "a vibrato's depth");
        let period = self.number_or(&vibrato.period, 8_u8, 3..=60, "a vibrato's period");
        let delay = self.number_or(&vibrato.delay, 0, 0..=100, "a vibrato's delay");
        let (depth, period) = (f64::from(depth?), period?);
        let offset = |frame: u8| {
            let quarters = 4.0 * f64::from(frame) / f64::from(period);
            let height = 1.0 - ((quarters + 1.0) % 4.0 - 2.0).abs();
            (-depth * height).round_ties_even() as i8
        };
        Some(Curve { attack: vec![0; delay?], sustain: (0..period).map(offset).collect(), ..Curve::flat() })
    }

    pub(super) fn instrument(&mut self, name: Token<'a>, shape: &Shape<'a>) -> Option<Instrument> {
        if self.library.instruments.len() == MAX_INSTRUMENTS {
            let message = format!("the program has more than the limit of {MAX_INSTRUMENTS} instruments");
            return self.fail(Diagnostic::error(name.span, message));
        }
        let waves = self.required(name, &shape.wave, &WAVE, "wave 4, 12");
        let volume = self.required(name, &shape.volume, &VOLUME, "volume 12 10 [8] 4 2");
        let pitch = self.curve(&shape.pitch, &PITCH, last_frame);
        let arpeggio = self.curve(&shape.arpeggio, &ARPEGGIO, |frames| 0..frames);
        let vibrato = match &shape.vibrato {
            Some(vibrato) => self.vibrato(vibrato),
            None => Some(Curve::flat()),
        };
        let waves: Vec<u8> = waves?.frames.iter().map(|wave| wave.cast_unsigned()).collect();
        let scale = Scale::new(&waves);
        if let (None, Some(arpeggio)) = (&scale, &shape.arpeggio) {
            let message = format!("`{}` has no waveform with a pitch", name.text);
            let help = "`pitch [0 4 7]` changes AUDF itself";
            return self.fail(Diagnostic::error(arpeggio.span, message).help(help));
        }

        let curves = [volume?.curve(last_frame), pitch?, vibrato?, arpeggio?];
        let lead = curves.iter().map(|curve| curve.attack.len()).max()?;
        let periods = curves.iter().map(|curve| curve.sustain.len());
        let period = periods.fold(1, |all, one| all / gcd(all, one) * one);
        if lead + period > MAX_FRAMES {
            let message = format!("`{}` needs {} frames, but an envelope holds {MAX_FRAMES}", name.text, lead + period);
            let note = format!("its attack takes {lead}, and its loops start together again only after {period}");
            let help = "give the loops lengths that divide one another, or shorten the attack";
            return self.fail(Diagnostic::error(name.span, message).note(note).help(help));
        }
        let [volume, pitch, vibrato, arpeggio] = curves;
        Some(Instrument {
            name: name.text.to_owned(),
            first_wave: waves[0],
            scale,
            volume,
            pitch,
            vibrato,
            arpeggio,
            wrap: shape.wrap,
            lead,
            period,
        })
    }

    /// One cell for each volume.
    fn cells(&mut self, name: Token<'a>, shape: &Shape<'a>, volume: &Values) -> Option<Vec<Cell>> {
        let mut column = |list: &Option<List<'a>>, field: &Field, example: &str| {
            let values = self.required(name, list, field, example)?;
            let (frames, volumes) = (values.frames.len(), volume.frames.len());
            if frames <= volumes {
                return Some(values);
            }
            let message = format!("this list has {frames} frames, but the volume has {volumes}");
            let help = "give a volume for each frame; `9*4` gives four";
            self.fail(Diagnostic::error(list.as_ref()?.span, message).help(help))
        };
        let frames = 0..volume.frames.len();
        let pitches: Vec<Pitch> = if shape.wave.is_some() {
            let wave = column(&shape.wave, &WAVE, "wave 8");
            let (wave, pitch) = wave.zip(column(&shape.pitch, &FIXED_PITCH, "pitch 6"))?;
            let tone = |frame| Tone { audc: wave.at(frame).cast_unsigned(), audf: pitch.at(frame).cast_unsigned() };
            frames.map(tone).map(Pitch::Fixed).collect()
        } else if shape.pitch.is_some() {
            let pitch = column(&shape.pitch, &ENVELOPE_PITCH, "pitch 0")?;
            frames.map(|frame| Pitch::Offset(pitch.at(frame))).collect()
        } else {
            frames.map(|_| Pitch::Offset(0)).collect()
        };
        let volumes = volume.frames.iter().map(|volume| volume.cast_unsigned());
        let cells = pitches.into_iter().zip(volumes);
        Some(cells.map(|(pitch, volume)| Cell { pitch, volume }).collect::<Vec<_>>())
    }

    pub(super) fn drum(&mut self, name: Token<'a>, shape: &Shape<'a>) -> Option<Drum> {
        let volume = self.required(name, &shape.volume, &DRUM_VOLUME, "volume 12 8 4");
        if shape.wave.is_none() {
            self.required(name, &shape.wave, &WAVE, "wave 8")?;
        }
        let cells = self.cells(name, shape, &volume?)?;
        if cells.len() == MAX_FRAMES {
            let message = format!("a drum lasts at most {} frames", MAX_FRAMES - 1);
            return self.fail(Diagnostic::error(name.span, message));
        }
        Some(Drum { name: name.text.to_owned(), cells, overlay: shape.overlay })
    }

    pub(super) fn envelope(&mut self, name: Token<'a>, shape: &Shape<'a>) -> Option<Envelope> {
        let volume = self.required(name, &shape.volume, &ENVELOPE_VOLUME, "volume 12 8 [0]")?;
        let cells = self.cells(name, shape, &volume)?;
        let mut envelope = Envelope {
            origin: None,
            name: name.text.to_owned(),
            loop_start: volume.sustain.unwrap_or(last_frame(cells.len())).start,
            cells,
        };
        envelopes::hush(&mut envelope);
        Some(envelope)
    }
}
