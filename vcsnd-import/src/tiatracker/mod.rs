//! TIATracker's `.ttt` songs.

use crate::{Input, Place, Remark};

pub(crate) fn import(input: &Input<'_>, _warnings: &mut Vec<Remark>) -> Result<String, Remark> {
    let song = input.stem;
    Err(Place::File.remark(format!("cannot read the TIATracker song `{song}` yet")))
}
