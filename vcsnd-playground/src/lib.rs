//! The compiler as the playground's web page calls it.
//!
//! Each function takes a file's name and its text, and answers in JSON that `web/compiler.js` describes. Offsets count
//! UTF-16 units, as JavaScript's do. An error is the text that the user should see.
#![deny(missing_docs)]

mod check;
mod cursor;
mod document;
mod files;
mod measure;
mod session;

pub use check::check;
pub use cursor::locate;
pub use files::{download, open};
pub use measure::{alternatives, measure};
pub use session::Session;
