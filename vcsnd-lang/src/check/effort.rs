//! The limit on the checker's work. It counts operations rather than time, so every machine gives the same verdict.

/// The work did not fit in its limit.
#[derive(Clone, Copy, Debug)]
pub struct Exhausted;

/// Work that may still be done. One unit is about one instruction run, or one word stored.
#[derive(Debug)]
pub struct Effort {
    left: usize,
    /// The part of it that may go on precision that an analysis could do without.
    spare: usize,
}

impl Effort {
    const PROGRAM: usize = 100_000_000;

    pub fn for_program() -> Effort {
        Effort { left: Effort::PROGRAM, spare: 0 }
    }

    pub fn left(&self) -> usize {
        self.left
    }

    pub fn allow_spare(&mut self, units: usize) {
        self.spare = units;
    }

    /// What one analysis may take of the spare effort, up to `wanted`. Most of it is kept for those that follow.
    pub fn spare(&self, wanted: usize) -> usize {
        wanted.min(self.spare / 4)
    }

    pub fn spend(&mut self, units: usize) -> Result<(), Exhausted> {
        if units > self.left {
            self.left = 0;
            return Err(Exhausted);
        }
        self.left -= units;
        self.spare = self.spare.saturating_sub(units);
        Ok(())
    }

    /// Lets `work` spend at most `limit` of this effort.
    pub fn within<T>(&mut self, limit: usize, work: impl FnOnce(&mut Effort) -> T) -> T {
        let granted = limit.min(self.left);
        let mut part = Effort { left: granted, spare: 0 };
        let result = work(&mut part);
        let spent = granted - part.left;
        self.left -= spent;
        self.spare = self.spare.saturating_sub(spent);
        result
    }
}
