//! Names that cannot clash wherever a routine or a table is printed.

use crate::limits::MAX_NAME_LENGTH;
use std::collections::HashMap;
use vcsnd_core::ir::Module;

/// Room for an underscore and a number.
const SUFFIX_LENGTH: usize = 12;

#[derive(Default)]
pub struct Names {
    /// Each name in use, with the last number that was put after it.
    taken: HashMap<String, usize>,
}

impl Names {
    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains_key(name)
    }

    /// Reserves the names that a game sees.
    pub fn reserve_public(&mut self, module: &Module) {
        let sounds = module.sounds.iter().map(|sound| &sound.name);
        let inputs = module.inputs.iter().map(|input| &input.name);
        let outputs = module.outputs.iter().map(|output| &output.name);
        self.taken.extend(sounds.chain(inputs).chain(outputs).map(|name| (name.clone(), 1)));
    }

    /// `wanted`, with a number after it if it is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let stem = &wanted[..wanted.len().min(MAX_NAME_LENGTH - SUFFIX_LENGTH)];
        let mut name = wanted.to_owned();
        while self.is_taken(&name) {
            let number = self.taken.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{stem}_{number}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}
