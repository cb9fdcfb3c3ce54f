//! Uses what `build.rs` has made from a source file and a trace.
//!
//!   cargo run

static ROM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jukebox.bin"));

fn main() -> std::io::Result<()> {
    std::fs::write("jukebox.bin", ROM)?;
    println!("wrote jukebox.bin; the files for dasm are in {}", env!("OUT_DIR"));
    Ok(())
}
