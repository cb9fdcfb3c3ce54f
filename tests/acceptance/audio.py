"""Holds the TIA model against Stella, sample for sample, and `vcsnd play` against ALSA devices that write to a file."""

import os
import random
import shutil
import subprocess
import threading
import time
import wave
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from support import ROOT, VCSND, expect, fail, run, scratch, stella, vcsnd

ROWS = 256
TONE = "script tone { MOVI AUDC, 4  MOVI AUDF, 17  MOVI AUDV, 8  WAIT 30 }"


class Row(NamedTuple):
    """What both channels hold for some frames."""

    frames: int
    audc: tuple[int, int]
    audf: tuple[int, int]
    audv: tuple[int, int]


def rows(seed: int) -> list[Row]:
    """Channel 0 holds each waveform for 16 rows. Channel 1 changes waveform in every row."""
    chance = random.Random(seed)

    def divider() -> int:
        return chance.choice([chance.randrange(3), chance.randrange(32)])

    def row(number: int) -> Row:
        volumes = (chance.randrange(1, 16), chance.randrange(16))
        return Row(chance.choice([1, 1, 3]), (number // 16, chance.randrange(16)), (divider(), divider()), volumes)

    return [row(number) for number in range(ROWS)]


def samples_of(file: Path) -> list[int]:
    with wave.open(str(file)) as reader:
        return list(array("h", reader.readframes(reader.getnframes())))


def stella_levels(table: list[Row], lines: int, folder: Path) -> list[int]:
    columns = zip(*((*row.audc, *row.audf, *row.audv, row.frames) for row in table))
    values = "".join(f"  .byte {value}\n" for column in columns for value in column)
    (folder / "table.asm").write_text(f"values\n{values}frames = values + 6 * {ROWS}\n")
    source = Path(__file__).with_name("registers.asm")
    run("dasm", source, "-f3", f"-DLINES={lines}", f"-I{folder}", f"-o{folder / 'rom.bin'}")
    frames = sum(row.frames for row in table) + 4
    trace = stella(folder / "rom.bin", "--frames", frames, "--samples", folder / "samples")
    expect(
        {row.split(",")[1] for row in trace.splitlines()[1:]} == {str(lines)}, f"a frame does not have {lines} lines"
    )
    sums = ((byte & 15) + (byte >> 4) for byte in (folder / "samples").read_bytes())
    return [32767 * 2 * total // (30 + total) for total in sums]


def our_levels(table: list[Row], tv: str, folder: Path) -> list[int]:
    def script(channel: int) -> str:
        steps = (
            f"MOVI AUDC, {row.audc[channel]}  MOVI AUDF, {row.audf[channel]}  MOVI AUDV, {row.audv[channel]}  WAIT {row.frames}\n"
            for row in table
        )
        return f"script channel{channel} {{\n{''.join(steps)}}}\n"

    source, output = folder / "table.vcsnd", folder / "ours.wav"
    source.write_text(script(0) + script(1))
    frames = sum(row.frames for row in table)
    vcsnd(
        "render",
        source,
        "--raw",
        "--tv",
        tv,
        "--play",
        "channel0",
        "--play",
        "channel1:1",
        "--frames",
        frames,
        "-o",
        output,
    )
    return samples_of(output)


def from_first_sound(samples: Sequence[int]) -> list[int]:
    return list(samples[next(place for place, sample in enumerate(samples) if sample) :])


def check_circuit(tv: str, lines: int, folder: Path) -> None:
    table = rows(seed=lines)
    ours = our_levels(table, tv, folder)
    theirs = from_first_sound(stella_levels(table, lines, folder))[: len(ours)]
    expect(
        len(theirs) == len(ours) == 2 * lines * sum(row.frames for row in table), "the table was not played to its end"
    )
    wrong = [place for place, (one, other) in enumerate(zip(ours, theirs)) if one != other]
    expect(not wrong, f"{tv}: {len(wrong)} samples differ from Stella's, first {wrong[:1]}")
    print(f"{tv}: {len(ours)} samples equal Stella's")


def with_device(folder: Path, device: str) -> dict[str, str]:
    """An environment whose only player is aplay, and whose only sound device is this one."""
    players = folder / "players"
    players.mkdir(exist_ok=True)
    shutil.copy(shutil.which("aplay") or fail("aplay is missing"), players)
    (folder / "alsa.conf").write_text(device)
    return {"PATH": str(players), "ALSA_CONFIG_PATH": str(folder / "alsa.conf")}


def file_device(file: Path, channels: int) -> str:
    recorder = f'{{ type file  file "{file}"  format raw  slave.pcm {{ type null }} }}'
    return f"pcm.default {{ type plug  slave {{ pcm {recorder}  format S16_LE  rate 48000  channels {channels} }} }}"


def check_player(folder: Path) -> None:
    source, heard = folder / "tone.vcsnd", folder / "heard.raw"
    source.write_text(TONE)
    vcsnd("render", source, "-o", folder / "tone.wav")
    rendered = samples_of(folder / "tone.wav")
    subprocess.run([VCSND, "play", source], env=with_device(folder, file_device(heard, 1)), check=True, timeout=30)
    played = list(array("h", heard.read_bytes()))
    expect(
        played[: len(rendered)] == rendered and not any(played[len(rendered) :]),
        "aplay's device got other samples than render's",
    )

    refusal = subprocess.run(
        [VCSND, "play", source], env=with_device(folder, ""), capture_output=True, text=True, timeout=30
    )
    is_helpful = all(text in refusal.stderr for text in ["no sound device", "aplay failed", "vcsnd render"])
    expect(refusal.returncode == 1 and is_helpful, f"with no device, play says: {refusal.stderr}")
    print(f"aplay: {len(rendered)} samples equal render's")


def check_card(folder: Path) -> None:
    """The code that macOS and Windows use too. The device is a pipe, which is read no faster than a card would."""
    run("cargo", "build", "--quiet", "-p", "vcsnd-speaker", "--features", "alsa", "--example", "ramp", cwd=ROOT)
    pipe = folder / "card"
    os.mkfifo(pipe)
    heard = bytearray()

    def listen() -> None:
        with pipe.open("rb") as stream:
            while tenth_of_a_second := stream.read(4 * 4800):
                heard.extend(tenth_of_a_second)
                time.sleep(0.1)

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    program = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug/examples/ramp"
    subprocess.run([program], env=with_device(folder, file_device(pipe, 2)) | {"PATH": ""}, check=True, timeout=30)
    listener.join(timeout=10)
    # On a busy machine the queue may run dry, which adds silence and loses nothing.
    played = [sample for sample in array("h", heard) if sample]
    expect(played == [sample for sample in range(1, 30_001) for _ in "LR"] * 3, "the card lost or changed samples")
    print(f"cpal: {len(played) // 2} samples arrived in order")


if __name__ == "__main__":
    with scratch() as scratch_folder:
        check_circuit("ntsc", 262, scratch_folder)
        check_circuit("pal", 312, scratch_folder)
        check_player(scratch_folder)
        check_card(scratch_folder)
