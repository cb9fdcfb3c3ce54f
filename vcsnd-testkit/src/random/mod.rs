//! Seeded random programs, as source text.
