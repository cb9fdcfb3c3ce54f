//! What a vcsnd program sounds like and what it costs, as a web page or as JSON.
//!
//! It uses no files, threads or clocks, so it runs wherever the compiler does.
//!
//! ```
//! use vcsnd_core::Settings;
//! use vcsnd_lang::{Sources, compile};
//!
//! let program = compile(Sources::new().add_text("beep.vcsnd", "MOVI AUDV, 8  WAIT 30"), &Settings::default())?;
//! let report = vcsnd_report::Report::new(&program)?;
//! assert!(report.html().contains("<title>beep.vcsnd</title>"));
//! assert!(report.json().contains("\"rom_bytes\""));
//! # Ok::<(), vcsnd_core::Diagnostics>(())
//! ```
#![deny(missing_docs)]

// `study` plays and measures the program. `figures` and `page` only lay out what it found.
mod figures;
mod page;
mod study;

use std::fmt;
use study::Study;
use vcsnd_core::{Diagnostics, Program, SoundId};
use vcsnd_rom::Costs;

/// The notes, bytes and cycles of a program's sounds, on the driver that an export would hold.
pub struct Report<'a>(Study<'a>);

impl<'a> Report<'a> {
    /// Builds the driver and plays each sound on it.
    ///
    /// Fails if there are more sounds than a driver can number. Any other trouble is one of the
    /// [`problems`](Self::problems), since the report is the place to look for its cause.
    pub fn new(program: &'a Program) -> Result<Report<'a>, Diagnostics> {
        Study::new(program).map(Report)
    }

    /// Why an export would fail: the budgets that are missed, or the sounds that do not fit.
    pub fn problems(&self) -> &Diagnostics {
        &self.0.problems
    }

    /// `None` if the sounds fit no driver.
    #[doc(hidden)]
    pub fn costs(&self) -> Option<&Costs> {
        self.0.costs.as_ref()
    }

    /// The bytes that are the sound's own, and those that it shares.
    #[doc(hidden)]
    pub fn bytes_of(&self, sound: SoundId) -> Option<(usize, usize)> {
        Some((self.0.sounds.get(sound.index())?.measures.as_ref()?.bytes, self.0.shared_bytes(sound)))
    }

    /// What `assets/chart.js` draws.
    #[doc(hidden)]
    pub fn charts(&self) -> serde_json::Value {
        page::charts(&self.0)
    }

    /// One web page, which needs no other file.
    pub fn html(&self) -> String {
        page::page(&self.0).into_string()
    }

    /// The figures, with the keys that the manual lists.
    pub fn json(&self) -> String {
        format!("{:#}\n", figures::figures(&self.0))
    }
}

impl fmt::Debug for Report<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Report").field("costs", &self.0.costs).finish_non_exhaustive()
    }
}
