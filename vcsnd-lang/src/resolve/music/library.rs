//! Instruments, drums and patterns, with every name and constant looked up.

use super::piece::Node;
use crate::music::Scale;
use crate::music::cycle::lcm;
use std::ops::Range;
use std::rc::Rc;
use vcsnd_core::ir::{Cell, Envelope, Pitch, Tone};
use vcsnd_core::{Diagnostic, Span};

/// In a list, a drum, a sweep, or an instrument before it repeats: a minute on NTSC.
pub const MAX_FRAMES: usize = 3_600;

/// The definitions of every song, which [`Node`]s name by their place here.
#[derive(Debug, Default)]
pub struct Library {
    pub instruments: Vec<Instrument>,
    /// Sweeps too.
    pub drums: Vec<Drum>,
    pub patterns: Vec<Pattern>,
    /// No two are the same.
    pub waves: Vec<Waves>,
    /// The arpeggios and vibratos that stand among notes.
    pub curves: Vec<Rc<Curve>>,
}

/// The waveforms that a note may take.
#[derive(Debug)]
pub struct Waves {
    /// The waveform of a raw AUDF.
    pub first: u8,
    /// `None` if no waveform has a pitch.
    pub scale: Option<Scale>,
}

/// The values of a list, with its ramps and repeats written out. There is at least one.
#[derive(Clone, Debug)]
pub struct Values {
    pub frames: Vec<i8>,
    /// The part in square brackets.
    pub sustain: Option<Range<usize>>,
}

impl Values {
    /// The last value is kept, unless the list ends in brackets, which repeat.
    pub fn at(&self, frame: usize) -> i8 {
        match &self.sustain {
            Some(looped) if frame >= looped.end => self.frames[looped.start + (frame - looped.start) % looped.len()],
            _ => self.frames[frame.min(self.frames.len() - 1)],
        }
    }

    /// The value in one of `frames` that share the list evenly. The first and the last value are always heard.
    fn spread(&self, frame: usize, frames: usize) -> i8 {
        let count = self.frames.len();
        self.at(match frames {
            _ if self.sustain.is_some() => frame,
            _ if frames >= count => frame * count / frames,
            1 => 0,
            _ => (frame * (count - 1) + (frames - 1) / 2) / (frames - 1),
        })
    }

    /// With no brackets, `unmarked` gives the sustain from the number of frames.
    pub fn curve(self, unmarked: fn(usize) -> Range<usize>) -> Curve {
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

/// One value for each frame of a note.
#[derive(Clone, Debug)]
pub struct Curve {
    pub attack: Vec<i8>,
    /// Never empty.
    pub sustain: Vec<i8>,
    pub release: Vec<i8>,
    /// The frame at which a note starts if an overlay drum stands in for its attack.
    pub after_drum: usize,
}

impl Curve {
    /// In a volume: silence until the release.
    pub const CUT: i8 = -1;

    pub fn steady(value: i8) -> Curve {
        Curve { attack: Vec::new(), sustain: vec![value], release: Vec::new(), after_drum: 0 }
    }

    pub fn held(&self, frame: usize) -> i8 {
        match frame.checked_sub(self.attack.len()) {
            Some(frame) => self.sustain[frame % self.sustain.len()],
            None => self.attack[frame],
        }
    }

    /// A release keeps its last value. Without one, the sustain starts again.
    pub fn released(&self, frame: usize) -> i8 {
        let value = self.release.get(frame).or(self.release.last());
        *value.unwrap_or(&self.sustain[frame % self.sustain.len()])
    }
}

#[derive(Clone, Debug)]
pub struct Instrument {
    pub name: String,
    pub span: Span,
    /// A place in [`Library::waves`].
    pub waves: usize,
    pub volume: Rc<Curve>,
    /// In steps of AUDF.
    pub pitch: Rc<Curve>,
    pub vibrato: Rc<Curve>,
    /// In semitones.
    pub arpeggio: Rc<Curve>,
    /// The tones that stand in for the note's in its first frames.
    pub attack: Rc<[Tone]>,
    pub wrap: bool,
}

impl Instrument {
    /// Steady, and at full volume.
    pub fn plain(name: String, span: Span, waves: usize) -> Instrument {
        let [volume, pitch, vibrato, arpeggio] = [15, 0, 0, 0].map(Curve::steady).map(Rc::new);
        Instrument { name, span, waves, volume, pitch, vibrato, arpeggio, attack: Rc::default(), wrap: false }
    }

    fn curves(&self) -> [&Curve; 4] {
        [&self.volume, &self.pitch, &self.vibrato, &self.arpeggio]
    }

    /// The frames of a held note before all its curves repeat together.
    pub fn lead(&self) -> usize {
        self.curves().iter().map(|curve| curve.attack.len()).fold(self.attack.len(), usize::max)
    }

    /// The frames in each such repeat.
    pub fn period(&self) -> usize {
        let period = self.curves().iter().map(|curve| curve.sustain.len() as u64).fold(1, lcm);
        period.min(u32::MAX.into()) as usize
    }

    /// Whether a note or its release may need more than one envelope.
    pub fn is_long(&self) -> bool {
        self.lead() + self.period() > Envelope::MAX_CELLS || self.volume.release.len() >= Envelope::MAX_CELLS
    }

    /// The error, at `span`, if its curves take too long to repeat together.
    pub fn too_long(&self, span: Span) -> Option<Diagnostic> {
        let (lead, period) = (self.lead(), self.period());
        (period > MAX_FRAMES - lead).then(|| {
            let message = format!("`{}` needs {} frames, and the limit is {MAX_FRAMES}", self.name, lead + period);
            Diagnostic::error(span, message)
                .note(format!("its attack takes {lead}, and its loops start together again only after {period}"))
                .help("give the loops lengths that divide one another, or shorten the attack")
        })
    }
}

#[derive(Clone, Debug)]
pub struct Drum {
    pub name: String,
    pub span: Span,
    pub wave: Rc<Values>,
    pub pitch: Rc<Values>,
    pub volume: Rc<Values>,
    pub overlay: bool,
}

impl Drum {
    pub fn frames(&self) -> usize {
        self.volume.frames.len()
    }

    /// A cell for each volume or, for a sweep, with the lists spread over `frames`.
    pub fn cells(&self, frames: Option<usize>) -> Vec<Cell> {
        let cell = |frame: usize| {
            let value = |list: &Values| frames.map_or(list.at(frame), |frames| list.spread(frame, frames));
            let [audc, audf, volume] = [&self.wave, &self.pitch, &self.volume].map(|list| value(list).cast_unsigned());
            Cell { pitch: Pitch::Fixed(Tone { audc, audf }), volume }
        };
        (0..frames.unwrap_or(self.frames())).map(cell).collect()
    }
}

#[derive(Debug)]
pub struct Pattern {
    pub name: String,
    pub nodes: Vec<Node>,
}
