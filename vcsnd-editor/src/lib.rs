//! What an editor offers for vcsnd source: diagnostics with fixes, hover, completion, navigation and highlighting.
//!
//! It speaks of byte offsets and labels, and knows no protocol, file, thread or clock, so it runs in WebAssembly too.
//! It serves vcsnd's own tools, and may change in any release.
//!
//! The work has three stages, each slower than the last, so that a host can run the later ones in the background:
//! [`Analysis::new`] is quick enough for each keystroke, [`Analysis::prove`] runs the checker, and
//! [`Measurement::new`] builds the driver.
//!
//! ```
//! use vcsnd_editor::{Analysis, FileId, Position, Sources};
//!
//! let mut sources = Sources::new();
//! sources.add_text("beep.vcsnd", "const LOUD = 12  MOVI AUDV, LOUD  DONE");
//! let analysis = Analysis::new(sources);
//! let definition = analysis.definition(Position { file: FileId(0), offset: 30 });
//! assert_eq!(definition.unwrap().bytes(), 6..10);
//! ```

#![deny(missing_docs)]

mod analysis;
mod complete;
mod fixes;
mod highlight;
mod hover;
#[cfg(test)]
mod keyword_tests;
mod keywords;
mod measurement;
mod navigate;
mod outline;
mod place;
mod workspace;

pub use analysis::{Analysis, Edit, Position};
pub use complete::{Completion, Completions, complete};
pub use fixes::QuickFix;
pub use highlight::{Class, Highlight};
pub use hover::Hover;
pub use measurement::Measurement;
pub use navigate::RenameError;
pub use outline::Symbol;
pub use vcsnd_core::{FileId, Span};
pub use vcsnd_lang::Sources;
pub use vcsnd_lang::index::NameKind;
pub use workspace::Workspace;
