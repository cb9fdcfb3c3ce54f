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
    pub bytes: &'a [u8],
    /// The bytes as text, with no byte-order mark, and `\n` for each line break.
    pub text: &'a str,
    pub options: &'a Options,
}

impl Input<'_> {
    /// The first lines of the source. They state the TV standard that the user names, or else `own_tv`.
    pub fn heading(&self, own_tv: Option<Tv>) -> String {
        let origin = comment(&format!("Imported from {}.", self.name));
        match self.options.tv.or(own_tv) {
            Some(tv) => format!("{origin}\n\ntv {tv}\n\n"),
            None => format!("{origin}\n\n"),
        }
    }
}
