//! What the user states about a file.

use crate::columns::Columns;
use vcsnd_core::Tv;

/// What a file cannot say about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The order of the values in a row of a batari Basic table. By default, one of the two usual orders.
    pub columns: Option<Columns>,
    /// The TV standard that the source states. By default, the file's own, or else NTSC.
    pub tv: Option<Tv>,
}
