"""Puts exports where real games have room for them, and where they cannot work: there the assembler must say why."""

import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from support import EXAMPLES, VCSND, Word, attempt, expect, expect_same, in_parallel, rows, run, scratch, stella, vcsnd

TUNE: Path = EXAMPLES / "tune.vcsnd"
EFFECTS: Path = EXAMPLES / "effects.vcsnd"

# A frame of 262 lines, with the game's work in its vertical blank.
FRAME: str = """
frame
    lda #%1110
sync
    sta TIA_BASE_ADDRESS+2
    sta TIA_BASE_ADDRESS
    lsr
    bne sync
    lda #43
    sta $296
{work}
blanking
    lda $284
    bne blanking
    ldx #223
picture
    sta TIA_BASE_ADDRESS+2
    dex
    bne picture
    jmp frame
"""
START: str = "start\n    cld\n    ldx #$FF\n    txs\n"


def play(folder: Path, game: str, frames: int, scheme: str) -> list[dict[str, int]]:
    (folder / "game.asm").write_text(f"    processor 6502\n{game}")
    run("dasm", "game.asm", "-f3", "-ogame.bin", cwd=folder)
    expect(f"Type: {scheme} " in stella(folder / "game.bin", "--info"), f"{folder.name} is not taken for {scheme}")
    got = rows(stella(folder / "game.bin", "--frames", frames, "--random"))
    expect({row["scanlines"] for row in got} == {262}, f"{folder.name}: the picture rolls")
    return got


def tigervision(folder: Path) -> None:
    """In a 3F cartridge, a write to the TIA's usual addresses would switch the driver's own bank away."""
    vcsnd("export", TUNE, "--format", "dasm", "-o", folder)
    game = f"""
    seg.u variables
    org $80
    include "vcsnd_vars.asm"
vcsnd_temp ds VCSND_TEMP_SIZE
TIA_BASE_ADDRESS = $40
    seg code
    org 0
    .byte 0
    org $800
    rorg $F000
    include "vcsnd_code.asm"
    org $1800
    rorg $F800
{START}
    lda #1
    sta $3F
    nop
    sta $3F
    jsr vcsnd_init
    lda #0
    jsr vcsnd_play
{FRAME.format(work="    jsr vcsnd_update")}
    org $1FFC
    .word start, start
"""
    expect_same(play(folder, game, 40, "3F"), rows(vcsnd("trace", TUNE, "--frames", 40)), folder.name)


def two_drivers_in_one_ram(folder: Path) -> None:
    vcsnd("export", TUNE, "--format", "dasm", "--prefix", "title", "-o", folder)
    vcsnd("export", EFFECTS, "--format", "dasm", "-o", folder)
    work = """
    inc clock
    lda clock
    cmp #21
    bcc title
    bne level
    jsr vcsnd_init
    lda #SOUND_LASER
    ldx #0
    jsr vcsnd_play
level
    jsr vcsnd_update
    jmp blanking
title
    jsr title_update
"""
    game = f"""
TIA_BASE_ADDRESS = 0
    seg.u variables
    org $80
clock ds 1
vcsnd_temp ds 4
title_temp = vcsnd_temp
shared
    include "title_vars.asm"
    org shared
    include "vcsnd_vars.asm"
    seg code
    org $F000
{START}
    inx
    stx clock
    jsr title_init
    lda #TITLE_SOUND_TUNE
    jsr title_play
{FRAME.format(work=work)}
    include "title_code.asm"
    include "vcsnd_code.asm"
    org $FFFC
    .word start, start
"""
    wanted = rows(vcsnd("trace", TUNE, "--frames", 20)) + rows(vcsnd("trace", EFFECTS, "--frames", 20))
    expect_same(play(folder, game, 40, "4K"), wanted, folder.name)


