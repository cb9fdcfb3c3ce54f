"""Runs cartridges in Stella: what it detects, the lines of each frame, and the model's trace under the joystick."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from support import (
    CORPUS,
    EXAMPLES,
    VCSND,
    Row,
    Word,
    attempt,
    expect,
    expect_same,
    in_parallel,
    rows,
    run,
    scratch,
    stella,
    vcsnd,
)

EFFECTS: Path = CORPUS / "effects" / "7800basic.bas"
EFFECT_COUNT: int = 60


@dataclass
class Session:
    """Pushes of the joystick, one in every other frame, and the starts that they must cause."""

    sounds: int
    chosen: int = 0
    frame: int = 4
    holds: list[Word] = field(default_factory=list)
    starts: list[tuple[int, int, int]] = field(default_factory=lambda: [(0, 0, 0)])

    def push(self, *controls: str, then_wait: int = 0) -> None:
        for control in controls:
            self.holds += ["--hold", f"{control}:{self.frame}"]
            self.chosen = (self.chosen + {"right": 1, "left": -1}.get(control, 0)) % self.sounds
            if control in ("fire", "up"):
                self.starts.append((self.chosen, int(control == "up"), self.frame))
            self.frame += 2
        self.frame += then_wait

    def expected(self, source: Path, *settings: Word) -> list[Row]:
        plays = [word for sound, channel, frame in self.starts for word in ("--play", f"{sound}:{channel}@{frame}")]
        return rows(vcsnd("trace", source, *settings, *plays, "--frames", self.frame))


def without_priorities(source: Path, *parts: Path) -> Path:
    """The jukebox ignores priorities, so the model must not have any either."""
    source.write_text("\n".join(re.sub(r"\bpriority \d+", "", part.read_text()) for part in parts))
    return source


def expect_detected(rom: Path, scheme: str, tv: str = "NTSC") -> None:
    info = stella(rom, "--info")
    for wanted in (f"Type: {scheme} ", f"Format: {tv}\n", "0: Joystick", "1: Joystick"):
        expect(wanted in info, f"{rom.name}: Stella detects\n{info}and not {wanted}")


def expect_played(rom: Path, session: Session, wanted: list[Row], *options: Word, lines: int = 262) -> None:
    got = rows(stella(rom, "--frames", session.frame, "--random", *session.holds, *options))
    lengths = {row["scanlines"] for row in got}
    expect(lengths == {lines}, f"{rom.name}: frames have {lengths} lines")
    expect_same(got, wanted, rom.name)


def effects_in_two_banks(work: Path) -> None:
    """The effects would fit one bank, so they are dealt out: each then plays beside one from the other bank."""
    source, rom = work / "corpus.vcsnd", work / "corpus.bin"
    vcsnd("import", EFFECTS, "-o", source)
    scripts = re.findall(r"^script .*?^}", source.read_text(), re.MULTILINE | re.DOTALL)
    expect(len(scripts) == EFFECT_COUNT, f"{len(scripts)} effects were imported")
    source.write_text("\n".join(f"bank {number % 2} {{\n{script}\n}}" for number, script in enumerate(scripts)))
    vcsnd("build", source, "--backend", "bytecode", "-o", rom)
    expect_detected(rom, "F8")
    session = Session(EFFECT_COUNT)
    for number in range(EFFECT_COUNT):
        session.push("right", "up" if number % 2 else "fire", then_wait=3)
    session.push("left", "fire", "right", "up", then_wait=40)
    wanted = session.expected(without_priorities(work / "plain.vcsnd", source))
    for bank in (0, 1):
        expect_played(rom, session, wanted, "--bank", bank)


def tv_standards(work: Path) -> None:
    source = without_priorities(work / "examples.vcsnd", EXAMPLES / "tune.vcsnd", EXAMPLES / "effects.vcsnd")
    session = Session(13)
    session.push("right", "fire", "right", "up", then_wait=70)
    for tv, size, lines in (("ntsc", "4k", 262), ("pal", "4k", 312), ("pal", "8k", 312), ("pal60", "8k", 262)):
        rom = work / f"standard{lines}{size}.bin"
        vcsnd("build", source, "--tv", tv, "--size", size, "-o", rom)
        expect_detected(rom, "4K" if size == "4k" else "F8", "PAL" if tv == "pal" else "NTSC")
        expect_played(rom, session, session.expected(source, "--tv", tv), lines=lines)


def every_size(work: Path) -> None:
    """A sound in each bank, played from each bank that the console may wake in."""
    for size, scheme, banks in (("2k", "2K", 1), ("16k", "F6", 4), ("32k", "F4", 8)):
        source, rom = work / f"size{size}.vcsnd", work / f"size{size}.bin"
        source.write_text(
            "".join(f"bank {n} {{ script s{n} {{ MOVI AUDF, {n}  MOVI AUDV, 9  WAIT 6 }} }}\n" for n in range(banks))
        )
        vcsnd("build", source, "--size", size, "--tv", "pal60", "-o", rom)
        expect_detected(rom, scheme)
        session = Session(banks)
        for number in range(banks):
            session.push("right", "up" if number % 2 else "fire")
        for bank in range(banks):
            expect_played(rom, session, session.expected(source), "--bank", bank)


def effects_over_a_real_song(work: Path) -> None:
    """Two effects start in the very frame in which the song loops."""
    song = work / "song.vcsnd"
    vcsnd("import", CORPUS / "songs" / "attente.ttt", "-o", song)
    source = without_priorities(work / "both.vcsnd", song, EXAMPLES / "effects.vcsnd")
    loop_frame = 240
    session = Session(13)
    session.push("right", "fire", "right", "right", "up")
    session.frame = loop_frame
    session.push("fire")
    session.frame = loop_frame
    session.push("up", then_wait=80)
    for backend in ("bytecode", "native"):
        rom = work / f"song{backend}.bin"
        vcsnd("build", source, "--backend", backend, "-o", rom)
        expect_played(rom, session, session.expected(source), lines=312)


def misleading_bytes(work: Path) -> None:
    source, rom = work / "tricky.vcsnd", work / "tricky.bin"
    source.write_text("size 8k  MOVI AUDV, 1  DONE")
    vcsnd("build", source, "-o", rom)
    expect_detected(rom, "F8")

    source.write_text(
        "size 8k  input i in 0..=4 = 0  publish p  MOVI AUDV, 1  LKUP p, t, i  DONE  table t { $85, $3F, 0, $85, $3F }"
    )
    warning = attempt(VCSND, "build", source, "-o", rom).stderr
    expect("$85, $3F" in warning and ".F8" in warning, f"no warning names the bytes and the remedy:\n{warning}")
    expect("Type: 3F " in stella(rom, "--info"), "the warning is wrong: Stella is not misled")
    # stella-trace hides a file's name from Stella, so the remedy is tried without it.
    quiet = (f"HOME={work}", f"XDG_RUNTIME_DIR={work}", "SDL_VIDEODRIVER=dummy", "SDL_AUDIODRIVER=dummy")
    info = run("env", *quiet, "stella", "-rominfo", rom.rename(work / "tricky.F8"))
    expect("Type: F8 " in info, f"the remedy does not work:\n{info}")


def main() -> None:
    checks: list[Callable[[Path], None]] = [
        effects_in_two_banks,
        tv_standards,
        every_size,
        effects_over_a_real_song,
        misleading_bytes,
    ]
    with scratch() as work:
        in_parallel(lambda check: check(work), checks)
    print("Stella detects each cartridge, and plays the model's trace in frames of the right length")


if __name__ == "__main__":
    main()
