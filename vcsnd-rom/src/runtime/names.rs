//! The names by which a game knows the driver's entry points and variables.

use super::setter;
use crate::asm::Name;
use crate::engine::{AUDV, TEMP, input, output};
use vcsnd_core::ir::Module;
use vcsnd_core::{Call, InputId, OutputId};

/// The symbol that a game knows `name` by, if it has one, without a bank's suffix.
pub(crate) fn public_name(module: &Module, name: Name) -> Option<String> {
    let number = name.number.unwrap_or(0) as usize;
    if name == setter(InputId(number)).name {
        Some(format!("vcsnd_set_{}", module[InputId(number)].name))
    } else if name == input(InputId(number)).name {
        Some(format!("vcsnd_in_{}", module[InputId(number)].name))
    } else if name == output(OutputId(number)).name {
        Some(format!("vcsnd_out_{}", module[OutputId(number)].name))
    } else if name == TEMP.name {
        Some("vcsnd_temp".to_owned())
    } else if name == AUDV.name && module.settings.calls.contains(&Call::Volumes) {
        Some("vcsnd_volumes".to_owned())
    } else {
        name.stem.starts_with("vcsnd_").then(|| name.stem.to_owned())
    }
}
