//! What every importer needs to write source: safe names and comments, and indented lines.

mod names;
mod page;

pub(crate) use names::{Names, comment};
pub(crate) use page::Page;
