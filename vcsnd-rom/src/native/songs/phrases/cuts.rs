//! The search's current cuts. Their size is kept up to date as they change, and a change can be undone.

use super::index::{Index, RunId};

/// How the phrases use a run of notes.
#[derive(Clone, Copy, Default)]
struct Use {
    entries: u32,
    /// How many runs in use are one note longer and end like it. If there is one, this run is stored for nothing.
    extensions: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// Of the order list.
    pub entries: usize,
    /// Of the phrases that are not the tail of another.
    pub notes: usize,
    /// How many different notes end a phrase.
    pub last_notes: usize,
    /// How many entries end on a brief note.
    pub brief_endings: usize,
}

pub struct Cuts<'a> {
    index: &'a Index,
    /// For each note.
    is_brief: Vec<bool>,
    /// For each position, the length of the phrase that ends there, or 0.
    pub lengths: Vec<u8>,
    uses: Vec<Use>,
    size: Size,
    /// Positions that have changed, with the lengths that they had.
    journal: Vec<(usize, usize)>,
}

impl<'a> Cuts<'a> {
    pub fn new(index: &'a Index, is_brief: Vec<bool>, lengths: &[u8]) -> Cuts<'a> {
        let uses = vec![Use::default(); index.runs.len()];
        let mut cuts =
            Cuts { index, is_brief, lengths: vec![0; lengths.len()], uses, size: Size::default(), journal: Vec::new() };
        for (end, length) in lengths.iter().enumerate() {
            cuts.store(end, usize::from(*length));
        }
        cuts
    }

    pub fn size(&self) -> Size {
        Size { last_notes: self.uses[0].extensions as usize, ..self.size }
    }

    pub fn length(&self, end: usize) -> usize {
        self.lengths[end] as usize
    }

    /// The end of the phrase that holds the note after `position`.
    pub fn end_after(&self, position: usize) -> usize {
        let mut end = position + 1;
        while self.lengths[end] == 0 {
            end += 1;
        }
        end
    }

    /// How often the phrase that ends at `end` is played.
    pub fn entries(&self, end: usize) -> usize {
        self.uses[self.index.id(end, self.length(end)) as usize].entries as usize
    }

    /// Makes the notes from `start` to `end` one phrase. What is left of the phrases at its edges stays.
    pub fn impose(&mut self, start: usize, end: usize) {
        let mut old_end = self.end_after(start);
        let old_start = old_end - self.length(old_end);
        if old_start < start {
            self.set(start, start - old_start);
        }
        while old_end < end {
            self.set(old_end, 0);
            old_end = self.end_after(old_end);
        }
        if old_end > end {
            self.set(old_end, old_end - end);
        }
        self.set(end, end - start);
    }

    pub fn commit(&mut self) {
        self.journal.clear();
    }

    pub fn undo(&mut self) {
        while let Some((end, length)) = self.journal.pop() {
            self.store(end, length);
        }
    }

    fn set(&mut self, end: usize, length: usize) {
        if self.length(end) != length {
            self.journal.push((end, self.length(end)));
            self.store(end, length);
        }
    }

    fn store(&mut self, end: usize, length: usize) {
        if length > 0 {
            self.add(self.index.id(end, length));
            self.size.brief_endings += usize::from(self.is_brief[end - 1]);
        }
        if self.length(end) > 0 {
            self.remove(self.index.id(end, self.length(end)));
            self.size.brief_endings -= usize::from(self.is_brief[end - 1]);
        }
        self.lengths[end] = length as u8;
    }

    fn is_used(&self, run: usize) -> bool {
        run == 0 || self.uses[run].entries > 0 || self.uses[run].extensions > 0
    }

    fn add(&mut self, id: RunId) {
        let mut run = id as usize;
        let mut was_used = self.is_used(run);
        self.uses[run].entries += 1;
        self.size.entries += 1;
        if !was_used {
            self.size.notes += self.index.runs[run].length as usize;
        }
        while !was_used {
            run = self.index.runs[run].tail as usize;
            was_used = self.is_used(run);
            if was_used && self.uses[run].extensions == 0 {
                self.size.notes -= self.index.runs[run].length as usize;
            }
            self.uses[run].extensions += 1;
        }
    }

    fn remove(&mut self, id: RunId) {
        let mut run = id as usize;
        self.uses[run].entries -= 1;
        self.size.entries -= 1;
        let mut is_used = self.is_used(run);
        if !is_used {
            self.size.notes -= self.index.runs[run].length as usize;
        }
        while !is_used {
            run = self.index.runs[run].tail as usize;
            self.uses[run].extensions -= 1;
            is_used = self.is_used(run);
            if is_used && self.uses[run].extensions == 0 {
                self.size.notes += self.index.runs[run].length as usize;
            }
        }
    }
}
