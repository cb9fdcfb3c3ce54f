"""Holds the native back end's effects against SpiceWare's driver, and prints what they cost.

His driver takes 94 bytes of ROM, 2 for each frame and 2 for each effect; 2 bytes of RAM; and 70 cycles.
"""

import json
import random
import re
from dataclasses import dataclass
from pathlib import Path

from support import CORPUS, expect, in_parallel, measure, scratch, vcsnd

MOST_FRAMES_AND_EFFECTS = 255
MOST_CYCLES = 70

# What was reached. Lower these when the back end gets better.
CORPUS_SETS_ROM = 9937
RANDOM_SETS_ROM = 4858
LIBRARY_ROM = 3140
LIBRARY_CYCLES = 239


@dataclass(frozen=True)
class Effect:
    name: str
    source: str
    frames: int


def weight(effects: list[Effect]) -> int:
    return sum(effect.frames + 1 for effect in effects)


def spiceware_rom(effects: list[Effect]) -> int:
    return 94 + 2 * weight(effects)


def read_effects(library: Path) -> list[Effect]:
    """The imported scripts, without their priorities."""
    effects = []
    for script in re.finditer(r"^script (\w+) \{.*?^\}\n", library.read_text(), re.DOTALL | re.MULTILINE):
        frames = sum(int(wait or 1) for wait in re.findall(r"DONE|WAIT (\d+)", script[0]))
        effects.append(Effect(script[1], re.sub(r" *priority \d+\n", "", script[0]), frames))
    return effects


def corpus_sets(effects: list[Effect]) -> list[list[Effect]]:
    """Every effect in a set that is as full as can be, and then sets of all sizes."""
    sets: list[list[Effect]] = [[]]
    for effect in effects:
        if weight([*sets[-1], effect]) > MOST_FRAMES_AND_EFFECTS:
            sets.append([])
        sets[-1].append(effect)
    dice = random.Random(1)
    for size in range(30, MOST_FRAMES_AND_EFFECTS + 1, 15):
        chosen: list[Effect] = []
        for effect in dice.sample(effects, len(effects)):
            if weight([*chosen, effect]) <= size:
                chosen.append(effect)
        sets.append(chosen)
    return sets


def random_set(count: int, frames: int) -> list[Effect]:
    """Effects in which nothing repeats, so that there is nothing to pack."""
    dice = random.Random(count * 1000 + frames)

    def frame() -> str:
        return f"MOVI AUDC, {dice.randrange(16)} MOVI AUDF, {dice.randrange(32)} MOVI AUDV, {dice.randint(1, 15)} DONE\n"

    bodies = ["".join(frame() for _ in range(frames)) for _ in range(count)]
    return [Effect(f"noise{n}", f"script noise{n} {{\n{body}}}\n", frames) for n, body in enumerate(bodies)]


def play(source: Path, effects: list[Effect]) -> dict[str, float]:
    """Measures each effect in turn, on both channels at once, and checks every frame against the model."""
    plays, start = [], 0
    for effect in effects:
        plays += ["--play", f"{effect.name}:0@{start}", "--play", f"{effect.name}:1@{start}"]
        start += effect.frames + 2
    trace, export = source.with_suffix(".csv"), source.with_suffix("")
    trace.write_text(vcsnd("trace", source, "--frames", start, *plays))
    vcsnd("export", source, "--backend", "native", "--format", "dasm", "-o", export)
    return measure(export, "--expect", trace, *plays)


def compare(effects: list[Effect]) -> dict[str, float]:
    with scratch() as folder:
        source = folder / "set.vcsnd"
        source.write_text("".join(effect.source for effect in effects))
        costs = play(source, effects)
    what = f"{len(effects)} effects from {effects[0].name}, of {weight(effects)} frames and effects"
    expect(costs["rom"] < spiceware_rom(effects), f"{what}: {costs['rom']} bytes, against {spiceware_rom(effects)}")
    expect((costs["ram"], costs["temp"], costs["stack"]) == (2, 0, 0), f"{what}: too much RAM in {costs}")
    expect(costs["worst_cycles"] <= MOST_CYCLES, f"{what}: {costs['worst_cycles']} cycles")
    return costs


def compare_all(kind: str, sets: list[list[Effect]], reached: int) -> None:
    costs = in_parallel(compare, sets)
    ours, his = sum(cost["rom"] for cost in costs), sum(map(spiceware_rom, sets))
    cycles = sorted(cost["worst_cycles"] for cost in costs)
    print(f"{len(sets)} {kind} sets: {ours} bytes, {ours / his:.2f} of SpiceWare's; {cycles[0]} to {cycles[-1]} cycles")
    expect(ours <= reached, f"the {kind} sets grew from {reached} bytes to {ours}")


def check_library(library: Path, effects: list[Effect]) -> None:
    cartridge = library.with_suffix(".bin")
    vcsnd("build", library, "-o", cartridge)
    expect(cartridge.stat().st_size == 4096, "the effects do not fit a 4K cartridge")
    costs = play(library, effects)
    print(f"all {len(effects)} effects, with priorities: {json.dumps(costs)}")
    expect(costs["rom"] <= LIBRARY_ROM, f"they grew from {LIBRARY_ROM} bytes")
    expect(costs["worst_cycles"] <= LIBRARY_CYCLES, f"they slowed down from {LIBRARY_CYCLES} cycles")


def main() -> None:
    with scratch() as folder:
        library = folder / "library.vcsnd"
        vcsnd("import", CORPUS / "effects" / "7800basic.bas", "-o", library)
        effects = read_effects(library)
        expect(len(effects) == 60, f"the corpus has {len(effects)} effects, not 60")
        check_library(library, effects)
    compare_all("corpus", corpus_sets(effects), CORPUS_SETS_ROM)
    shapes = [(1, 1), (1, 254), (2, 60), (1, 140), (3, 49), (5, 31), (4, 49), (8, 28), (15, 16), (51, 4), (127, 1)]
    compare_all("random", [random_set(*shape) for shape in shapes], RANDOM_SETS_ROM)


if __name__ == "__main__":
    main()
