//! What a program's driver costs, and whether it keeps to its budgets.

use vcsnd_core::{Diagnostics, Program, SoundId};
use vcsnd_report::Report;
use vcsnd_rom::Costs;

/// The figures of a program's report. They may take seconds to find.
#[derive(Clone, Debug, Default)]
pub struct Measurement {
    costs: Option<Costs>,
    /// For each sound, the bytes that are its own and those that it shares.
    bytes: Vec<Option<(usize, usize)>>,
    errors: Diagnostics,
}

impl Measurement {
    /// Builds the driver, and plays each sound on it.
    pub fn new(program: &Program) -> Measurement {
        match Report::new(program) {
            Ok(report) => Measurement {
                costs: report.costs().cloned(),
                bytes: program.sounds().map(|(sound, _)| report.bytes_of(sound)).collect(),
                errors: report.problems().clone(),
            },
            Err(errors) => Measurement { errors, ..Measurement::default() },
        }
    }

    /// Each budget that is missed, or why there can be no driver.
    pub fn errors(&self) -> &Diagnostics {
        &self.errors
    }

    /// The costs of `sound` and of its driver, in Markdown.
    pub(crate) fn describe(&self, sound: SoundId) -> Option<String> {
        let (costs, (own, shared)) = (self.costs.as_ref()?, (*self.bytes.get(sound.index())?)?);
        let shared = if shared > 0 { format!(" and {shared} that it shares") } else { String::new() };
        Some(format!(
            "Sound {} has {own} bytes of its own{shared}. Alone, it takes at most {} cycles a frame.\n\n\
             The whole driver takes {} bytes of ROM, {} of RAM, and at most {} cycles a frame.",
            sound.index(),
            costs.sounds[sound.index()].worst_frame,
            costs.rom,
            costs.ram,
            costs.worst_frame,
        ))
    }
}
