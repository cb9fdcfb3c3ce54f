"""Imports the corpus's effects and traces, and holds the results against an independent reading of each."""

import re
from pathlib import Path

from support import CORPUS, Row, expect, expect_same, files, in_parallel, measure, rows, scratch, vcsnd

EFFECTS = CORPUS / "effects" / "7800basic.bas"
NEW_COUNT = 0x10
# Each effect is followed by this many frames of silence.
GAP = 2


def tables(program: str) -> dict[str, list[int]]:
    found = re.findall(r"^\s+data (\w+)\s*$(.*?)^end", re.sub(r";.*", "", program), re.MULTILINE | re.DOTALL)
    return {
        name: [int(word.replace("$", "0x").replace("%", "0b"), 0) for word in body.replace(",", " ").split()]
        for name, body in found
    }


def frame(audc: int, audf: int, audv: int) -> Row:
    return {"audc0": audc & 15, "audf0": audf & 31, "audv0": audv, "audc1": 0, "audf1": 0, "audv1": 0}


def played(table: list[int]) -> list[Row]:
    """What 7800basic's player writes in each frame."""
    count = table[2]
    frames: list[Row] = []
    for at in range(3, len(table), 3):
        audf, audc, audv = table[at : at + 3]
        if audc == NEW_COUNT:
            count = audv
        elif audf == audc == audv == 0:
            break
        else:
            frames += [frame(audc, audf, audv)] * (count + 1)
    return frames


def check_effects(folder: Path) -> None:
    effects = tables(EFFECTS.read_text(encoding="utf-8"))
    own_size = sum(map(len, effects.values()))
    expect((len(effects), own_size) == (60, 5205), f"read {len(effects)} effects of {own_size} bytes")
    source = folder / "effects.vcsnd"
    vcsnd("import", EFFECTS, "-o", source)

    scripts = re.findall(r"^script (\w+) \{\n(?: +priority (\d+))?", source.read_text(), re.MULTILINE)
    expect(
        [(name, int(priority or 0)) for name, priority in scripts]
        == [(name, table[1]) for name, table in effects.items()],
        "the effects' names, order or priorities have changed",
    )

    wanted: list[Row] = []
    plays: list[str] = []
    for name, table in effects.items():
        plays += ["--play", f"{name}@{len(wanted)}"]
        wanted += played(table) + [frame(0, 0, 0)] * GAP
    expect_same(rows(vcsnd("trace", source, *plays, "--frames", len(wanted))), wanted, "the effects, one after another")

    vcsnd("export", source, "--format", "bytecode", "-o", folder)
    stored = (folder / "vcsnd.vcsb").stat().st_size
    expect(stored <= own_size, f"the effects take {stored} bytes as bytecode, and {own_size} in their own format")
    print(f"{len(effects)} effects: {stored} bytes as stored bytecode, names included, against {own_size}")


def expect_fits(source: Path, folder: Path) -> None:
    vcsnd("build", source, "--backend", "bytecode", "--size", "4k", "-o", folder / "song.bin")


def check_trace(trace: Path) -> None:
    """A trace comes back frame for frame, and is made compact enough for a cartridge."""
    wanted = rows(trace.read_text())
    with scratch() as folder:
        source = folder / "song.vcsnd"
        vcsnd("import", trace, "-o", source)
        expect_same(rows(vcsnd("trace", source, "--frames", len(wanted))), wanted, trace.name)
        expect_fits(source, folder)


def check_bytecode(song: Path) -> None:
    """A song fits a cartridge as bytecode, and its stored form still plays it."""
    wanted = rows(song.with_suffix(".csv").read_text())
    with scratch() as folder:
        expect_fits(song, folder)
        vcsnd("export", song, "--format", "bytecode", "-o", folder)
        expect_same(rows(vcsnd("trace", folder / "vcsnd.vcsb", "--frames", len(wanted))), wanted, song.name)


def check_player(song: Path) -> None:
    """The bytecode player's bound is within 15% of its worst frame."""
    with scratch() as folder:
        vcsnd("export", song, "--backend", "bytecode", "--format", "dasm", "-o", folder)
        costs = measure(folder, "--expect", song.with_suffix(".csv"))
        promised, worst = costs["promised_cycles"], costs["worst_cycles"]
        expect(worst <= promised <= 1.15 * worst, f"{song.name} promises {promised} cycles and takes {worst}")


def main() -> None:
    with scratch() as folder:
        check_effects(folder)
    generated = files(CORPUS / "generated", "*.ttt", 8)
    songs = files(CORPUS / "songs", "*.ttt", 34) + generated
    in_parallel(check_trace, [song.with_suffix(".csv") for song in songs])
    in_parallel(check_bytecode, songs)
    in_parallel(check_player, generated)
    print(f"{len(songs)} traces and songs come back frame for frame, and each fits 4K as bytecode")


if __name__ == "__main__":
    main()
