//! From `Script` consts to a program, and on to a cartridge.

use crate::Script;
use std::collections::HashSet;
use std::format;
use std::prelude::rust_2024::*;

use vcsnd_core::{Diagnostic, Diagnostics, Origin, Program, Quote, Settings, Span};
use vcsnd_lang::lex::{is_name, quote};
use vcsnd_lang::link::{Part, link};
use vcsnd_rom::Cartridge;

/// Joins [`Script`] consts into one program, in a build script or in any other program.
///
/// ```
/// use vcsnd::{Builder, Driver, Format, Script, sound_script};
///
/// const LOW: Script = sound_script! { MOVI AUDC, 6  MOVI AUDV, 8  WAIT 30 };
/// const HIGH: Script = sound_script! { MOVI AUDC, 4  MOVI AUDV, 8  WAIT 30 };
///
/// let builder = Builder::new().sound("low", LOW).sound("high", HIGH);
/// assert_eq!(builder.cartridge()?.bytes().len(), 4096);
///
/// let program = builder.program()?;
/// let files = Driver::build(&program)?.export(Format::Dasm)?;
/// assert_eq!(files.len(), 2);
/// # Ok::<(), vcsnd::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    sounds: Vec<(String, Script)>,
    settings: Settings,
}

impl Builder {
    /// No sounds yet.
    pub fn new() -> Builder {
        Builder::default()
    }

    /// Adds a sound under this name. Sounds are numbered from 0 in the order in which they are added.
    pub fn sound(mut self, name: impl Into<String>, script: Script) -> Builder {
        self.sounds.push((name.into(), script));
        self
    }

    /// Chooses the TV standard, the size, the back end and so on.
    pub fn settings(mut self, settings: Settings) -> Builder {
        self.settings = settings;
        self
    }

    /// The sounds as one checked program, for a [`Model`](crate::Model) or a [`Driver`](crate::Driver).
    pub fn program(&self) -> Result<Program, Diagnostics> {
        self.check_names()?;
        let parts =
            self.sounds.iter().map(|(name, script)| Part { name, header: script.header, bytes: script.bytes() });
        let names = Names(self.sounds.iter().map(|(name, _)| name.clone()).collect());
        let program = link(&parts.collect::<Vec<_>>(), &self.settings).map_err(|errors| self.name_sounds(&errors))?;
        Ok(program.within(&Origin::new(names)))
    }

    /// A jukebox cartridge that plays the sounds.
    pub fn cartridge(&self) -> Result<Cartridge, Diagnostics> {
        Cartridge::build(&self.program()?).map_err(|errors| self.name_sounds(&errors))
    }

    /// There is no source to point into, so each place becomes the name of its sound.
    fn name_sounds(&self, diagnostics: &Diagnostics) -> Diagnostics {
        let mut named = Diagnostics::default();
        for mut diagnostic in diagnostics.iter().cloned() {
            let sound = diagnostic.span.take().map(|span| format!("`{}`", self.sounds[span.file.0 as usize].0));
            if let Some(sound) = sound.filter(|sound| !diagnostic.message.contains(sound)) {
                diagnostic.message = format!("in {sound}: {}", diagnostic.message);
            }
            diagnostic.related.clear();
            named.push(diagnostic);
        }
        named
    }

    fn check_names(&self) -> Result<(), Diagnostics> {
        let mut errors = Diagnostics::default();
        let mut refuse = |message: String, help: &str| errors.push(Diagnostic::error(None, message).help(help));
        if self.sounds.is_empty() {
            refuse("the builder has no sound".to_owned(), "add one with `Builder::sound`");
        }
        let mut seen = HashSet::new();
        for (name, _) in &self.sounds {
            if !is_name(name) {
                let help = "a name is ASCII letters, digits and `_`, does not start with a digit, and is no register's";
                refuse(format!("{} cannot be a sound's name", quote(name)), help);
            } else if !seen.insert(name) {
                refuse(format!("two sounds are called `{name}`"), "rename one of them");
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }
}

/// The sounds of a linked program, for the errors of later stages. A span's file is the number of its sound.
struct Names(Vec<String>);

impl Quote for Names {
    fn quote(&self, span: Span) -> Option<String> {
        Some(format!("--> the sound `{}`\n", self.0.get(span.file.0 as usize)?))
    }
}

impl Script {
    /// A program whose one sound, number 0, is this.
    ///
    /// ```
    /// use vcsnd::{Channel, Model, sound_script};
    ///
    /// let program = sound_script! { MOVI AUDV, 8  DONE }.program();
    /// let mut model = Model::new(&program);
    /// model.play(program.sound("sound").unwrap(), Channel::Zero);
    /// assert_eq!(model.update()[0].audv, 8);
    /// assert_eq!(model.update()[0].audv, 0);
    /// ```
    pub fn program(&self) -> Program {
        let program = Builder::new().sound("sound", *self).program();
        program.expect("the macro has compiled and checked this sound")
    }

    /// The first `frames` frames of this sound on channel 0, as 16-bit samples.
    ///
    /// ```
    /// use vcsnd::{SampleRate, sound_script};
    ///
    /// let beep = sound_script! { MOVI AUDC, 4  MOVI AUDF, 17  MOVI AUDV, 8  WAIT 30 };
    /// assert!(beep.record(30, SampleRate::default()).iter().any(|sample| *sample > 4000));
    /// ```
    #[cfg(feature = "audio")]
    pub fn record(&self, frames: u32, rate: crate::SampleRate) -> Vec<i16> {
        let program = self.program();
        let mut performance = crate::Performance::new(&program);
        performance.play(crate::SoundId(0), crate::Channel::Zero, 0);
        performance.record(frames, rate).collect()
    }
}
