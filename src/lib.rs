//! Atari 2600 sound and music with a proven cycle bound.
#![no_std]