def superchip(folder: Path) -> None:
    """The example game, with each way of bringing the state to page zero."""
    shutil.copy(EXAMPLES / "superchip" / "game.asm", folder)
    for goal in ("balanced", "ram"):
        settings: list[Word] = [TUNE, EFFECTS, "--optimize", goal, "--size", "8k", "--cartridge-ram", "superchip"]
        vcsnd("export", *settings, "--format", "dasm", "-o", folder)
        run("dasm", "game.asm", "-f3", "-ogame.bin", cwd=folder)
        expect("Type: F8SC " in stella(folder / "game.bin", "--info"), "Stella sees no Superchip")
        got = rows(stella(folder / "game.bin", "--frames", 50, "--random", "--hold", "fire:10"))
        expect({row["scanlines"] for row in got} == {262}, "the Superchip game's picture rolls")
        wanted = vcsnd("trace", TUNE, EFFECTS, "--play", "tune", "--play", "laser:1@10", "--frames", 50)
        expect_same(got, rows(wanted), f"Superchip, {goal}")

        vcsnd("export", *settings, "--format", "bin", "--rom", "0xF100", "--temp", "0x90", "-o", folder)
        for tool in ("dasm", "64tass", "ca65"):
            vcsnd("export", *settings, "--format", tool, "-o", folder / tool)
            done = assemble(folder / tool, tool, 0xF0FF, 0x80, 0x90)
            expect(
                "shares a page with" in done.stdout + done.stderr and done.returncode != 0, f"{tool} puts code on RAM"
            )
            done = assemble(folder / tool, tool, 0xF100, 0x80, 0x90)
            expect(done.returncode == 0 and not done.stderr, f"{tool} objects:\n{done.stdout}{done.stderr}")
            expect((folder / tool / "game.bin").read_bytes() == (folder / "vcsnd.bin").read_bytes(), f"{tool} differs")


def assemble(folder: Path, tool: str, rom: int, ram: int, temp: int, *symbols: str) -> subprocess.CompletedProcess[str]:
    """Assembles the export in `folder`, and nothing else, at these addresses."""
    defined = [f"-D{symbol}" for symbol in symbols]
    if tool == "dasm":
        variables = f' processor 6502\n seg.u ram\n org {ram}\n include "vcsnd_vars.asm"\n'
        (folder / "game.asm").write_text(
            f'{variables} seg rom\n org {rom}\n include "vcsnd_code.asm"\nvcsnd_temp = {temp}\n'
        )
        return attempt("dasm", "game.asm", "-f3", "-ogame.bin", *defined, cwd=folder)
    if tool == "64tass":
        variables = f'vcsnd_temp = {temp}\n .virtual {ram}\n .include "vcsnd_vars.s"\n .endv\n'
        (folder / "game.s").write_text(f'{variables}* = {rom}\n .include "vcsnd_code.s"\n')
        return attempt("64tass", "--nostart", "game.s", "-o", "game.bin", *defined, cwd=folder)
    areas = f'RAM: start = {ram}, size = $80, file = ""; ROM: start = {rom}, size = $1000;'
    (folder / "game.cfg").write_text(
        f"MEMORY {{ {areas} }} SEGMENTS {{ ZEROPAGE: load = RAM, type = zp; CODE: load = ROM; }}"
    )
    (folder / "game.s").write_text(f'.include "vcsnd.inc"\n.include "vcsnd.inc"\n.exportzp vcsnd_temp = {temp}\n')
    run("ca65", "game.s", cwd=folder)
    run("ca65", "vcsnd.s", *defined, cwd=folder)
    return attempt("ld65", "-C", "game.cfg", "vcsnd.o", "game.o", "-o", "game.bin", cwd=folder)


def assumptions(folder: Path) -> None:
    settings: list[Word] = [EXAMPLES / "routines.vcsnd", "--backend", "bytecode", "--size", "32k"]
    summary = vcsnd("export", *settings, "--format", "bin", "-o", folder)
    size = (folder / "vcsnd.bin").stat().st_size
    ram, scratch_size, stack = map(int, re.findall(r"(\d+) bytes, (\d+) scratch, (\d+) stack", summary)[0])
    expect(scratch_size > 0, "the driver needs no scratch bytes, so their checks are not tried")
    top, last = 0x100 - 2 - stack - ram, 0xFFF3 - size
    cases = [
        ((0xF000, top, 0x80), ""),
        ((0xF000, top + 1, 0x80), "variables are on the stack"),
        ((0xF000, 0x7F, 0xE0), "variables must be in the RAM"),
        ((0xF000, 0x80, 0x80 + ram), ""),
        ((0xF000, 0x80, 0x7F + ram), "vcsnd_temp overlap the variables"),
        ((0xF000, 0x80, 0xFE), "vcsnd_temp are on the stack"),
        ((last + 1, 0x80, 0xE0), "runs into the F4 hotspots"),
    ]
    for tool in ("dasm", "64tass", "ca65"):
        export = folder / tool
        vcsnd("export", *settings, "--format", tool, "-o", export)
        for addresses, reason in cases:
            done = assemble(export, tool, *addresses)
            said = done.stdout + done.stderr
            is_error = bool(reason) and "stack" not in reason
            expect((done.returncode != 0) == is_error and reason in said, f"{tool} at {addresses}:\n{said}")
        expect(
            assemble(export, tool, 0xF000, 0x80, 0x7F + ram, "VCSND_UNCHECKED=1").returncode == 0,
            f"{tool} still checks",
        )
        expect(
            assemble(export, tool, 0xF000, 0x80, 0xE0, "TIA_BASE_ADDRESS=64").returncode == 0,
            f"{tool} refuses a 3F game",
        )
    moved = {(folder / tool / "game.bin").read_bytes() for tool in ("dasm", "64tass", "ca65")}
    expect(len(moved) == 1, "the assemblers differ over TIA_BASE_ADDRESS")


