//! Help for a misspelt word.

use strsim::osa_distance;

/// With these two, a suggestion takes a bounded time, however many names a program has.
const MAX_CANDIDATES: usize = 2_000;
const MAX_LENGTH: usize = 40;

/// The first of the candidates that are nearest to `name`, if they are near enough for a slip of the fingers.
///
/// Each letter that is added, dropped, changed or swapped with its neighbour counts as one. Letter case is free.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let tolerance = name.len().max(3) / 3;
    let is_comparable = |other: &&str| name.len() <= MAX_LENGTH && other.len().abs_diff(name.len()) <= tolerance;
    let measure = |other: &'a str| (osa_distance(&name.to_ascii_lowercase(), &other.to_ascii_lowercase()), other);
    let measured = candidates.into_iter().take(MAX_CANDIDATES).filter(is_comparable).map(measure);
    let (distance, nearest) = measured.min_by_key(|(distance, _)| *distance)?;
    (distance <= tolerance && distance < name.len()).then_some(nearest)
}

/// Help that offers the [`nearest`] candidate. For a name in the source, `Diagnostic::suggest` adds a fix as well.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, candidates).map(|nearest| format!("did you mean `{nearest}`?"))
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
