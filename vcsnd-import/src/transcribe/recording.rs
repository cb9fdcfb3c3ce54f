//! Frames of register values, and the search for where they start to repeat.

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
