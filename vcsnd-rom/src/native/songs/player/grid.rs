//! Numbers a dictionary's words so that their low bits tell their envelope.
//!
//! Write the numbers in rows of 8, say, and give each column words of one kind: those with the same envelope. The table
//! of envelopes then needs a byte for each column and not for each word, and the player finds it with `and #7`.

/// Which word has each number, and the width of the rows.
#[derive(Clone)]
pub struct Grid {
    /// A power of two.
    pub width: usize,
    /// Row after row. The first row has a word in each column that is used.
    pub words: Vec<Option<usize>>,
    pub columns: usize,
}

impl Grid {
    /// `kinds` lists the words of each kind. Returns the grid with the fewest bytes, if one has at most `numbers` cells.
    pub fn smallest(kinds: &[Vec<usize>], numbers: usize, bytes: impl Fn(&Grid) -> usize) -> Option<Grid> {
        let widths = (0..=7).map(|power| 1 << power);
        let fitting = widths.filter_map(|width| (1..=numbers / width).find_map(|rows| Grid::new(kinds, width, rows)));
        fitting.min_by_key(bytes)
    }

    fn new(kinds: &[Vec<usize>], width: usize, rows: usize) -> Option<Grid> {
        let mut shares: Vec<usize> = kinds.iter().map(|words| words.len().div_ceil(rows)).collect();
        let in_last_row = |kind: usize, share: usize| kinds[kind].len().saturating_sub(share * (rows - 1));
        // A spare column costs a byte, and is worth it where it takes several words out of the last row.
        for _ in 0..width.checked_sub(shares.iter().sum())? {
            let relief = |kind: &usize| in_last_row(*kind, shares[*kind]).min(rows - 1);
            if let Some(kind) = (0..kinds.len()).filter(|kind| relief(kind) > 1).max_by_key(relief) {
                shares[kind] += 1;
            }
        }

        let mut columns: Vec<&[usize]> = Vec::new();
        for (kind, &share) in shares.iter().enumerate() {
            let (tall, short) = kinds[kind].split_at(in_last_row(kind, share) * rows);
            columns.extend(tall.chunks(rows).chain(short.chunks((rows - 1).max(1))));
        }
        columns.sort_by_key(|column| std::cmp::Reverse(column.len()));
        let cells = (0..rows * width).map(|number| columns.get(number % width)?.get(number / width).copied());
        let mut words: Vec<Option<usize>> = cells.collect();
        while words.pop_if(|word| word.is_none()).is_some() {}
        Some(Grid { width, words, columns: columns.len() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_has_one_number_in_a_column_of_its_kind() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let kind_of: Vec<usize> = (0..random.usize(1..60)).map(|_| random.usize(..4) * random.usize(..4)).collect();
            let words_of = |kind| (0..kind_of.len()).filter(|word| kind_of[*word] == kind).collect::<Vec<_>>();
            let kinds: Vec<_> = (0..10).map(words_of).filter(|words| !words.is_empty()).collect();
            let grid = Grid::smallest(&kinds, 128, |grid| grid.words.len() + grid.columns).unwrap();

            let mut numbered: Vec<usize> = grid.words.iter().flatten().copied().collect();
            numbered.sort();
            assert!(numbered.into_iter().eq(0..kind_of.len()));
            for (number, word) in grid.words.iter().enumerate() {
                let head = grid.words[number % grid.width];
                assert!(
                    word.is_none_or(
                        |word| number % grid.width < grid.columns && kind_of[word] == kind_of[head.unwrap()]
                    )
                );
            }
        }
    }
}
