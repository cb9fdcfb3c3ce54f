//! The 6502 side of vcsnd: drivers with proven cycle bounds, cartridges and exports.
//!
//! A [`Driver`] goes into a game, and a [`Cartridge`] is a whole ROM with a jukebox. Both state their [`Costs`].
//!
//! Modules that are hidden from this documentation serve the other vcsnd crates and may change in any release.

#![deny(missing_docs)]

mod cartridge;
mod costs;
mod driver;
mod export;
mod plan;
mod runtime;

#[doc(hidden)]
pub mod asm;
#[doc(hidden)]
pub mod bytecode;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod native;
#[doc(hidden)]
pub mod timing;

pub use cartridge::Cartridge;
pub use costs::{BankCosts, CallCosts, Costs, Region, SoundCosts};
pub use driver::{Driver, check};
pub use export::{Addresses, Blob, ExportFile, Format, Prefix};
pub use plan::{Alternative, Totals};
#[doc(hidden)]
pub use {
    costs::Content,
    driver::{Profile, Share},
    export::{Base, Relocation},
};
