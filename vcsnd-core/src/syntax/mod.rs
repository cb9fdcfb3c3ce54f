//! From text or tokens to a [`Module`].

use crate::ir::Module;
use crate::{Diagnostics, Settings, Sources};

/// Parses and resolves every file. After an error the module is still well formed, with the damaged blocks marked.
pub fn read(_sources: &Sources, _settings: &Settings, _diagnostics: &mut Diagnostics) -> Module {
    todo!()
}
