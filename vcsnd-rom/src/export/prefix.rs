//! The word that an export's symbols and files start with.

use std::fmt;
use std::str::FromStr;

const DEFAULT: &str = "vcsnd";
const MAX_LENGTH: usize = 24;

/// What stands in place of `vcsnd` in an export's symbols and file names, so that a game can have two drivers.
///
/// With the prefix `title`, `vcsnd_update` is `title_update` and `SOUND_THEME` is `TITLE_SOUND_THEME`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prefix(String);

impl Default for Prefix {
    fn default() -> Prefix {
        Prefix(DEFAULT.to_owned())
    }
}

impl fmt::Display for Prefix {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

impl FromStr for Prefix {
    type Err = String;

    fn from_str(word: &str) -> Result<Prefix, String> {
        let is_name = word.starts_with(|first: char| first.is_ascii_alphabetic())
            && word.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
        if !is_name || word.len() > MAX_LENGTH {
            return Err(format!("expected up to {MAX_LENGTH} letters, digits and underscores, with a letter first"));
        }
        if word.rsplit_once('_').is_some_and(|(_, end)| end.parse::<u32>().is_ok()) {
            return Err("it cannot end in `_` and a number, which is how a bank's files end".to_owned());
        }
        Ok(Prefix(word.to_owned()))
    }
}

impl Prefix {
    /// A symbol or a file name, from its default spelling. The rest of it may be the user's, and is left alone.
    pub(super) fn name(&self, name: &str) -> String {
        let upper = self.0.to_uppercase();
        match (name.strip_prefix(DEFAULT), name.strip_prefix("VCSND")) {
            _ if self.0 == DEFAULT => name.to_owned(),
            (Some(rest), _) => format!("{self}{rest}"),
            (_, Some(rest)) => format!("{upper}{rest}"),
            _ => format!("{upper}_{name}"),
        }
    }

    /// Our own text, with every symbol and file name in it renamed.
    pub(super) fn text(&self, text: &str) -> String {
        let renamed = |word: &str| match ["vcsnd_", "vcsnd.", "VCSND_"].iter().any(|start| word.starts_with(start)) {
            true => self.name(word),
            false => word.to_owned(),
        };
        text.split_inclusive(|character: char| !character.is_ascii_alphanumeric() && character != '_')
            .map(renamed)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_a_name_changes() {
        let title: Prefix = "title".parse().unwrap();
        assert_eq!(title.name("vcsnd_set_vcsnd_x"), "title_set_vcsnd_x");
        assert_eq!(title.name("SOUND_VCSND"), "TITLE_SOUND_VCSND");
        assert_eq!(
            title.text("vcsnd says: (vcsnd_temp+VCSND_TEMP_SIZE) in vcsnd.s"),
            "vcsnd says: (title_temp+TITLE_TEMP_SIZE) in title.s"
        );
    }

    #[test]
    fn a_prefix_is_a_name_in_every_assembler() {
        for word in ["", "1up", "_x", "a-b", "../a", "é", "level_1", &"a".repeat(25)] {
            assert!(word.parse::<Prefix>().is_err(), "{word}");
        }
        assert!("Level1_a".parse::<Prefix>().is_ok());
    }
}
