"""Gives exports to the real dasm, ca65 and 64tass: each must make our bytes, and dasm's must play anywhere, as promised."""

import itertools
import re
from pathlib import Path

from support import CORPUS, EXAMPLES, ROOT, Word, attempt, expect, files, in_parallel, measure, run, scratch, vcsnd

SETTINGS: list[list[Word]] = [
    ["--backend", "bytecode"],
    ["--backend", "native", "--optimize", "size"],
    ["--backend", "native", "--optimize", "speed"],
]
OFFSETS: list[int] = [0, 1, 77, 130, 201, 255]
PROMISE_SLACK: float = 1.15

AWKWARD: str = (
    r"""
calls play_any, stop, stop_song, stop_all, pause, is_playing, request, pause_song, song_volume, volumes
input temp in 1..=9 = 2
publish update
script lda { title "a \"quote\"\n lda #0 /* é \\"  author "*/ ; '"  MOVR AUDV, temp  MOVI update, 1  WAIT 9 }
script x { priority 3  MOVI AUDV, 2  DONE }
"""
    + f"input {'i' * 128} in 0..=1  script {'s' * 128} {{ MOVR AUDV, {'i' * 128}  DONE }}"
)

# The names that a game's vcs.h defines must not get in the way.
DASM_GAME: str = """
    processor 6502
AUDC0 = $15
AUDF0 = $17
AUDV0 = $19
    seg.u variables
    org $84
    include "vcsnd_vars.asm"
    seg code
    org $F000
    subroutine
.local
    include "vcsnd_code{suffix}.asm"
still_in_scope = .local
vcsnd_temp = $80
"""


def assemble_with_dasm(folder: Path, suffix: str) -> bytes:
    (folder / "game.asm").write_text(DASM_GAME.format(suffix=suffix))
    printed = run("dasm", "game.asm", "-f3", "-ogame.bin", cwd=folder)
    expect("arning" not in printed, f"dasm warns about {folder}: {printed}")
    return (folder / "game.bin").read_bytes()


def assemble_with_64tass(folder: Path, suffix: str) -> bytes:
    variables = 'vcsnd_temp = $80\n .virtual $84\n .include "vcsnd_vars.s"\n .endv\n'
    (folder / "game.s").write_text(f'{variables}* = $F000\n .include "vcsnd_code{suffix}.s"\n')
    assembled = attempt("64tass", "--nostart", "game.s", "-o", "game.bin", cwd=folder)
    expect(assembled.returncode == 0 and not assembled.stderr, f"64tass objects to {folder}: {assembled.stderr}")
    return (folder / "game.bin").read_bytes()


def assemble_with_ca65(folder: Path, suffixes: list[str]) -> list[bytes]:
    areas = "".join(f'ROM{suffix}: start = $F000, size = $1000, file = "bank{suffix}.bin";' for suffix in suffixes)
    segments = "".join(f"{'VCSND' + suffix if suffix else 'CODE'}: load = ROM{suffix};" for suffix in suffixes)
    (folder / "game.cfg").write_text(
        f'MEMORY {{ RAM: start = $84, size = $7C, file = ""; {areas} }}\n'
        f"SEGMENTS {{ ZEROPAGE: load = RAM, type = zp; {segments} }}\n"
    )
    (folder / "game.s").write_text(
        '.include "vcsnd.inc"\n.exportzp vcsnd_temp = $80\n.assert VCSND_TEMP_SIZE <= 4, error\n'
    )
    for module in ("vcsnd.s", "game.s"):
        assembled = attempt("ca65", module, cwd=folder)
        expect(assembled.returncode == 0 and not assembled.stderr, f"ca65 objects to {folder}: {assembled.stderr}")
    run("ld65", "-C", "game.cfg", "vcsnd.o", "game.o", cwd=folder)
    return [(folder / f"bank{suffix}.bin").read_bytes() for suffix in suffixes]


