//! The procedural macros of vcsnd. Use them through the `vcsnd` crate.
