//! Puts tables around the code so that none that is read in every frame crosses a page, which would cost a cycle.

use super::Code;

const PAGE: usize = 256;

/// The search takes twice as long for each table, so any further ones simply follow the rest.
const MOST_MOVED: usize = 9;

/// Labelled bytes that can lie anywhere in the driver.
#[derive(Clone, Debug)]
pub struct Table {
    pub code: Code,
    /// Whether the update reads it with an index, so that a page boundary inside it costs time.
    pub is_hot: bool,
}

/// What goes before the driver's code, and what after it.
#[derive(Clone, Debug, Default)]
pub struct Arrangement {
    pub before: Code,
    pub after: Code,
}

impl Table {
    /// The bytes to skip if it would start at `offset`. One that is longer than a page crosses anyway.
    fn padding(&self, offset: usize) -> usize {
        let size = self.code.size();
        let crosses = self.is_hot && size <= PAGE && offset % PAGE + size > PAGE;
        if crosses { offset.next_multiple_of(PAGE) - offset } else { 0 }
    }
}

impl Arrangement {
    /// The order that needs the least padding, in a driver that starts on a page and has `code_size` bytes of code.
    pub fn within_pages(tables: &[Table], code_size: usize) -> Arrangement {
        // Part 0 is the code, and part `n` is table `n - 1`.
        let end_of = |part: usize, offset: usize| match part.checked_sub(1) {
            Some(table) => offset + tables[table].padding(offset) + tables[table].code.size(),
            None => offset + code_size,
        };
        // For each set of parts, as a mask: where they end at best, and in which order.
        let moved = 1 + tables.len().min(MOST_MOVED);
        let mut tightest: Vec<(usize, Vec<usize>)> = vec![(0, Vec::new())];
        for set in 1..1_usize << moved {
            let with_last = (0..moved).filter(|part| set & 1 << part != 0).map(|last| {
                let (offset, order) = &tightest[set ^ 1 << last];
                (end_of(last, *offset), [&order[..], &[last]].concat())
            });
            tightest.push(with_last.min().expect("the set has a part"));
        }
        let (_, order) = tightest.pop().unwrap_or_default();

        let mut arrangement = Arrangement::default();
        let (mut side, mut offset) = (&mut arrangement.before, 0);
        for part in order.into_iter().chain(moved..=tables.len()) {
            if let Some(table) = part.checked_sub(1).map(|table| &tables[table]) {
                if table.padding(offset) > 0 {
                    side.data(vec![0; table.padding(offset)]);
                    side.note("so that the next table lies in one page, if the driver starts on one");
                }
                side.append(&table.code);
            } else {
                side = &mut arrangement.after;
            }
            offset = end_of(part, offset);
        }
        arrangement
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bytes before and after the code.
    fn sides(hot_tables: &[usize], code_size: usize) -> [usize; 2] {
        let table = |size: &usize| Table { code: Code::new().data(vec![1; *size]).clone(), is_hot: true };
        let tables: Vec<Table> = hot_tables.iter().map(table).collect();
        let Arrangement { before, after } = Arrangement::within_pages(&tables, code_size);
        [before.size(), after.size()]
    }

    #[test]
    fn the_code_takes_the_place_of_padding() {
        assert_eq!(sides(&[50, 50], 100), [0, 100]);
        assert_eq!(sides(&[200, 200], 100), [200, 200]);
        assert_eq!(sides(&[200, 200], 40), [0, 416]);
    }
}
