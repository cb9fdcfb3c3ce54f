"""Prints what each song of the corpus costs on the native back end, with every frame checked.

It fails if a figure passes its ceiling, or differs from the one in docs/performance.md.
With --update it writes the figures there instead, as long as they keep to the ceilings.
"""

import argparse
import csv
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from support import CORPUS, ROOT, expect, files, in_parallel, measure, scratch, vcsnd

PAGE = ROOT / "docs" / "performance.md"
FIGURES = {"rom": "ROM", "worst_cycles": "worst frame", "mean_cycles": "mean frame"}
MOST_PROMISE_RATIO = 1.15
MOST_ROM_RATIO_OF_A_SMALL_SONG = 1.1


@dataclass(frozen=True)
class Ceiling:
    ratios: dict[str, float]
    ram: int


CEILINGS = {
    "size": Ceiling({"rom": 0.75, "worst_cycles": 0.60, "mean_cycles": 0.65}, ram=10),
    "speed": Ceiling({"rom": 1.5, "worst_cycles": 0.40, "mean_cycles": 0.50}, ram=12),
}

Costs = dict[str, float]
Table = list[list[str]]


@dataclass(frozen=True)
class Song:
    name: str
    ours: dict[str, Costs]
    tiatracker: Costs | None


def measure_songs() -> list[Song]:
    with (CORPUS / "songs" / "tiatracker.tsv").open(newline="") as file:
        peers = {row["name"]: {key: float(row[key]) for key in FIGURES} for row in csv.DictReader(file, delimiter="\t")}
    paths = files(CORPUS / "songs", "*.ttt", len(peers)) + files(CORPUS / "generated", "*.ttt", 8)
    with scratch() as folder:

        def costs(path: Path, setting: str) -> Costs:
            export = folder / f"{path.stem}-{setting}"
            vcsnd("export", path, "--format", "dasm", "--backend", "native", "--optimize", setting, "-o", export)
            return measure(export, "--expect", path.with_suffix(".csv"))

        def song(path: Path) -> Song:
            return Song(path.stem, {setting: costs(path, setting) for setting in CEILINGS}, peers.get(path.stem))

        return in_parallel(song, paths)


def ratios(songs: list[Song], setting: str, figure: str) -> list[float]:
    return [song.ours[setting][figure] / song.tiatracker[figure] for song in songs if song.tiatracker]


def promise_ratio(costs: Costs) -> float:
    return costs["promised_cycles"] / costs["worst_cycles"]


def summary(songs: list[Song]) -> Table:
    table = [["`--optimize`", "ROM", "Worst frame", "Mean frame", "Most ROM", "RAM", "Loosest promise"]]
    for setting in CEILINGS:
        means = [f"{geometric_mean(ratios(songs, setting, figure)):.3f}" for figure in FIGURES]
        ram = max(song.ours[setting]["ram"] + song.ours[setting]["temp"] for song in songs)
        slack = max(promise_ratio(song.ours[setting]) for song in songs) - 1
        table.append([f"`{setting}`", *means, f"{max(ratios(songs, setting, 'rom')):.2f}", f"{ram} bytes", f"+{slack:.1%}"])
    return table


def each_song(songs: list[Song]) -> Table:
    def cell(costs: Costs | None) -> str:
        return " / ".join(f"{costs[figure]:.0f}" for figure in FIGURES) if costs else ""

    head = ["Song", "TIATracker", *(f"`{setting}`" for setting in CEILINGS)]
    return [head] + [[song.name, cell(song.tiatracker), *map(cell, song.ours.values())] for song in songs]


def markdown(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table)]
    head, *body = ([cell.ljust(width) for cell, width in zip(row, widths)] for row in table)
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, ["-" * width for width in widths], *body])


def past_ceilings(songs: list[Song]) -> list[str]:
    faults = []
    for setting, ceiling in CEILINGS.items():
        for figure, most in ceiling.ratios.items():
            if geometric_mean(ratios(songs, setting, figure)) > most:
                faults.append(f"{setting}: the {FIGURES[figure]} is above {most} of TIATracker's")
        for song in songs:
            if song.ours[setting]["ram"] > ceiling.ram:
                faults.append(f"{setting}: {song.name} takes more than {ceiling.ram} bytes of RAM")
            if promise_ratio(song.ours[setting]) > MOST_PROMISE_RATIO:
                faults.append(f"{setting}: {song.name} promises more than {MOST_PROMISE_RATIO} of its worst frame")
    if max(ratios(songs, "size", "rom")) > MOST_ROM_RATIO_OF_A_SMALL_SONG:
        faults.append(f"size: a song takes more than {MOST_ROM_RATIO_OF_A_SMALL_SONG} of TIATracker's ROM")
    return faults


def with_table(page: str, name: str, text: str) -> str:
    """Replaces the table that follows the page's `<!-- name -->`."""
    table: re.Pattern[str] = re.compile(rf"(<!-- {name} -->\n)(\|.*\n)*")
    page, found = table.subn(lambda old: old[1] + text, page)
    expect(found == 1, f"{PAGE} has no table marked {name}")
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="record the figures in the manual")
    update = parser.parse_args().update

    songs = measure_songs()
    tables = {"each song": markdown(each_song(songs)), "all songs": markdown(summary(songs))}
    print("Bytes of ROM / worst frame / mean frame, and then their ratios to TIATracker's.\n")
    print("\n".join(tables.values()))
    faults = past_ceilings(songs)
    expect(not faults, "\n".join(faults))

    recorded = measured = PAGE.read_text()
    for name, text in tables.items():
        measured = with_table(measured, name, text)
    if update:
        PAGE.write_text(measured)
        return
    changes = [f"was {old}\nnow {new}\n" for old, new in zip(recorded.splitlines(), measured.splitlines()) if old != new]
    expect(recorded == measured, f"the figures have changed\n{''.join(changes)}If that is for the better, run this with --update.")


if __name__ == "__main__":
    main()
