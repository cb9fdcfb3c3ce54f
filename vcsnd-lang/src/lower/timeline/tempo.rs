//! How long musical time takes, through all of a song's changes of tempo.

use crate::lower::score::{ROW, Score, Time};
use crate::music::shorten;
use crate::resolve::music::piece::{Piece, Tempo};
use std::ops::Range;
use vcsnd_core::Tv;

/// A song's tempos in order, each with the time from which it holds. The first starts at 0.
pub struct Tempos<'p> {
    pub changes: Vec<(Time, &'p Tempo)>,
    /// The first turn of a loop that changes the tempo. Every later turn has the same tempos.
    pub turn: Option<Range<Time>>,
}

impl<'p> Tempos<'p> {
    pub fn of(piece: &'p Piece, score: &Score<'p>) -> Tempos<'p> {
        let line = &score.lines[score.leader];
        let (start, length) = (line.intro.length, line.looped.as_ref().map_or(0, |looped| looped.length));
        let in_loop = line.looped.iter().flat_map(|looped| &looped.tempos).filter(|(at, _)| *at < length);
        let turn = in_loop.clone().next().map(|_| start..start + length);
        let in_intro = line.intro.tempos.iter().filter(|(at, _)| *at < start + length).copied();
        let mut changes = vec![(0, &piece.tempo.value)];
        for change in in_intro.chain(in_loop.map(|&(at, tempo)| (start + at, tempo))) {
            changes.pop_if(|(at, _)| *at == change.0);
            changes.push(change);
        }
        Tempos { changes, turn }
    }
}

/// The frames of the rows that take turns at `tempo`. A tempo in frames is multiplied by `stretch`.
pub fn row_frames(tempo: &Tempo, beat: u32, tv: Tv, stretch: f64) -> Vec<f64> {
    match tempo {
        Tempo::Bpm(bpm, swing) => {
            let row = 60.0 * tv.frame_rate() / (bpm * f64::from(beat));
            let first = row * f64::from(*swing) / 50.0;
            if *swing == 50 { vec![row] } else { vec![first, 2.0 * row - first] }
        }
        Tempo::Input(pace) => vec![pace.first.into()],
        Tempo::Frames(rows) => {
            let mut rows = rows.clone();
            shorten(&mut rows, 0, 0, u8::eq);
            rows.iter().map(|row| f64::from(*row) * stretch).collect()
        }
    }
}

/// Equal spans of musical time that take turns, each with a duration of its own.
pub struct Groove {
    span: Time,
    /// The duration up to the start of each span, and up to the end of the last.
    starts: Vec<f64>,
}

impl Groove {
    pub fn new(span: Time, durations: &[f64]) -> Groove {
        let ends = durations.iter().scan(0.0, |sum, duration| {
            *sum += duration;
            Some(*sum)
        });
        Groove { span, starts: std::iter::once(0.0).chain(ends).collect() }
    }

    pub fn of_rows(durations: &[f64]) -> Groove {
        Groove::new(ROW, durations)
    }

    pub fn period(&self) -> Time {
        self.span * (self.starts.len() as Time - 1)
    }

    /// Where a song starts in this groove, if its first whole bar is to start with the groove's first span.
    pub fn phase_for(&self, pickup: Time) -> Time {
        if self.period() == self.span { 0 } else { (self.period() - pickup % self.period()) % self.period() }
    }

    fn elapsed(&self, time: Time) -> f64 {
        let (turns, rest) = (time / self.period(), time % self.period());
        let (index, share) = ((rest / self.span) as usize, (rest % self.span) as f64 / self.span as f64);
        let (start, end) = (self.starts[index], self.starts[index + 1]);
        turns as f64 * self.starts[self.starts.len() - 1] + start + share * (end - start)
    }
}

/// The stretch of a song that has one tempo.
struct Section {
    start: Time,
    /// The duration of all that comes before it.
    before: f64,
    groove: Groove,
    /// Where in its groove it starts.
    phase: Time,
}

impl Section {
    fn elapsed(&self, time: Time) -> f64 {
        self.before + self.groove.elapsed(self.phase + time - self.start) - self.groove.elapsed(self.phase)
    }
}

/// Turns musical time into a duration, in the unit of its grooves: frames, or ticks of the clock.
pub struct TempoMap {
    sections: Vec<Section>,
    turn: Option<Range<Time>>,
}

impl TempoMap {
    /// `grooves` are in order, each with its start, and the first starts at 0.
    pub fn new(grooves: impl IntoIterator<Item = (Time, Groove)>, turn: Option<Range<Time>>, pickup: Time) -> TempoMap {
        let mut sections: Vec<Section> = Vec::new();
        for (start, groove) in grooves {
            let (before, phase) =
                sections.last().map_or((0.0, groove.phase_for(pickup)), |last| (last.elapsed(start), 0));
            sections.push(Section { start, before, groove, phase });
        }
        TempoMap { sections, turn }
    }

    /// A stretch of time after which the durations repeat for ever.
    pub fn cycle(&self) -> Range<Time> {
        let last = &self.sections[self.sections.len() - 1];
        self.turn.clone().unwrap_or(last.start..last.start + last.groove.period())
    }

    fn within_first_turn(&self, time: Time) -> f64 {
        self.sections[self.sections.partition_point(|section| section.start <= time) - 1].elapsed(time)
    }

    /// The duration from the song's start to `time`.
    pub fn elapsed(&self, time: Time) -> f64 {
        let Some(Range { start, end }) = self.turn.clone().filter(|turn| time >= turn.end) else {
            return self.within_first_turn(time);
        };
        let (turns, rest) = ((time - start) / (end - start), (time - start) % (end - start));
        self.within_first_turn(start + rest)
            + turns as f64 * (self.within_first_turn(end) - self.within_first_turn(start))
    }
}
