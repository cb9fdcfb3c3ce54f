//! The file that is being imported.

use crate::options::Options;
use crate::write::comment;
use vcsnd_core::Tv;

/// What each importer is given.
pub(crate) struct Input<'a> {
    /// The file's name, without its folder.
    pub name: &'a str,
    /// The same without its extension.
    pub stem: &'a str,
    /// With no byte-order mark, and `\n` for each line break.
    pub text: &'a str,
    pub options: &'a Options,
}

impl Input<'_> {
    /// The first lines of the source. A program that has a song states its TV standard.
    pub fn heading(&self, has_song: bool) -> String {
        let origin = comment(&format!("Imported from {}.", self.name));
        match self.options.tv.or(has_song.then_some(Tv::Ntsc)) {
            Some(tv) => format!("{origin}\n\ntv {tv}\n\n"),
            None => format!("{origin}\n\n"),
        }
    }
}
