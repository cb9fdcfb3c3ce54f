//! A module together with its proof.

use crate::ir::Module;
use crate::proof::Proof;
use crate::{Diagnostics, InputId, Origin, OutputId, SoundId, Tv};

/// A program that has been proved safe: every frame ends, and every index is in range.
#[derive(Clone, Debug)]
pub struct Program {
    module: Module,
    proof: Proof,
    warnings: Diagnostics,
    origin: Origin,
}

impl Program {
    /// For the checker, once it has found no error.
    #[doc(hidden)]
    pub fn proven(module: Module, proof: Proof, warnings: Diagnostics) -> Program {
        Program { module, proof, warnings, origin: Origin::default() }
    }

    /// The same, with the source that its spans point into.
    #[doc(hidden)]
    pub fn within(self, origin: &Origin) -> Program {
        Program { warnings: self.warnings.within(origin), origin: origin.clone(), ..self }
    }

    #[doc(hidden)]
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Makes the errors of a later stage able to show their places.
    #[doc(hidden)]
    pub fn located<T>(&self, stage: impl FnOnce() -> Result<T, Diagnostics>) -> Result<T, Diagnostics> {
        stage().map_err(|errors| errors.within(&self.origin))
    }

    /// The warnings that the source does not allow.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The TV standard that the songs were tuned and timed for.
    pub fn tv(&self) -> Tv {
        self.module.settings.tv.unwrap_or(Tv::Ntsc)
    }

    /// Every script, effect and song with its name, in source order.
    pub fn sounds(&self) -> impl Iterator<Item = (SoundId, &str)> {
        let sounds = self.module.startable().iter().enumerate();
        sounds.map(|(number, sound)| (SoundId(number), sound.name.as_str()))
    }

    /// The script or song of this name.
    pub fn sound(&self, name: &str) -> Option<SoundId> {
        self.sounds().find(|(_, other)| *other == name).map(|(sound, _)| sound)
    }

    /// The input of this name.
    pub fn input(&self, name: &str) -> Option<InputId> {
        self.module.inputs.iter().position(|input| input.name == name).map(InputId)
    }

    /// The published register of this name.
    pub fn output(&self, name: &str) -> Option<OutputId> {
        self.module.outputs.iter().position(|output| output.name == name).map(OutputId)
    }

    #[doc(hidden)]
    pub fn module(&self) -> &Module {
        &self.module
    }

    #[doc(hidden)]
    pub fn proof(&self) -> &Proof {
        &self.proof
    }
}
