//! What a program sounds like and what it costs, as a web page or as JSON.

mod charts;
mod figures;
mod html;
mod line_costs;
mod listing;
mod memory;
mod notes;
mod outline;
mod page;
mod song_bytes;
mod study;

pub use figures::figures;
pub use page::page;
pub use study::Study;
