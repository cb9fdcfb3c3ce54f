//! An emulated console and random programs for the tests.
