//! Every short run of notes in a text, as a trie that reads backwards.

use super::super::notes::NoteId;

/// A text with more distinct runs than this has too little repetition to fit any cartridge.
const MOST_RUNS: usize = 2_000_000;
const NOWHERE: u32 = 0;

/// A place in [`Index::runs`]. Equal runs of notes have the same.
pub type RunId = u32;

#[derive(Clone, Copy, Default)]
pub struct Run {
    /// This run without its first note.
    pub tail: RunId,
    pub length: u32,
    pub occurrences: u32,
    first_note: NoteId,
    first_child: RunId,
    next_sibling: RunId,
    first_end: u32,
}

/// Positions count the notes before them, through all sections. No run crosses from one section to the next.
pub struct Index {
    /// The empty run comes first.
    pub runs: Vec<Run>,
    /// For each position, the range of `ending` that holds the runs that end there, from the shortest.
    rows: Vec<std::ops::Range<usize>>,
    /// Each with the next position at which that run ends.
    ending: Vec<(RunId, u32)>,
}

impl Index {
    pub fn new(sections: &[&[NoteId]], longest: usize) -> Option<Index> {
        let mut end: usize = sections.iter().map(|section| section.len()).sum();
        let mut index = Index { runs: vec![Run::default()], rows: vec![0..0; end + 1], ending: Vec::new() };
        for section in sections.iter().rev() {
            for count in (1..=section.len()).rev() {
                let row_start = index.ending.len();
                let mut id = 0;
                for note in section[..count].iter().rev().take(longest) {
                    id = index.extend(id, *note);
                    let run = &mut index.runs[id as usize];
                    index.ending.push((id, run.first_end));
                    run.first_end = end as u32;
                    run.occurrences += 1;
                }
                index.rows[end] = row_start..index.ending.len();
                end -= 1;
                if index.runs.len() > MOST_RUNS {
                    return None;
                }
            }
        }
        Some(index)
    }

    /// The run that is `note` and then `tail`.
    fn extend(&mut self, tail: RunId, note: NoteId) -> RunId {
        let Run { first_child, length, .. } = self.runs[tail as usize];
        let mut child = first_child;
        while child != NOWHERE {
            if self.runs[child as usize].first_note == note {
                return child;
            }
            child = self.runs[child as usize].next_sibling;
        }
        let new = self.runs.len() as RunId;
        self.runs[tail as usize].first_child = new;
        self.runs.push(Run { tail, length: length + 1, first_note: note, next_sibling: first_child, ..Run::default() });
        new
    }

    pub fn notes(&self) -> usize {
        self.rows.len() - 1
    }

    /// The length of the longest run that ends at `end`.
    pub fn reach(&self, end: usize) -> usize {
        self.rows[end].end - self.rows[end].start
    }

    pub fn id(&self, end: usize, length: usize) -> RunId {
        self.ending[self.rows[end].start + length - 1].0
    }

    pub fn run(&self, end: usize, length: usize) -> &Run {
        &self.runs[self.id(end, length) as usize]
    }

    /// Each position at which the same notes end as here, in order.
    pub fn ends_like(&self, end: usize, length: usize) -> impl Iterator<Item = usize> {
        let next = move |end: &usize| {
            let next = self.ending[self.rows[*end].start + length - 1].1;
            (next != NOWHERE).then_some(next as usize)
        };
        std::iter::successors(Some(self.run(end, length).first_end as usize), next)
    }
}
