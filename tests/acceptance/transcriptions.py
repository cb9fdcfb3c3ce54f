"""Holds the importers that run or arrange their input against Stella, the batari Basic compiler and real music."""

import csv
import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from batari import COMPILE
from games import flags, follow_instructions
from support import (
    CORPUS,
    EXAMPLES,
    ROOT,
    VCSND,
    Row,
    attempt,
    audible,
    expect,
    expect_same,
    files,
    in_parallel,
    rows,
    run,
    scratch,
    stella,
    vcsnd,
)

FIXTURES: Path = ROOT / "vcsnd-import" / "tests" / "fixtures"
# Each program, with the sound to compare, the channels that the game plays it on, and what starts it.
PLAYERS: list[tuple[str, int, tuple[int, ...], list[str]]] = [
    ("cases/volume-only.bas", 0, (0,), []),
    ("cases/pitch-and-length.bas", 0, (0,), []),
    ("cases/zero-ends.bas", 0, (0,), []),
    ("cases/restarts.bas", 0, (0, 1), []),
    ("game.bas", 0, (0,), ["fire:6"]),
    ("game.bas", 1, (1,), []),
]
SUPERCHIP: str = """
 set romsize 8kSC
 dim written = $F010
 dim read = $F090
 written = 0
main
 a = read + 1 : written = a & 7
 gosub sound bank2
 drawscreen
 goto main
 bank 2
sound
 AUDC0 = 4 : AUDV0 = 8 : AUDF0 = read
 return otherbank
"""
REFUSED_MIDI: dict[str, str] = {"2-tracks-type-2": "format 2", "empty": "no notes", "silence-end-of-track": "no notes"}


def from_first_sound(trace: list[Row]) -> list[Row]:
    return trace[next(frame for frame, row in enumerate(trace) if any(audible(row))) :]


def expect_plays(source: Path, wanted: list[Row]) -> None:
    expect_same(rows(vcsnd("trace", source, "--frames", len(wanted))), wanted, str(source))


def check_cartridge(rom: Path, holds: list[str], frames: int) -> None:
    """The import plays what Stella does under the same controls."""
    source = rom.with_suffix(".imported.vcsnd")
    spans = [hold.split(":") for hold in holds]
    presses = [f"{control}@{when}" if "-" in when else f"{control}@{when}-{when}" for control, when in spans]
    vcsnd("import", rom, "--frames", frames, *flags("--press", presses), "-o", source)
    expect_plays(source, from_first_sound(rows(stella(rom, "--frames", frames, *flags("--hold", holds)))))


def own_cartridges(work: Path) -> None:
    for size, tv in [("2k", "ntsc"), ("4k", "pal"), ("8k", "ntsc"), ("16k", "ntsc"), ("32k", "pal")]:
        rom = work / f"jukebox{size}.bin"
        vcsnd("build", EXAMPLES / "tune.vcsnd", EXAMPLES / "effects.vcsnd", "--size", size, "--tv", tv, "-o", rom)
        check_cartridge(rom, ["right:10", "fire:20", "right:40", "up:50"], 100)
        expect(f"tv {tv}\n" in rom.with_suffix(".imported.vcsnd").read_text(), f"{rom.name} is not taken for {tv}")
    # With no option, a tune is heard until it repeats.
    song = CORPUS / "songs" / "attente.ttt"
    vcsnd("build", song, "-o", work / "whole.bin")
    vcsnd("import", work / "whole.bin", "-o", work / "whole.vcsnd")
    expect_plays(work / "whole.vcsnd", from_first_sound(rows(vcsnd("trace", song, "--frames", 30_000))))


def example_games(work: Path) -> None:
    examples = Path(shutil.copytree(EXAMPLES, work / "examples", ignore=shutil.ignore_patterns("target")))
    for source, holds in [
        ("dasm/game.asm", ["up:2", "left:40-70", "fire:72", "down:76"]),
        ("superchip/game.asm", ["fire:10"]),
        ("banked/game.asm", ["fire:10", "down:12", "down:50"]),
        ("cc65/main.c", ["fire:5", "up:40-42", "fire:50", "down:60"]),
    ]:
        follow_instructions(examples / source)
        check_cartridge((examples / source).with_name("game.bin"), holds, 90)


