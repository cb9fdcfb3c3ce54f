//! A small drum kit that stands in for General MIDI's.

/// Of two that sound together, the earlier here is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Drum {
    Snare,
    Kick,
    LowTom,
    HighTom,
    Cymbal,
    Hat,
    Click,
}

impl Drum {
    /// The nearest to a key of General MIDI's percussion map.
    pub fn of(key: u8) -> Drum {
        match key {
            35 | 36 => Drum::Kick,
            38..=40 => Drum::Snare,
            41 | 43 | 45 | 61 | 64 | 66 | 86 | 87 => Drum::LowTom,
            47 | 48 | 50 | 60 | 62 | 63 | 65 => Drum::HighTom,
            46 | 49 | 52 | 55 | 57 => Drum::Cymbal,
            42 | 44 | 51 | 53 | 54 | 59 | 69 | 70 | 82 => Drum::Hat,
            _ => Drum::Click,
        }
    }

    /// Its name and its fields.
    pub fn definition(self) -> (&'static str, &'static str) {
        match self {
            Drum::Snare => ("snare", "wave 8  pitch 4..=9  volume 14 12 9 6 4 2"),
            Drum::Kick => ("kick", "wave 14  pitch 1 2 4 8  volume 15 12 9 5"),
            Drum::LowTom => ("low_tom", "wave 6  pitch 8..=12  volume 14 12 9 6 3"),
            Drum::HighTom => ("high_tom", "wave 6  pitch 4..=8  volume 14 12 9 6 3"),
            Drum::Cymbal => ("cymbal", "wave 8  pitch 1  volume 11..=1"),
            Drum::Hat => ("hat", "wave 8  pitch 0  volume 8 3"),
            Drum::Click => ("click", "wave 7  pitch 1  volume 10 4"),
        }
    }
}
