"""The macros as another crate meets them: under another name, with no std, and reading files."""

import json
import shutil
from pathlib import Path

from support import CORPUS, EXAMPLES, ROOT, attempt, expect, files, run, scratch, vcsnd

# Kept between runs, so that the dependencies are built once.
TARGET: Path = ROOT / "target" / "macro-user"
OURS = {"user", "vcsnd", "vcsnd-macros", "vcsnd-core", "vcsnd-lang", "vcsnd-rom"}
NEEDED = OURS | set(
    "cfg-if core_detect encoding_rs hashbrown multiversion_no_op proc-macro2 quote rustc-hash rustversion scopeguard simdutf8 strsim syn unicode-ident".split()
)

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


def check_other_encodings(folder: Path) -> None:
    """With no feature, a macro reads UTF-16 and stored bytecode."""
    text = "MOVI AUDV, 8  WAIT 10\r\n"
    (folder / "sounds" / "beep.vcsnd").write_text(text, encoding="utf-16")
    vcsnd("export", folder / "sounds" / "beep.vcsnd", "--format", "bytecode", "-o", folder)
    stored = 'pub static STORED: audio::Script = audio::sound_script!(file "vcsnd.vcsb");'
    (folder / "src" / "lib.rs").write_text(LIBRARY + stored)
    run("cargo", "build", "--target-dir", TARGET, cwd=folder)


def check_build_script(work: Path) -> None:
    """The manual's build script makes what the command makes, and runs again when a file changes."""
    folder = work / "build_script"
    shutil.copytree(EXAMPLES / "build_script", folder, ignore=shutil.ignore_patterns("target"))
    shutil.copy(ROOT / "Cargo.lock", folder)
    tune = Path(shutil.copy(EXAMPLES / "tune.vcsnd", work))
    manifest = folder / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('"../.."', json.dumps(str(ROOT))))
    trace = folder / "ping.csv"
    for _ in range(2):
        run("cargo", "run", "--target-dir", TARGET, cwd=folder)
        vcsnd("build", tune, trace, "-o", work / "command.bin")
        same = (folder / "jukebox.bin").read_bytes() == (work / "command.bin").read_bytes()
        expect(same, "the build script's cartridge is not the command's")
        trace.write_text(trace.read_text().replace("4,12,12", "4,20,12"))
    trace.write_text(trace.read_text().replace("4,20,12", "4,loud,12"))
    check_refusal(folder, "ping.csv:2:5", "0,4,loud,12")
    shutil.copyfile(EXAMPLES / "build_script" / "ping.csv", trace)
    tune.write_text("MOVI AUDC, 4\nMOVI AUDV, 16  WAIT 10\n")
    check_refusal(folder, "Error: `AUDV` takes 0 to 15", "tune.vcsnd:2:12", "MOVI AUDV, 16")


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
    tune = Path(shutil.copy(ROOT / "vcsnd-import" / "tests" / "fixtures" / "tune.mid", folder))
    check_same_rom_as_the_command(folder, 'import "tune.mid"', tune)
    vcsnd("export", song, "--format", "bytecode", "-o", folder)
    check_same_rom_as_the_command(folder, 'file "vcsnd.vcsb"', folder / "vcsnd.vcsb")


with scratch() as crate:
    new_crate(crate)
    check_dependencies(crate)
    check_no_std_and_edits(crate)
    check_other_encodings(crate)
    check_other_files(crate)

with scratch() as crate:
    check_build_script(crate)
