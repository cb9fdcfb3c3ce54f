use vcsnd::{Cartridge, Driver, Format, Settings, build_script};

fn main() -> Result<(), vcsnd::Diagnostics> {
    let program = build_script::compile(["../tune.vcsnd", "ping.csv"], &Settings::default())?;
    build_script::write("jukebox.bin", Cartridge::build(&program)?.bytes())?;
    for file in Driver::build(&program)?.export(Format::Dasm)? {
        build_script::write(file.name, file.bytes)?;
    }
    Ok(())
}
