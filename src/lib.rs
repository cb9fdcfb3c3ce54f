//! Sound and music for Atari 2600 games, compiled to const bytes with a proven worst-case cycle count.
//!
//! ```
//! use vcsnd::{Script, sound_script};
//!
//! const BEEP: Script = sound_script! {
//!     MOVI AUDC, 4    // a square wave
//!     MOVI AUDF, 17   // 872 Hz
//!     MOVI AUDV, 8
//!     WAIT 10         // frames
//! };
//! const _: () = assert!(BEEP.worst_cycles() < 380);
//! ```
//!
//! - [`sound_script!`] gives one sound as a [`Script`].
//! - [`cartridge!`] gives a whole ROM with a jukebox.
//! - [`driver!`] gives a driver and its sounds for a game's own addresses.
//!
//! With `default-features = false` that is all, and the crate is `no_std` and needs no allocator.
//!
//! | Feature | Adds |
//! |---|---|
//! | `import` | `import "song.ttt"` in the macros |
//! | `build` | `compile`, `Model`, `Driver`, `Cartridge`, `Builder`, `import`, stored bytecode and `build_script` |
//! | `audio` | `build`, and `Performance` and `Script::record` to listen |
//! | `report` | `audio`, and `Report` |
//! | `cli` (the default) | `report`, and the `vcsnd` command |
#![no_std]
#![deny(missing_docs)]

#[cfg(feature = "build")]
extern crate std;

#[cfg(feature = "build")]
pub mod build_script;
#[cfg(feature = "build")]
mod builder;
#[cfg(feature = "build")]
mod bytecode;
mod macros;
#[cfg(all(doctest, feature = "report"))]
mod manual;
mod relocate;
#[cfg(feature = "build")]
mod render;
mod script;

#[doc(hidden)]
pub use relocate::relocate as __relocate;
pub use script::Script;
#[doc(hidden)]
pub use vcsnd_macros as __macros;

#[cfg(feature = "audio")]
pub use vcsnd_audio::{Action, Length, Performance, Recording, SampleRate};
#[cfg(feature = "report")]
pub use vcsnd_report::Report;
#[cfg(feature = "build")]
pub use {
    builder::Builder,
    bytecode::{disassemble, store_bytecode},
    render::render_diagnostics,
    vcsnd_core::{
        Backend, Call, CartridgeRam, CartridgeSize, Channel, Cycles, Diagnostic, Diagnostics, FileId, Fix, Frame,
        InputId, Model, Optimize, OutputId, Program, Registers, Settings, Severity, SoundId, Span, Tv,
    },
    vcsnd_import::{Columns, ImportError, Imported, Options as ImportOptions, Place as ImportPlace, Remark, import},
    vcsnd_lang::{Location, Sources, compile},
    vcsnd_rom::{
        Addresses, Alternative, BankCosts, Blob, CallCosts, Cartridge, Costs, Driver, ExportFile, Format, Prefix,
        Region, SoundCosts, Totals, check as check_budgets,
    },
};
