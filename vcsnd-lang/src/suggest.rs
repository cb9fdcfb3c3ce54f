//! "Did you mean".

/// With these two, a suggestion takes a bounded time, however many names a program has.
const MAX_CANDIDATES: usize = 2_000;
const MAX_LENGTH: usize = 40;

/// Help that offers the candidate nearest to `name`, if one is near enough to be a slip.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, &candidates.into_iter().take(MAX_CANDIDATES).collect::<Vec<_>>())
}

/// Apart, so that it is compiled once.
fn nearest(name: &str, candidates: &[&str]) -> Option<String> {
    let tolerance = name.len().max(3) / 3;
    let is_comparable = |other: &&&str| name.len() <= MAX_LENGTH && other.len().abs_diff(name.len()) <= tolerance;
    let measured =
        candidates.iter().filter(is_comparable).map(|other| (distance(name.as_bytes(), other.as_bytes()), other));
    let (distance, nearest) = measured.min_by_key(|(distance, _)| *distance)?;
    (distance <= tolerance && distance < name.len()).then(|| format!("did you mean `{nearest}`?"))
}

/// How many letters must be added, dropped, changed or swapped with a neighbour. Letter case is free.
fn distance(left: &[u8], right: &[u8]) -> usize {
    let same = |i: usize, j: usize| left[i].eq_ignore_ascii_case(&right[j]);
    let mut rows: [Vec<usize>; 3] = [(); 3].map(|()| (0..=right.len()).collect::<Vec<_>>());
    for i in 0..left.len() {
        rows.rotate_left(1);
        let [before, above, row] = &mut rows;
        row[0] = i + 1;
        for j in 0..right.len() {
            let changed = above[j] + usize::from(!same(i, j));
            row[j + 1] = changed.min(above[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j) {
                row[j + 1] = row[j + 1].min(before[j - 1] + 1);
            }
        }
    }
    rows[2][right.len()]
}

/// "`a`, `b` or `c`".
pub fn one_of(words: &[&str]) -> String {
    match words {
        [] => String::new(),
        [only] => format!("`{only}`"),
        [others @ .., last] => format!("`{}` or `{last}`", others.join("`, `")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_found_and_other_words_are_not() {
        let suggest = |name| did_you_mean(name, ["loop", "wobble", "x"]);
        for slip in ["lopo", "LOOP", "lop", "looop", "loap"] {
            assert_eq!(suggest(slip).as_deref(), Some("did you mean `loop`?"));
        }
        assert_eq!(suggest("fade"), None);
        assert_eq!(suggest("y"), None);
    }
}
