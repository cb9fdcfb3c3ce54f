//! The facade: the macros, the builder, and diagnostics as text.

mod rendering;
