//! The rows on which a tracker starts its notes.

use super::onsets::Onsets;
use super::recording::Recording;
use std::cmp::Reverse;
use vcsnd_core::Registers;

const LONGEST_ROW: usize = 32;
/// How many of the likeliest grids are worth a transcription.
const CANDIDATES: usize = 2;

/// Rows that last these two counts of frames in turn, from frame 0 on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Grid(pub [usize; 2]);

impl Grid {
    pub const EVERY_FRAME: Grid = Grid([1, 1]);

    /// The frames after which its rows repeat.
    pub fn period(self) -> usize {
        if self.0[0] == self.0[1] { self.0[0] } else { self.0[0] + self.0[1] }
    }

    /// The row that holds `frame`.
    pub fn row(self, frame: usize) -> usize {
        let pair = self.0[0] + self.0[1];
        2 * (frame / pair) + usize::from(frame % pair >= self.0[0])
    }

    /// The first frame of `row`.
    pub fn start(self, row: usize) -> usize {
        row / 2 * (self.0[0] + self.0[1]) + row % 2 * self.0[0]
    }

    /// The first frame of the row that holds `frame`.
    pub fn floor(self, frame: usize) -> usize {
        self.start(self.row(frame))
    }

    /// The grids that fit the recording's loop and most of its notes, likeliest first.
    pub fn candidates(recording: &Recording, channels: &[Vec<Registers>; 2]) -> Vec<Grid> {
        let rule = Onsets { rise: 2, steady: 3 };
        let onsets = channels.iter().flat_map(|frames| (1..frames.len()).filter(|at| rule.starts_note(frames, *at)));
        let onsets: Vec<usize> = onsets.collect();
        let period = recording.loop_start.map_or(0, |start| recording.frames.len() - start);
        let lengths = (2..=LONGEST_ROW)
            .flat_map(|first| (first.div_ceil(2).max(2)..=2 * first).map(move |second| [first, second]));
        // A fine grid meets many notes by chance, so those do not count.
        let scored = lengths.map(Grid).filter(|grid| period.is_multiple_of(grid.period())).filter_map(|grid| {
            let hits = onsets.iter().filter(|at| grid.floor(**at) == **at).count();
            let score = hits.checked_sub(2 * onsets.len() / (grid.0[0] + grid.0[1]))?;
            (2 * hits > onsets.len()).then_some((Reverse(score), grid.0[0] != grid.0[1], grid.0))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_unstable();
        scored.into_iter().take(CANDIDATES).map(|(.., lengths)| Grid(lengths)).collect()
    }
}
