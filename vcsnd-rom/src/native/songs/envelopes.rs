//! Decides which cells are stored: each shape is cut to the frames that are heard, and found inside another where it
//! can be.

use super::score::{Score, ShapeId};
use super::shape::Shape;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The cells that a cursor of one byte can reach. It counts from 1.
pub const TABLE_CELLS: usize = 255;
/// A note names its table in the three bits that its divider leaves free.
const MOST_TABLES: usize = 8;
/// The code for a loop is as large as this many cells.
const CELLS_PER_LOOP: usize = 3;

/// A shape with the waveform that its cells get.
pub type Timbre = (ShapeId, u8);

/// Cells that are stored side by side.
#[derive(Clone)]
pub struct Run {
    pub shape: Shape,
    /// The envelopes that play some of it.
    pub names: Vec<String>,
}

/// Where a cell is in [`Envelopes::tables`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellId {
    pub table: usize,
    pub run: usize,
    pub cell: usize,
}

#[derive(Clone)]
pub struct Envelopes {
    /// Each has the runs that one cursor can reach. Those that cycle come first.
    pub tables: Vec<Vec<Run>>,
    pub first_cells: BTreeMap<Timbre, CellId>,
    /// Whether some slur changes the waveform at an unknown place in its envelope, so that cells cannot hold it.
    pub notes_have_waveforms: bool,
}

/// For each shape and waveform, the most frames for which it is heard.
fn frames_heard(score: &Score, notes_have_waveforms: bool) -> BTreeMap<Timbre, usize> {
    let mut heard = BTreeMap::new();
    for tune in &score.tunes {
        for part in &tune.parts {
            let never_restarts = part.refrain.first().is_some_and(|onset| onset.shape.is_none());
            let onsets: Vec<_> = part.iter().collect();
            let mut chains = onsets.chunk_by(|_, next| next.shape.is_none()).peekable();
            while let Some(chain) = chains.next() {
                let frames = if never_restarts && chains.peek().is_none() {
                    usize::MAX
                } else {
                    tune.most_frames(chain.iter().map(|onset| onset.ticks).sum())
                };
                let shape = chain[0].shape.expect("a track starts with a note or a rest");
                let waveform = if notes_have_waveforms { 0 } else { chain[0].tone.audc };
                let most = heard.entry((shape, waveform)).or_insert(1);
                *most = frames.max(*most);
            }
        }
    }
    heard
}

/// The cheapest shape that starts with these frames of `shape`.
fn shortest(shape: &Shape, frames: usize) -> Shape {
    if frames > shape.cells.len() + CELLS_PER_LOOP { shape.clone() } else { shape.cut(frames) }
}

/// Makes some run play `frames` of `shape`. Returns that run, and how many of its cells follow the first of those.
fn place(runs: &mut Vec<Run>, shape: &Shape, frames: usize) -> (usize, usize) {
    for (number, run) in runs.iter().enumerate() {
        let length = run.shape.cells.len();
        if let Some(start) = (0..length).find(|start| shape.agrees(0, &run.shape, *start, frames)) {
            return (number, length - 1 - start);
        }
    }
    let alone = shortest(shape, frames);
    for head in 1..alone.cells.len() {
        let fits =
            |run: &Run| head + run.shape.cells.len() <= TABLE_CELLS && shape.agrees(head, &run.shape, 0, frames - head);
        if let Some(number) = runs.iter().position(fits) {
            let longer = &mut runs[number].shape;
            longer.cells.splice(0..0, alone.cells[..head].iter().copied());
            longer.loop_start += head;
            return (number, longer.cells.len() - 1);
        }
    }
    let following = alone.cells.len() - 1;
    runs.push(Run { shape: alone, names: Vec::new() });
    (runs.len() - 1, following)
}

pub fn cell_count(runs: &[Run]) -> usize {
    runs.iter().map(|run| run.shape.cells.len()).sum()
}

impl Envelopes {
    /// Returns `None` if there are more cells than a bank could hold.
    pub fn new(score: &Score) -> Option<Envelopes> {
        let mut pairs = score.onsets().zip(score.onsets().skip(1));
        let notes_have_waveforms = pairs.any(|(onset, next)| next.shape.is_none() && next.tone.audc != onset.tone.audc);

        let heard = frames_heard(score, notes_have_waveforms).into_iter();
        let mut wanted: Vec<_> =
            heard.map(|(timbre, frames)| (timbre, score.shapes[timbre.0].with_waveform(timbre.1), frames)).collect();
        wanted.sort_by_key(|(_, shape, frames)| Reverse(shortest(shape, *frames).cells.len()));
        let mut runs = Vec::new();
        let mut users: BTreeMap<usize, Vec<(Timbre, usize)>> = BTreeMap::new();
        for (timbre, shape, frames) in wanted {
            let (run, following) = place(&mut runs, &shape, frames);
            if cell_count(&runs) > TABLE_CELLS * MOST_TABLES {
                return None;
            }
            users.entry(run).or_default().push((timbre, following));
        }

        let mut runs: Vec<_> = runs.into_iter().zip(users.into_values()).collect();
        runs.sort_by_key(|(run, _)| !run.shape.cycles());
        let (mut tables, mut first_cells) = (Vec::<Vec<Run>>::new(), BTreeMap::new());
        for (mut run, users) in runs {
            let length = run.shape.cells.len();
            let table = tables.iter().position(|runs| cell_count(runs) + length <= TABLE_CELLS).unwrap_or_else(|| {
                tables.push(Vec::new());
                tables.len() - 1
            });
            for (timbre, following) in users {
                first_cells.insert(timbre, CellId { table, run: tables[table].len(), cell: length - 1 - following });
                run.names.push(score.shapes.name(timbre.0).into());
            }
            run.names.sort();
            run.names.dedup();
            tables[table].push(run);
        }
        (tables.len() <= MOST_TABLES).then_some(Envelopes { tables, first_cells, notes_have_waveforms })
    }

    pub fn cell_count(&self) -> usize {
        self.tables.iter().map(|runs| cell_count(runs)).sum()
    }
}
