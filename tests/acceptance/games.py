"""Builds each example game as its first lines say, with the real tools, and plays it in Stella against the model."""

import re
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

from support import EXAMPLES, ROOT, VCSND, Word, expect, expect_same, in_parallel, rows, run, scratch, stella, vcsnd


def follow_instructions(source: Path) -> None:
    """Runs the indented commands in the comment at the top of `source`."""
    lines = [line.split("   ", 1)[-1] for line in source.read_text().splitlines()[:8]]
    commands = [shlex.split(line) for line in lines if line.startswith(("vcsnd ", "dasm ", "cl65 "))]
    expect(len(commands) > 0, f"{source.name} does not say how to build it")
    for program, *arguments in commands:
        run(VCSND if program == "vcsnd" else program, *arguments, cwd=source.parent)


def flags(name: str, values: list[str]) -> list[Word]:
    return [word for value in values for word in (name, value)]


def expect_played(
    rom: Path, holds: list[str], sounds: list[Path], calls: list[Word], frames: int, *options: Word
) -> None:
    got = rows(stella(rom, "--frames", frames, "--random", *flags("--hold", holds), *options))
    lines = {row["scanlines"] for row in got}
    expect(lines == {262}, f"{rom}: frames have {lines} lines")
    expect_same(got, rows(vcsnd("trace", *sounds, *calls, "--frames", frames)), str(rom))


def dasm_game(examples: Path) -> None:
    folder = examples / "dasm"
    follow_instructions(folder / "game.asm")
    # The title fades, and the fanfare starts in frame 51. The first rock is right over the ship, and the hit outranks the
    # shot after it. The engine returns in frame 170, when the bomb ends.
    holds = ["up:20", "fire:90", "fire:94", "fire:115", "left:120-179", "down:125", "fire:150"]
    plays = [
        "title",
        "fanfare@51",
        "tune@51",
        "hit:1@90",
        "shot:1@94",
        "shot:1@115",
        "engine:0@120",
        "bomb:0@125",
        "hit:1@150",
    ]
    fade = [f"song_volume={(31 - frame) // 2}@{20 + frame}" for frame in range(31)] + ["song_volume=15@51"]
    speeds = [min(frame + 1, 30) for frame in range(60)] + list(range(29, -1, -1))
    settings = [f"speed={speed}@{frame}" for frame, speed in enumerate(speeds, 120)]
    calls = flags("--play", plays) + flags("--call", fade) + flags("--set", settings)
    expect_played(folder / "game.bin", holds, [folder / "sounds.vcsnd", examples / "tune.vcsnd"], calls, 220)

    def picture(frames: int) -> bytes:
        stella(folder / "game.bin", "--frames", frames, "--screenshot", folder / "shot.png")
        return (folder / "shot.png").read_bytes().partition(b"IDAT")[2]

    expect(picture(30) == picture(31) != picture(34), "the title's second cue does not flash the screen")


def banked_game(examples: Path) -> None:
    folder = examples / "banked"
    follow_instructions(folder / "game.asm")
    expect("Type: F8 " in stella(folder / "game.bin", "--info"), "Stella does not take the banked game for F8")
    calls = flags("--play", ["march", "chime:1@10", "tick:0@12", "tick:0@50", "chime:1@50"])
    for bank in (0, 1):
        holds = ["fire:10", "down:12", "down:50", "fire:50"]
        expect_played(folder / "game.bin", holds, [folder / "sounds.vcsnd"], calls, 100, "--bank", bank)


def cc65_game(examples: Path) -> None:
    folder = examples / "cc65"
    follow_instructions(folder / "main.c")
    # The bell still rings in frame 20. It is stopped in frame 60, which `trace` cannot do, so the check ends there.
    calls = flags("--play", ["bell:1@5", "bell:1@50"]) + flags("--set", ["pitch=17@45"])
    holds = ["fire:5", "fire:20", "up:40-42", "fire:50", "down:60"]
    expect_played(folder / "game.bin", holds, [folder / "sounds.vcsnd"], calls, 60)
    volumes = [row["audv1"] for row in rows(stella(folder / "game.bin", "--frames", 62, *flags("--hold", holds)))]
    expect(volumes[59] > 0 and volumes[60:] == [0, 0], f"vcsnd_stop does not stop the bell: {volumes[59:]}")


def cargo_game(examples: Path) -> None:
    folder = examples / "cargo"
    manifest = folder / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace("../..", str(ROOT)))
    run("cargo", "run", "--target-dir", ROOT / "target" / "example", cwd=folder)
    chirp = folder / "chirp.vcsnd"
    tokens = re.findall(r"script chirp \{.*?\n    \}", (folder / "src" / "lib.rs").read_text(), re.DOTALL)
    chirp.write_text(tokens[0].replace("{VOLUME}", "10"))
    calls = flags("--play", ["tune", "chirp@20"])
    expect_played(folder / "jukebox.bin", ["right:10", "fire:20"], [examples / "tune.vcsnd", chirp], calls, 60)


def tutorial(examples: Path) -> None:
    """The snippets of the page for dasm users assemble. The first of them declares the variables."""
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / "dasm.md").read_text(), re.DOTALL)
    sounds, commands, (variables, *code) = (
        [text for tag, text in blocks if tag == kind] for kind in ("vcsnd", "sh", "asm")
    )
    folder = examples / "tutorial"
    folder.mkdir()
    (folder / "sounds.vcsnd").write_text(sounds[0])
    for command in commands[1:]:
        run(VCSND, *shlex.split(command)[1:], cwd=folder)
    (folder / "game.asm").write_text(
        f" processor 6502\n seg.u ram\n org $80\n{variables} seg rom\n org $F000\n{''.join(code)}"
    )
    run("dasm", "game.asm", "-f3", "-ogame.bin", cwd=folder)


def main() -> None:
    games: list[Callable[[Path], None]] = [cargo_game, dasm_game, banked_game, cc65_game, tutorial]
    with scratch() as work:
        examples = Path(shutil.copytree(EXAMPLES, work / "examples", ignore=shutil.ignore_patterns("target")))
        in_parallel(lambda game: game(examples), games)
    print("the dasm, bank-switched, cc65 and cargo games play the model's trace in Stella")


if __name__ == "__main__":
    main()
