//! Sound as consts. Nothing here needs `std`, an allocator or an assembler.
#![no_std]

const VOLUME: u8 = 10;

/// A bootable cartridge with a tune from a file and an effect written here.
pub static ROM: [u8; 4096] = vcsnd::cartridge! {
    file "../tune.vcsnd"

    script chirp {
        MOVI AUDC, 4
        MOVI AUDV, {VOLUME}
        MOVI REG0, 20
    rise:
        MOVR AUDF, REG0
        DONE
        DECT REG0
        GO rise
    }
};

// A driver for a game written in Rust, which places `Audio::CODE` at $F800 and calls `Audio::UPDATE` in each frame.
vcsnd::driver! {
    pub struct Audio { rom: 0xF800, ram: 0xE0 }

    file "../effects.vcsnd"
    budget 6 scanlines
}
