//! Frames of register values, and the search for where they start to repeat.

use crate::remark::{Place, Remark};
use vcsnd_core::Frame;

pub(crate) fn is_silent(frame: &Frame) -> bool {
    frame.iter().all(|registers| registers.audv == 0)
}

/// How the end of some frames repeats what came before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Repeat {
    /// The first frame of the loop.
    pub start: usize,
    pub period: usize,
    /// How many frames at the end are the same as those one period earlier.
    pub matched: usize,
}

impl Repeat {
    /// The repeat that explains the most frames. A silence at the end is no repeat.
    pub fn find(frames: &[Frame]) -> Option<Repeat> {
        // This is the Z algorithm on the reversed frames: `matched[period]` is the length of their common prefix with
        // themselves, shifted by `period`.
        let reversed: Vec<Frame> = frames.iter().rev().map(|frame| frame.map(|it| it.audible())).collect();
        let mut matched = vec![0; frames.len()];
        let mut window = 0..0;
        for period in 1..frames.len() {
            let known = if period < window.end { matched[period - window.start].min(window.end - period) } else { 0 };
            let more =
                reversed[known..].iter().zip(&reversed[period + known..]).take_while(|(one, other)| one == other);
            matched[period] = known + more.count();
            if period + matched[period] > window.end {
                window = period..period + matched[period];
            }
        }
        let (period, &matched) = matched.iter().enumerate().rev().max_by_key(|(_, matched)| **matched)?;
        let is_heard = !reversed[..matched].iter().all(is_silent);
        is_heard.then(|| Repeat { start: frames.len() - matched - period, period, matched })
    }

    /// The shortest whole repeat of the last third or more in which each note may come a frame late. A tempo in beats a
    /// minute gives those, since its loop is no whole number of frames.
    pub fn find_loosely(frames: &[Frame], warnings: &mut Vec<Remark>) -> Option<Repeat> {
        const SHORTEST: usize = 60;
        const MAX_COMPARISONS: usize = 20_000_000;
        let frames: Vec<Frame> = frames.iter().map(|frame| frame.map(|it| it.audible())).collect();
        let mut comparisons = 0;
        let (period, matched) = (SHORTEST..frames.len() / 2).find_map(|period| {
            // A note that is a frame longer ends on a value that the other turn lacks, so one frame alone may differ.
            let differs = |at: usize, channel: usize| {
                (0..2).all(|late| frames[at][channel] != frames[at - period - late][channel])
            };
            let agrees = |at: &usize| !(0..2).any(|channel| differs(*at, channel) && differs(at - 1, channel));
            let matched =
                (period + 2..frames.len()).rev().take(MAX_COMPARISONS - comparisons).take_while(agrees).count();
            comparisons += matched;
            (matched + 2 >= period.max(frames.len() / 3)).then_some((period, matched + 2))
        })?;
        let first = frames.len() - matched - period;
        let exact =
            |period: &usize| (first + period..frames.len()).filter(|at| frames[*at] == frames[at - period]).count();
        let period = std::cmp::max_by_key(period + 1, period, exact);
        // The loop is joined where the two turns are in step.
        let start = (first..frames.len().checked_sub(period + 8)?)
            .find(|at| frames[*at..][..8] == frames[at + period..][..8])?;
        frames[start..].iter().find(|frame| !is_silent(frame))?;
        let message = format!(
            "the turns of the loop differ by a frame here and there, so the first, of {period} frames, stands for all"
        );
        warnings.push(Place::File.remark(message));
        Some(Repeat { start, period, matched })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Recording {
    pub frames: Vec<Frame>,
    /// The frame that follows the last, unless the sound ends.
    pub loop_start: Option<usize>,
}

impl Recording {
    /// Keeps one turn of the loop, if there is one.
    pub fn new(mut frames: Vec<Frame>, repeat: Option<Repeat>) -> Recording {
        frames.truncate(repeat.map_or(frames.len(), |repeat| repeat.start + repeat.period));
        Recording { frames, loop_start: repeat.map(|repeat| repeat.start) }
    }

    /// The same sound, with its loop as short and as early as it can be.
    pub fn with_earliest_loop(self) -> Recording {
        let period = self.frames.len() - self.loop_start.unwrap_or(self.frames.len());
        let frames = self.first(self.frames.len() + 2 * period);
        Repeat::find(&frames).filter(|_| period > 0).map_or(self, |repeat| Recording::new(frames, Some(repeat)))
    }

    /// The same sound, with its loop starting this many frames later.
    pub fn with_later_loop(&self, delay: usize) -> Recording {
        Recording {
            frames: self.first(self.frames.len() + delay),
            loop_start: self.loop_start.map(|start| start + delay),
        }
    }

    pub fn without_last_silence(mut self) -> Recording {
        if self.loop_start.is_none() {
            self.frames.truncate(self.frames.iter().rposition(|frame| !is_silent(frame)).map_or(0, |last| last + 1));
        }
        self
    }

    /// The first `count` frames that it plays, round its loop or on into silence.
    pub fn first(&self, count: usize) -> Vec<Frame> {
        let looped = &self.frames[self.loop_start.unwrap_or(self.frames.len())..];
        let frames = self.frames.iter().chain(looped.iter().cycle()).copied();
        frames.chain(std::iter::repeat(Frame::default())).take(count).collect()
    }
}
