//! The 6502 side of vcsnd: drivers with proven cycle bounds, cartridges and exports.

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
