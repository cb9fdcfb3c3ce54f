//! The limit on the checker's work. It counts operations rather than time, so every machine gives the same verdict.

/// The work did not fit in its limit.
#[derive(Clone, Copy)]
pub struct Exhausted;

/// Work that may still be done. One unit is about one instruction run, or one word stored.
pub struct Effort {
    left: usize,
}

impl Effort {
    const PROGRAM: usize = 40_000_000;

    pub fn for_program() -> Effort {
        Effort { left: Effort::PROGRAM }
    }

    pub fn left(&self) -> usize {
        self.left
    }

    /// What one analysis may spend on precision that it could do without, up to `wanted`.
    /// Half of a program's effort is never offered, so that its last scripts are still proved.
    pub fn spare(&self, wanted: usize) -> usize {
        wanted.min(self.left.saturating_sub(Effort::PROGRAM / 2) / 4)
    }

    pub fn spend(&mut self, units: usize) -> Result<(), Exhausted> {
        if units > self.left {
            self.left = 0;
            return Err(Exhausted);
        }
        self.left -= units;
        Ok(())
    }

    /// Lets `work` spend at most `limit` of this effort.
    pub fn within<T>(&mut self, limit: usize, work: impl FnOnce(&mut Effort) -> T) -> T {
        let granted = limit.min(self.left);
        let mut part = Effort { left: granted };
        let result = work(&mut part);
        self.left -= granted - part.left;
        result
    }
}
