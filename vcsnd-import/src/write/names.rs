//! Puts a file's names and text into source, where they can mean nothing else.

use std::collections::HashMap;

const MAX_NAME_LENGTH: usize = 64;

/// Hands out identifiers that differ even when upper-cased, as an export's symbols are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// Each name in use, upper-cased, with the last number that was put after it.
    taken: HashMap<String, usize>,
}

impl Names {
    /// A new identifier, as like `wanted` as it can be. `kind`, a plain word such as `song`, stands in for a name
    /// that has no letter or digit, and goes before one that starts with a digit or names a register.
    pub fn claim(&mut self, wanted: &str, kind: &str) -> String {
        let base = identifier(wanted, kind);
        let mut name = base.clone();
        while self.taken.contains_key(&name.to_ascii_uppercase()) {
            let number = self.taken.entry(base.to_ascii_uppercase()).or_insert(1);
            *number += 1;
            name = format!("{base}_{number}");
        }
        self.taken.insert(name.to_ascii_uppercase(), 1);
        name
    }
}

fn identifier(wanted: &str, kind: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu(wanted, " ");
    let words = ascii.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    name.truncate(MAX_NAME_LENGTH);
    if name.bytes().all(|letter| letter == b'_') {
        kind.to_owned()
    } else if name.starts_with(|first: char| first.is_ascii_digit()) || is_like_a_register(&name) {
        format!("{kind}_{name}")
    } else {
        name
    }
}

/// Covers the misspellings that the parser corrects, such as `R8` and `AUDV0`.
fn is_like_a_register(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    match stem {
        "R" | "REG" => stem.len() < name.len(),
        _ => matches!(stem.strip_suffix('X').unwrap_or(stem), "AUDC" | "AUDF" | "AUDV"),
    }
}

/// `text` as one `//` comment, with no line break in or after it.
pub(crate) fn comment(text: &str) -> String {
    let is_direction_mark = |letter| matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control() || is_direction_mark(letter));
    let words = words.filter(|word| !word.is_empty());
    words.fold("//".to_owned(), |line, word| line + " " + word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_a_distinct_identifier() {
        let mut names = Names::default();
        for (wanted, given) in [
            ("_Laser", "_Laser"),
            ("_laser", "_laser_2"),
            ("_LASER_2", "_LASER_2_2"),
            (" Kick (soft)!", "Kick_soft"),
            ("808", "drum_808"),
            ("Fée", "Fee"),
            ("Fe\u{301}e", "Fee_2"),
            ("Бас", "Bas"),
            ("?!", "drum"),
            ("_", "drum_2"),
            ("r0", "drum_r0"),
            ("AUDVx", "drum_AUDVx"),
            ("audf1", "drum_audf1"),
            ("r", "r"),
            ("stop", "stop"),
        ] {
            assert_eq!(names.claim(wanted, "drum"), given);
        }
    }

    #[test]
    fn text_stays_on_its_line() {
        assert_eq!(comment("a\n} b\u{2028}c\0"), "// a } b c");
    }
}
