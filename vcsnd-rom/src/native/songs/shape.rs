//! Envelopes in the one form that the player knows, for instruments and drums alike.

use vcsnd_core::ir::{Envelope, Pitch};

/// One frame of sound. A drum is a note with a divider of 0, whose offsets are therefore its pitches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub waveform: u8,
    /// Added to the note's divider, modulo 32.
    pub offset: u8,
    pub volume: u8,
}

impl Cell {
    /// The only cell without volume.
    pub const SILENT: Cell = Cell { waveform: 0, offset: 0, volume: 0 };
}

/// An endless run of cells.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub cells: Vec<Cell>,
    /// The cell that follows the last.
    pub loop_start: usize,
}

/// The length of the shortest piece of which `items` is a whole number of copies.
pub fn period<T: PartialEq>(items: &[T]) -> usize {
    let repeats =
        |length: &usize| items.len().is_multiple_of(*length) && items[*length..] == items[..items.len() - length];
    (1..items.len()).find(repeats).unwrap_or(items.len())
}

impl Shape {
    /// The shortest spelling, so that two shapes are equal if they sound the same.
    fn new(mut cells: Vec<Cell>, mut loop_start: usize) -> Shape {
        cells.truncate(loop_start + period(&cells[loop_start..]));
        while loop_start > 0 && cells.last() == Some(&cells[loop_start - 1]) {
            cells.pop();
            loop_start -= 1;
        }
        Shape { cells, loop_start }
    }

    pub fn silence() -> Shape {
        Shape::new(vec![Cell::SILENT], 0)
    }

    /// An instrument's cells get waveform 0, and the note's is added later.
    pub fn of(envelope: &Envelope) -> Shape {
        let cells = envelope.cells.iter().map(|cell| match (cell.pitch, cell.volume) {
            (_, 0) => Cell::SILENT,
            (Pitch::Offset(offset), volume) => Cell { waveform: 0, offset: offset.cast_unsigned() & 31, volume },
            (Pitch::Fixed(tone), volume) => Cell { waveform: tone.audc, offset: tone.audf, volume },
        });
        Shape::new(cells.collect(), envelope.loop_start)
    }

    pub fn with_waveform(&self, waveform: u8) -> Shape {
        let mut shape = self.clone();
        for cell in shape.cells.iter_mut().filter(|cell| cell.volume > 0) {
            cell.waveform |= waveform;
        }
        shape
    }

    fn loop_length(&self) -> usize {
        self.cells.len() - self.loop_start
    }

    /// Whether it goes round several cells, rather than coming to rest on one.
    pub fn cycles(&self) -> bool {
        self.loop_length() > 1
    }

    pub fn is_still(&self) -> bool {
        self.cells.len() == 1
    }

    pub fn at(&self, frame: usize) -> Cell {
        match self.cells.get(frame) {
            Some(cell) => *cell,
            None => self.cells[self.loop_start + (frame - self.loop_start) % self.loop_length()],
        }
    }

    /// What is left after `frames`.
    pub fn after(&self, frames: usize) -> Shape {
        let loop_start = self.loop_start.saturating_sub(frames);
        let cells = (0..loop_start + self.loop_length()).map(|frame| self.at(frames + frame));
        Shape::new(cells.collect(), loop_start)
    }

    /// The first `frames`, then `next`.
    pub fn then(&self, frames: usize, next: &Shape) -> Shape {
        let mut cells: Vec<_> = (0..frames).map(|frame| self.at(frame)).collect();
        cells.extend_from_slice(&next.cells);
        Shape::new(cells, frames + next.loop_start)
    }

    /// The first `frames`, of which the last is held.
    pub fn cut(&self, frames: usize) -> Shape {
        Shape::new((0..frames).map(|frame| self.at(frame)).collect(), frames - 1)
    }

    /// Whether `frames` of this shape, from its frame `from`, are those of `other` from `other_from`.
    pub fn agrees(&self, from: usize, other: &Shape, other_from: usize, frames: usize) -> bool {
        // Two loops that agree for the sum of their lengths agree for ever.
        let decisive = frames.min(self.cells.len() + other.cells.len());
        (0..decisive).all(|frame| self.at(from + frame) == other.at(other_from + frame))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(volumes: &[u8], loop_start: usize) -> Shape {
        Shape::new(volumes.iter().map(|&volume| Cell { volume, ..Cell::SILENT }).collect(), loop_start)
    }

    #[test]
    fn shapes_that_sound_the_same_are_equal() {
        assert_eq!(shape(&[9, 2, 1, 2, 1, 2], 2), shape(&[9, 2, 1], 1));
        assert_eq!(shape(&[9, 2, 1], 1).after(4), shape(&[1, 2], 0));
        assert_eq!(shape(&[9, 9, 9, 3], 3).cut(3), shape(&[9], 0));
    }

    #[test]
    fn loops_of_different_lengths_part_late() {
        let (two, three) = (shape(&[1, 2], 0), shape(&[1, 2, 1], 0));
        assert!(two.agrees(0, &three, 0, 3));
        assert!(!two.agrees(0, &three, 0, usize::MAX));
    }
}