def check_bytes(export: Path) -> None:
    blobs = sorted((export / "bin").glob("*.bin"))
    suffixes = [blob.stem.removeprefix("vcsnd") for blob in blobs]
    ours = [blob.read_bytes() for blob in blobs]
    expect(all(ours) and len(ours) > 0, f"{export.name}: the binary export is empty")
    expect([assemble_with_dasm(export / "dasm", suffix) for suffix in suffixes] == ours, f"{export.name}: dasm differs")
    expect(
        [assemble_with_64tass(export / "64tass", suffix) for suffix in suffixes] == ours,
        f"{export.name}: 64tass differs",
    )
    expect(assemble_with_ca65(export / "ca65", suffixes) == ours, f"{export.name}: ca65 differs")


def export_all(work: Path, number: int, sources: list[Path], settings: list[Word]) -> None:
    addresses: list[Word] = ["--rom", "0xF000", "--ram", "0x84", "--temp", "0x80"]
    for name, more in (("dasm", []), ("ca65", []), ("64tass", []), ("bin", addresses)):
        folder = work / f"{sources[0].stem}-{number}" / name
        vcsnd("export", *sources, *settings, "--budget", 5000, "--format", name, "-o", folder, *more)


def check_playing(work: Path, number: int, sources: list[Path], plays: list[str], settings: list[Word]) -> float:
    """Returns the promised worst frame over the measured one, at the offset where they are furthest apart."""
    folder = work / f"play-{number}"
    starts: list[Word] = [word for play in plays for word in ("--play", play)]
    vcsnd("export", *sources, *settings, "--budget", 5000, "--format", "dasm", "-o", folder)
    (folder / "trace.csv").write_text(vcsnd("trace", *sources, *starts, "--frames", 150))
    costs = [measure(folder, *starts, "--expect", folder / "trace.csv", "--offset", offset) for offset in OFFSETS]
    return max((cost["promised_cycles"] + 12) / (cost["worst_cycles"] + 12) for cost in costs)


def lone_effects(work: Path) -> list[Path]:
    """Each example effect in a file of its own."""
    paths = []
    for text in (EXAMPLES / "effects.vcsnd").read_text().split("\n\n"):
        if definition := re.search(r"^(?:script|effect) (\w+)", text, re.MULTILINE):
            paths.append(work / f"{definition[1]}.vcsnd")
            paths[-1].write_text(text)
    return paths


def main() -> None:
    with scratch() as work:
        exports = work / "exports"
        run("cargo", "run", "--quiet", "--example", "random_exports", "--", exports, cwd=ROOT)
        (work / "awkward.vcsnd").write_text(AWKWARD, encoding="utf-8")
        game = [EXAMPLES / "dasm" / "sounds.vcsnd", EXAMPLES / "tune.vcsnd"]
        programs = [
            game,
            [work / "awkward.vcsnd"],
            [EXAMPLES / "banked" / "sounds.vcsnd"],
            [EXAMPLES / "routines.vcsnd"],
        ]
        programs += [[song] for song in files(CORPUS / "songs", "*.ttt", 34)[::6]]
        programs.append([CORPUS / "effects" / "7800basic.bas"])
        cases = list(enumerate(itertools.product(programs, SETTINGS)))
        in_parallel(lambda case: export_all(exports, case[0], *case[1]), cases)
        folders = files(exports, "*", 60)
        in_parallel(check_bytes, folders)
        print(f"dasm, ca65, 64tass and vcsnd make the same bytes of {len(folders)} drivers")

        mix = ["tune", "shot:0@10", "bomb:1@10", "hit:1@20", "engine:0@40", "hit:0@90", "shot:0@91"]
        in_parallel(lambda case: check_playing(work, case[0], game, mix, case[1]), enumerate(SETTINGS))
        lone = list(enumerate(itertools.product(lone_effects(work)[::2], SETTINGS), len(SETTINGS)))

        def on_both_channels(case: tuple[int, tuple[Path, list[Word]]]) -> float:
            number, (source, settings) = case
            slack = check_playing(work, number, [source], [f"{source.stem}:0", f"{source.stem}:1"], settings)
            expect(slack <= PROMISE_SLACK, f"{source.stem} {settings}: the promise is {slack:.2f} of the worst frame")
            return slack

        print(
            f"for one script on both channels, the promise is at most {max(in_parallel(on_both_channels, lone)):.3f} of the worst frame"
        )


if __name__ == "__main__":
    main()
