//! A unit's own numbers for the inputs and outputs that it uses.

use crate::{InputId, OutputId};

/// Each list is in the order of first use, so a unit's bytes do not depend on what else its program declares.
#[derive(Clone, Default)]
pub struct Links {
    pub inputs: Vec<InputId>,
    pub outputs: Vec<OutputId>,
}

fn number<T: PartialEq>(list: &mut Vec<T>, member: T) -> u8 {
    let position = list.iter().position(|other| *other == member);
    position.unwrap_or_else(|| {
        list.push(member);
        list.len() - 1
    }) as u8
}

impl Links {
    pub(super) fn input(&mut self, input: InputId) -> u8 {
        number(&mut self.inputs, input)
    }

    pub(super) fn output(&mut self, output: OutputId) -> u8 {
        number(&mut self.outputs, output)
    }
}
