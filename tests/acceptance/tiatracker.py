"""Every TIATracker song of the corpus imports, and plays its own player's trace on the model and on the 6502."""

from pathlib import Path

from support import CORPUS, VCSND, attempt, expect, expect_same, files, in_parallel, measure, rows, scratch, vcsnd


def check(song: Path, folder: Path) -> Path:
    source, export, trace = folder / f"{song.stem}.vcsnd", folder / song.stem, song.with_suffix(".csv")
    vcsnd("import", song, "-o", source)

    wanted = rows(trace.read_text())
    played = attempt(VCSND, "trace", source, "--frames", len(wanted))
    expect(played.returncode == 0 and not played.stderr, f"{song.name} does not compile cleanly:\n{played.stderr}")
    expect_same(rows(played.stdout), wanted, song.name)

    vcsnd("export", source, "--format", "dasm", "--backend", "bytecode", "-o", export)
    # This also fails unless the export and a small game fit one 4K bank.
    measure(export, "--expect", trace)
    return source


def main() -> None:
    songs = files(CORPUS / "songs", "*.ttt", 34) + files(CORPUS / "generated", "*.ttt", 8)
    with scratch() as folder:
        sources = in_parallel(lambda song: check(song, folder), songs)
        # Their names and TV standards differ or clash, and they must still make one program.
        vcsnd("trace", *sources, "--frames", 1)
    print(f"{len(songs)} TIATracker songs match their traces on the model and as bytecode")


if __name__ == "__main__":
    main()