def batari_players(work: Path) -> None:
    """Each table is imported as the compiled program plays it in Stella."""
    run("npm", "install", "--no-save", "--no-audit", "--ignore-scripts", "--prefix", work, "batari-basic@0.0.1")
    (work / "superchip.bas").write_text(SUPERCHIP)
    programs = [FIXTURES / name for name, *_ in PLAYERS] + [work / "superchip.bas"]
    roms = []
    for number, output in enumerate(json.loads(run("node", "--print", COMPILE, *programs, cwd=work))):
        folder = work / f"program{number}"
        folder.mkdir()
        for name, text in output.items():
            (folder / name).write_text(text, encoding="utf-8")
        run("dasm", "main.asm", "-f3", "-ogame.bin", cwd=folder)
        roms.append(folder / "game.bin")
    expect("Type: F8SC " in stella(roms[-1], "--info"), "the Superchip game is not one")
    check_cartridge(roms[-1], [], 40)
    for (name, sound, channels, holds), rom in zip(PLAYERS, roms):
        source = rom.with_name("sounds.vcsnd")
        vcsnd("import", FIXTURES / name, "-o", source)
        muted = {f"audv{channel}": 0 for channel in (0, 1) if channel not in channels}
        trace = from_first_sound([row | muted for row in rows(stella(rom, "--frames", 40, *flags("--hold", holds)))])
        # This program plays a frame before its first VSYNC, where Stella's trace starts.
        unseen = int(name == "cases/restarts.bas")
        imported = rows(vcsnd("trace", source, "--frames", unseen + len(trace), "--play", f"{sound}:{channels[0]}"))
        expect_same(imported[unseen:], trace, name)


def midi_files(work: Path) -> None:
    for midi in files(CORPUS / "midi" / "conformance", "*.mid", 19):
        source = work / f"{midi.stem}.vcsnd"
        done = attempt(VCSND, "import", midi, "-o", source)
        if midi.stem in REFUSED_MIDI:
            expect(REFUSED_MIDI[midi.stem] in done.stderr and not source.exists(), f"{midi.name}: {done.stderr}")
            continue
        expect(
            done.returncode == 0 and any(any(audible(row)) for row in rows(vcsnd("trace", source))),
            f"{midi.name} is silent",
        )
        if b"hear a C-Major scale" in midi.read_bytes() and "velocity" not in midi.stem:
            notes = " ".join(re.findall(r"([A-G]#?\d)/", source.read_text()))
            expect(notes == "C4 D4 E4 F4 G4 A4 B4 C5", f"{midi.name} has {notes}")
    for midi in files(CORPUS / "midi" / "pieces", "*.mid", 3):
        source, rom = work / f"{midi.stem}.vcsnd", work / f"{midi.stem}.bin"
        if cut := re.search(r"--bars (\d+-\d+)", attempt(VCSND, "import", midi, "-o", source).stderr):
            vcsnd("import", midi, "--bars", cut[1], "-o", source)
        vcsnd("build", source, "--size", "4k", "-o", rom)
        expect_plays(source, rows(stella(rom, "--frames", 240)))


def check_loop(song: dict[str, str]) -> float:
    """Returns the ROM that a song takes after it is traced for two loops and imported, as a share of TIATracker's."""
    intro, loop = int(song["intro_frames"]), int(song["loop_frames"])
    trace = rows((CORPUS / "songs" / f"{song['name']}.csv").read_text())
    while len(trace) < intro + 4 * loop:
        trace.append(trace[-loop] | {"frame": len(trace)})
    with scratch() as folder:
        recording, source = folder / "song.csv", folder / f"{song['name']}.vcsnd"
        lines = [list(trace[0])] + [[str(value) for value in row.values()] for row in trace[: intro + 2 * loop]]
        recording.write_text("".join(",".join(line) + "\n" for line in lines))
        vcsnd("import", recording, "--loop", "--tv", song["tv"], "-o", source)
        expect_plays(source, trace)
        summary = vcsnd("export", source, "--format", "dasm", "-o", folder).replace(",", "").split()
        share = int(summary[summary.index("used") - 2]) / int(song["rom"])
    expect(share <= 1.5, f"{song['name']} takes {share:.2f} times TIATracker's ROM")
    return share


def main() -> None:
    def in_scratch(check: Callable[[Path], None]) -> None:
        with scratch() as work:
            check(work)

    in_parallel(in_scratch, [own_cartridges, batari_players, midi_files, example_games])
    print("cartridges, batari Basic players and MIDI pieces agree with Stella")
    with (CORPUS / "songs" / "tiatracker.tsv").open(encoding="utf-8") as table:
        shares = in_parallel(
            check_loop, [song for song in csv.DictReader(table, delimiter="\t") if song["ending"] == "loop"]
        )
    expect(len(shares) >= 30, f"only {len(shares)} songs loop")
    print(f"{len(shares)} traced songs loop, in {min(shares):.2f} to {max(shares):.2f} times TIATracker's ROM")


if __name__ == "__main__":
    main()
