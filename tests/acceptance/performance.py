"""Prints what each song of the corpus costs, and tunes on one channel, with every frame checked on the 6502.

It fails if a figure passes its ceiling, or differs from the one in docs/performance.md.
With --update it writes the figures there instead, as long as they keep to the ceilings.
"""

import argparse
import csv
import random
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from support import CORPUS, ROOT, expect, files, in_parallel, measure, scratch, vcsnd

PAGE = ROOT / "docs" / "performance.md"
FIGURES = {"rom": "ROM", "worst_cycles": "worst frame", "mean_cycles": "mean frame"}
MOST_PROMISE_RATIO = 1.15
MOST_ROM_RATIO_OF_A_SMALL_SONG = 1.1
# Up to one song in ten may take this many bytes of RAM more than the ceiling.
SPARE_RAM = 2


@dataclass(frozen=True)
class Ceiling:
    ratios: dict[str, float]
    ram: int


CEILINGS = {
    "balanced": Ceiling({"rom": 0.68, "worst_cycles": 0.34, "mean_cycles": 0.39}, ram=8),
    "size": Ceiling({"rom": 0.61, "worst_cycles": 0.52, "mean_cycles": 0.52}, ram=9),
    "speed": Ceiling({"rom": 0.90, "worst_cycles": 0.30, "mean_cycles": 0.35}, ram=10),
}

Costs = dict[str, float]
Table = list[list[str]]


@dataclass(frozen=True)
class Song:
    name: str
    ours: dict[str, Costs]
    tiatracker: Costs | None


@dataclass(frozen=True)
class Solo:
    """A tune on one channel, with the most that it may take under `optimize ram`."""

    name: str
    body: str
    rom: int
    ram: int


def solos() -> list[Solo]:
    seven = "instrument organ { wave 4, 12  volume 8 }  loop { channel 1 { organ C4 D4 E4:2 F4 A4 C5:3 E5 } }"
    dice = random.Random(0)
    sounds = ["C4", "D4", "E4", "F4", "A4", "C5", "E5", "kick", "snare"]
    notes = " ".join(dice.choice(sounds) + dice.choice(["", "", ":2", ":4"]) for _ in range(100))
    hundred = f"""instrument lead {{ wave 4, 12  volume 11 11 10 9 8 8 7 7 [6] 3 2 1 }}
        drum kick {{ wave 14  pitch 1 2 3 5 8 12  volume 15 14 12 10 7 4 }}
        drum snare {{ wave 12 8  pitch 20 5 6 7 8 9  volume 14 12 10 8 6 4 3 2 1 }}
        loop {{ channel 1 {{ lead {notes} }} }}"""
    return [
        Solo("Seven notes of one steady instrument", f"tempo 9 frames  {seven}", rom=90, ram=3),
        Solo("100 random notes with an envelope and two drums", f"tempo 7 frames  {hundred}", rom=300, ram=5),
        Solo("The same at 128 bpm", f"tempo 128 bpm  {hundred}", rom=310, ram=5),
    ]


def all_ram(costs: Costs) -> int:
    return int(costs["ram"] + costs["temp"] + costs["stack"])


def measure_solo(solo: Solo) -> list[str]:
    with scratch() as folder:
        source, trace = folder / "solo.vcsnd", folder / "solo.csv"
        source.write_text(f"optimize ram  song_channel 1  song solo {{ {solo.body} }}")
        vcsnd("export", source, "--format", "dasm", "-o", folder / "export")
        trace.write_text(vcsnd("trace", source, "--frames", 3000))
        costs = measure(folder / "export", "--expect", trace, "--game-channel", 0)
    expect(costs["rom"] <= solo.rom and all_ram(costs) <= solo.ram, f"{solo.name} passes its ceilings: {costs}")
    expect(promise_ratio(costs) <= MOST_PROMISE_RATIO, f"{solo.name} promises too much: {costs}")
    return [solo.name, f"{costs['rom']:.0f}", f"{costs['worst_cycles']:.0f}", str(all_ram(costs))]


