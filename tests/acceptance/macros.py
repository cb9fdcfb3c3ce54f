"""The macros as another crate meets them: under another name, with no std, and reading files."""

import json
import shutil
from pathlib import Path

from support import CORPUS, ROOT, attempt, expect, files, run, scratch, vcsnd

# Kept between runs, so that the dependencies are built once.
TARGET: Path = ROOT / "target" / "macro-user"
NEEDED = {"user", "vcsnd", "vcsnd-macros", "vcsnd-core", "vcsnd-lang", "vcsnd-rom", "syn", "quote", "proc-macro2", "unicode-ident"}

MANIFEST = f"""
[package]
name = "user"
edition = "2024"
[lib]
crate-type = ["staticlib"]
[dependencies]
audio = {{ package = "vcsnd", path = {json.dumps(str(ROOT))}, default-features = false }}
[profile.dev]
panic = "abort"
debug = false
[workspace]
"""

# A static library fails to build if anything in it brings std's panic handler, or wants an allocator.
LIBRARY = """
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings)]

const VOLUME: u8 = 8;
pub static BEEP: audio::Script = audio::sound_script!(file "sounds/beep.vcsnd");
pub static ROM: [u8; 4096] = audio::cartridge! { MOVI AUDV, {VOLUME}  WAIT 10 };
audio::driver! { pub struct Audio { rom: 0xF800, ram: 0x80 }  MOVI AUDV, {VOLUME}  WAIT 10 }

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop { core::hint::spin_loop() }
}
"""

PRINTER = """
fn main() {
    std::io::Write::write_all(&mut std::fs::File::create("macro.bin").unwrap(), &audio::cartridge!(SOURCE)).unwrap();
}
"""


def new_crate(folder: Path) -> None:
    (folder / "src").mkdir()
    (folder / "sounds").mkdir()
    (folder / "Cargo.toml").write_text(MANIFEST)
    (folder / "sounds" / "beep.vcsnd").write_text("MOVI AUDV, 8  WAIT 10\n")
    (folder / "src" / "lib.rs").write_text(LIBRARY)
    shutil.copy(ROOT / "Cargo.lock", folder)


def check_dependencies(folder: Path) -> None:
    tree = run("cargo", "tree", "--prefix", "none", "--edges", "normal,build", cwd=folder)
    built = {line.split()[0] for line in tree.splitlines()}
    expect(built == NEEDED, f"a crate that uses only the macros builds {sorted(built)}")


def check_refusal(folder: Path, *texts: str) -> None:
    done = attempt("cargo", "build", "--target-dir", TARGET, cwd=folder)
    expect(done.returncode != 0 and all(text in done.stderr for text in texts), f"expected {texts} in:\n{done.stderr}")


def check_no_std_and_edits(folder: Path) -> None:
    run("cargo", "build", "--target-dir", TARGET, cwd=folder)
    beep = folder / "sounds" / "beep.vcsnd"
    beep.write_text("MOVI AUDC, 4\nMOVI AUDV, 16  WAIT 10\n")
    check_refusal(folder, "`AUDV` takes 0 to 15", "sounds/beep.vcsnd:2:12", "MOVI AUDV, 16")
    beep.unlink()
    check_refusal(folder, "cannot read sounds/beep.vcsnd")
    (folder / "src" / "lib.rs").write_text(LIBRARY.replace('file "sounds/beep.vcsnd"', 'import "Cargo.toml"'))
    check_refusal(folder, "needs the `import` feature")


def check_same_rom_as_the_command(folder: Path, source: str, *arguments: str | Path) -> None:
    (folder / "src" / "main.rs").write_text(PRINTER.replace("SOURCE", source))
    run("cargo", "run", "--target-dir", TARGET, "--features", "audio/import", cwd=folder)
    vcsnd("build", *arguments, "-o", folder / "command.bin")
    same = (folder / "macro.bin").read_bytes() == (folder / "command.bin").read_bytes()
    expect(same, f"cartridge!({source}) is not what the command builds")


def check_other_files(folder: Path) -> None:
    (folder / "src" / "lib.rs").unlink()
    (folder / "Cargo.toml").write_text(MANIFEST.replace('[lib]\ncrate-type = ["staticlib"]\n', ""))
    song = folder / "song.ttt"
    shutil.copy(files(CORPUS / "generated", "*.ttt", 1)[0], song)
    check_same_rom_as_the_command(folder, 'import "song.ttt" tv pal60', song, "--tv", "pal60")
    vcsnd("export", song, "--format", "bytecode", "-o", folder)
    check_same_rom_as_the_command(folder, 'file "vcsnd.vcsb"', folder / "vcsnd.vcsb")


with scratch() as crate:
    new_crate(crate)
    check_dependencies(crate)
    check_no_std_and_edits(crate)
    check_other_files(crate)
