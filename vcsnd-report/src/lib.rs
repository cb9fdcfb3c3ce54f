//! What a vcsnd program sounds like and what it costs, as a web page or as JSON.
//!
//! It uses no files, threads or clocks, so it runs wherever the compiler does.
#![deny(missing_docs)]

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

#[doc(hidden)]
pub use {figures::figures, page::page, study::Study};

/// "1 byte", "2 bytes".
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn time(cycles: vcsnd_core::Cycles) -> String {
    format!("{cycles} cycles ({:.1} scanlines)", cycles.scanlines())
}
