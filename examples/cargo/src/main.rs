//! Writes the cartridge that the compiler has already built.
//!
//!   cargo run

use jukebox::{Audio, ROM};

fn main() -> std::io::Result<()> {
    std::fs::write("jukebox.bin", ROM)?;
    println!("wrote jukebox.bin");
    println!(
        "the driver takes {} bytes, and at most {} cycles a frame",
        Audio::CODE.len(),
        Audio::WORST_CYCLES
    );
    Ok(())
}