def measure_songs() -> list[Song]:
    with (CORPUS / "songs" / "tiatracker.tsv").open(newline="") as file:
        peers = {row["name"]: {key: float(row[key]) for key in FIGURES} for row in csv.DictReader(file, delimiter="\t")}
    paths = files(CORPUS / "songs", "*.ttt", len(peers)) + files(CORPUS / "generated", "*.ttt", 8)
    with scratch() as folder:

        def costs(path: Path, setting: str) -> Costs:
            export = folder / f"{path.stem}-{setting}"
            vcsnd("export", path, "--format", "dasm", "--optimize", setting, "-o", export)
            return measure(export, "--expect", path.with_suffix(".csv"))

        def song(path: Path) -> Song:
            return Song(path.stem, {setting: costs(path, setting) for setting in CEILINGS}, peers.get(path.stem))

        return in_parallel(song, paths)


def ratios(songs: list[Song], setting: str, figure: str) -> list[float]:
    return [song.ours[setting][figure] / song.tiatracker[figure] for song in songs if song.tiatracker]


def promise_ratio(costs: Costs) -> float:
    return costs["promised_cycles"] / costs["worst_cycles"]


def real_ram(songs: list[Song], setting: str) -> list[int]:
    return [all_ram(song.ours[setting]) for song in songs if song.tiatracker]


def summary(songs: list[Song]) -> Table:
    table = [["`--optimize`", "ROM", "Worst frame", "Mean frame", "RAM", "Most ROM", "Loosest promise"]]
    for setting, ceiling in CEILINGS.items():
        means = [f"{geometric_mean(ratios(songs, setting, figure)):.3f}" for figure in FIGURES]
        rams = real_ram(songs, setting)
        ram = f"{max(ram for ram in rams if ram <= ceiling.ram)} bytes at most"
        if larger := [ram for ram in rams if ram > ceiling.ram]:
            ram += f"; {max(larger)} for {len(larger)}"
        slack = max(promise_ratio(song.ours[setting]) for song in songs) - 1
        table.append([f"`{setting}`", *means, ram, f"{max(ratios(songs, setting, 'rom')):.2f}", f"+{slack:.1%}"])
    return table


def each_song(songs: list[Song]) -> Table:
    def cell(costs: Costs | None) -> str:
        if not costs:
            return ""
        ram = [all_ram(costs)] if "ram" in costs else []
        return " / ".join(f"{figure:.0f}" for figure in [*(costs[figure] for figure in FIGURES), *ram])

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
        rams = real_ram(songs, setting)
        if 10 * sum(ram > ceiling.ram for ram in rams) > len(rams):
            faults.append(f"{setting}: over one song in ten takes more than {ceiling.ram} bytes of RAM")
        for song in songs:
            if all_ram(song.ours[setting]) > ceiling.ram + SPARE_RAM:
                faults.append(f"{setting}: {song.name} takes more than {ceiling.ram + SPARE_RAM} bytes of RAM")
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

    tables = {"one channel": markdown([["Tune", "ROM", "Worst frame", "RAM"], *map(measure_solo, solos())])}
    songs = measure_songs()
    tables |= {"each song": markdown(each_song(songs)), "all songs": markdown(summary(songs))}
    print("Bytes of ROM / worst frame / mean frame / bytes of RAM, and then their ratios to TIATracker's.\n")
    print("\n".join(tables.values()))
    faults = past_ceilings(songs)
    expect(not faults, "\n".join(faults))

    recorded = measured = PAGE.read_text()
    for name, text in tables.items():
        measured = with_table(measured, name, text)
    if update:
        PAGE.write_text(measured)
        return
    changes = [
        f"was {old}\nnow {new}\n" for old, new in zip(recorded.splitlines(), measured.splitlines()) if old != new
    ]
    expect(
        recorded == measured,
        f"the figures have changed\n{''.join(changes)}If that is for the better, run this with --update.",
    )


if __name__ == "__main__":
    main()
