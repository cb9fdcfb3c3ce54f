//! Music notation, tuning, and lowering to tracks.
