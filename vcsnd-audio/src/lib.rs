//! Synthesis of the TIA's audio.