def branches_through_hotspots(folder: Path) -> None:
    """Each assembler refuses the addresses at which the binary export warns, and no others."""
    source = folder / "sounds.vcsnd"
    source.write_text("size 8k  backend bytecode  MOVI AUDV, 1  WAIT 3  MOVI AUDV, 2  DONE")

    def is_warned(rom: int) -> bool:
        return (
            "would read an F8 hotspot"
            in attempt(VCSND, "export", source, "--format", "bin", "--rom", rom, "-o", folder).stderr
        )

    bad = next((rom for rom in range(0xFEF8, 0xFE00, -2) if is_warned(rom)), 0)
    expect(bad > 0, "no address makes a branch read a hotspot")
    for tool in ("dasm", "64tass", "ca65"):
        vcsnd("export", source, "--format", tool, "-o", folder / tool)
        for rom in range(bad - 2, bad + 3):
            done = assemble(folder / tool, tool, rom, 0x80, 0xE0)
            is_refused = done.returncode != 0 and "would read a hotspot" in done.stdout + done.stderr
            expect(
                is_refused == is_warned(rom) == (done.returncode != 0),
                f"{tool} at ${rom:04X}:\n{done.stdout}{done.stderr}",
            )


def long_names_in_c(folder: Path) -> None:
    first, second = "a" * 128, "b" * 128
    source = folder / "sounds.vcsnd"
    source.write_text(
        f"input {first} in 0..=1  input {second} in 0..=1  script s {{ MOVR AUDV, {first}  MOVR AUDF, {second}  DONE }}"
    )
    vcsnd("export", source, "--format", "ca65", "--prefix", "level", "-o", folder)
    body = f"level_set_{first}(level_in_{second}); level_play(LEVEL_SOUND_S, 0);"
    (folder / "main.c").write_text(f'#include "level.h"\nvoid main(void) {{ {body} }}\n')
    run("cl65", "-t", "atari2600", "main.c", "level.s", "level_cc65.s", cwd=folder)


def steering_in_c(folder: Path) -> None:
    source = folder / "sounds.vcsnd"
    source.write_text("calls request, pause_song, song_volume, volumes  song s { channel 0 { wave 12  cue 1 C4 } }")
    for more, clear in (([], "vcsnd_cue"), (["--cartridge-ram", "superchip", "--optimize", "ram"], "vcsnd_cue_write")):
        vcsnd("export", source, "--format", "ca65", "-o", folder, *more)
        body = f"vcsnd_request = REQUEST_S; vcsnd_song_volume(vcsnd_volumes[1] + vcsnd_cue); {clear} = 0; vcsnd_pause_song();"
        (folder / "main.c").write_text(f'#include "vcsnd.h"\nvoid main(void) {{ {body} }}\n')
        run(
            "cl65",
            "-t",
            "atari2600",
            "--asm-define",
            "VCSND_UNCHECKED",
            "main.c",
            "vcsnd.s",
            "vcsnd_cc65.s",
            cwd=folder,
        )


def main() -> None:
    checks: list[Callable[[Path], None]] = [
        tigervision,
        superchip,
        two_drivers_in_one_ram,
        assumptions,
        branches_through_hotspots,
        long_names_in_c,
        steering_in_c,
    ]
    with scratch() as work:
        for check in checks:
            (work / check.__name__).mkdir()
        in_parallel(lambda check: check(work / check.__name__), checks)
    print(
        "exports play in a 3F game, in a Superchip game and two to a game, and dasm, 64tass and ca65 refuse addresses that cannot work"
    )


if __name__ == "__main__":
    main()
