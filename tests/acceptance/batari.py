"""Compiles batari Basic programs with the real compiler, and plays them in Stella against the model."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from support import (
    EXAMPLES,
    Word,
    attempt,
    audible,
    expect,
    expect_same,
    in_parallel,
    rows,
    run,
    scratch,
    stella,
    vcsnd,
)

# The package is batari Basic's own compiler, built for JavaScript. This prints the files of each program that it is given.
COMPILE: str = """
const basic = require("batari-basic/src/compiler");
JSON.stringify(process.argv.slice(1).map((path) => ({
  ...require("batari-basic/src/fsContents"),
  ...basic.compileBatariBasic(basic.preprocessBatariBasic(require("fs").readFileSync(path, "utf8"))),
})));
"""

HUM: str = "script hum { MOVI AUDC, 4  MOVI AUDF, 9  MOVI AUDV, 8  WAIT 60 }"
STEERED: str = """
calls stop, is_playing
input pitch in 0..=31 = 3
bank %d { script hum { MOVI AUDC, 4  MOVI AUDV, 8  again: MOVR AUDF, pitch  DONE  GO again } }
bank %d { script blip { MOVI AUDC, 12  MOVI AUDF, 5  MOVI AUDV, 6  WAIT 4 } }
"""
# What STEERING does, for `vcsnd trace`. The hum is stopped after the last frame that is compared.
STEPS: list[Word] = [
    "--play",
    "hum",
    "--set",
    "pitch=20@3",
    "--play",
    "blip:1@5",
    "--play",
    "blip:1@10",
    "--frames",
    16,
]
STEERING: str = """
 gosub vcsnd_init {hum}
main
 a = a + 1
 if a = 4 then gosub vcsnd_play_hum {hum}
 if a = 7 then temp1 = 20 : gosub vcsnd_set_pitch {hum}
 gosub vcsnd_is_playing_blip {hum}
 if a > 8 && temp1 = 0 then gosub vcsnd_play1_blip {blip}
 if a = 20 then temp1 = 0 : gosub vcsnd_stop {hum}
 gosub vcsnd_update {hum}
 drawscreen
 goto main
"""
# The song's cue requests the hum, and sets the song's volume to its own value.
CUED: str = """
calls request, song_volume
song tune { tempo 4 frames  loop { channel 0 { wave 12  C4 cue 9 E4 } } }
script hum { MOVI AUDC, 4  MOVI AUDF, 9  MOVI AUDV, 8  WAIT 3 }
"""
CUED_STEPS: list[Word] = ["--play", "tune", "--call", "request=hum@5", "--call", "song_volume=9@5", "--frames", 12]
REQUESTING: str = """ set romsize 8k
{constant}
 gosub vcsnd_init bank2
 gosub vcsnd_play_tune bank2
 drawscreen
main
 if vcsnd_cue then vcsnd_request = REQUEST_HUM : temp1 = vcsnd_cue : vcsnd_cue = 0 : gosub vcsnd_song_volume bank2
 gosub vcsnd_update bank2
 drawscreen
 goto main
 bank 2
"""
ASM_BLOCKS: str = """
 asm
 jsr vcsnd_init
 lda #SOUND_HUM
 ldx #0
 jsr vcsnd_play
end
main
 asm
 jsr vcsnd_update
end
 drawscreen
 goto main
"""
INLINE: str = " inline vcsnd.asm\n inline vcsnd_gosub.asm\n"


def padded(sounds: str, ram: int, work: Path) -> str:
    """`sounds` with unused inputs, so that its driver takes `ram` bytes."""
    (work / "padded.vcsnd").write_text(sounds)
    summary = vcsnd("export", work / "padded.vcsnd", "--format", "bb", "-o", work / "padded").split()
    return sounds + "".join(f"\ninput spare{n} in 0..=1" for n in range(ram - int(summary[summary.index("RAM") + 1])))


def steered(setup: str, bank: str = "", ending: str = "") -> tuple[str, str]:
    return STEERED % (0, 0), setup + STEERING.format(hum=bank, blip=bank) + (ending or INLINE)


def through_trampolines(program: str) -> str:
    """`program` with the driver in bank 2, and each `jsr` done by hand through BASIC's own bank switch."""

    def far_call(call: re.Match[str]) -> str:
        back, entry = f"after_{call[1]}", call[1]
        pushes = "".join(f" lda #{half}({name}-1)\n pha\n" for name in (back, "leave", entry) for half in "><")
        return f" sta temp5\n stx temp6\n{pushes} lda temp5\n pha\n lda temp6\n pha\n ldx #2\n jmp BS_jsr\n{back}"

    driver = " bank 2\n asm\nleave jmp BS_return\nend\n inline vcsnd.asm\n"
    return re.sub(r" jsr (\w+)", far_call, program) + driver


def programs(work: Path) -> dict[str, tuple[str, str]]:
    """Each program's sounds and its BASIC."""
    later_banks = "".join(f" bank {bank}\n" for bank in range(4, 9))
    superchip = steered(" set romsize 8kSC\n dim vcsnd_ram = var0", "bank2", f" bank 2\n{INLINE}")
    two_banks = " set romsize 16k" + STEERING.format(hum="bank2", blip="bank3") + " inline vcsnd.asm\n"
    two_banks += "".join(f" bank {n}\n inline vcsnd_code_{n}.asm\n inline vcsnd_gosub_{n}.asm\n" for n in (2, 3))
    return {
        "4k": steered(" dim rand16 = b"),
        "8k": steered(" set romsize 8k", "bank2", f" bank 2\n{INLINE}"),
        "32k": steered(" set romsize 32k", "bank3", f" bank 2\n bank 3\n{INLINE}{later_banks}"),
        "multisprite": steered(" set kernel multisprite"),
        "superchip": (padded(superchip[0], 30, work), superchip[1]),
        "two_banks": (STEERED % (2, 3), two_banks + " bank 4\n"),
        "asm_4k": (HUM, f"{ASM_BLOCKS} inline vcsnd.asm\n"),
        "asm_8k": (HUM, f" set romsize 8k{ASM_BLOCKS} inline vcsnd.asm\n bank 2\n"),
        "asm_trampoline": (HUM, f" set romsize 8k{through_trampolines(ASM_BLOCKS)}"),
        "jsr_across_banks": (HUM, f" set romsize 8k{ASM_BLOCKS} bank 2\n inline vcsnd.asm\n"),
        "request": (CUED, REQUESTING.format(constant=" const REQUEST_HUM = 2") + INLINE),
        "no_constant": (CUED, REQUESTING.format(constant="") + INLINE),
        "old_constant": (CUED, REQUESTING.format(constant=" const REQUEST_HUM = 1") + INLINE),
        "rand16": steered(" dim rand16 = z"),
        "past_z": (padded(HUM, 24, work), f" dim vcsnd_ram = k{ASM_BLOCKS}{INLINE}"),
        "no_letters": (padded(HUM, 30, work), f" set romsize 8kSC{ASM_BLOCKS}{INLINE} bank 2\n"),
        "playfield": steered(" dim vcsnd_ram = var0"),
    }


REFUSALS: dict[str, str] = {
    "jsr_across_banks": "Value in 'jsr vcsnd_update' must be <$10000",
    "no_constant": "REQUEST_HUM",
    "old_constant": "write const REQUEST_HUM = 2",
    "rand16": "overlap rand16",
    "past_z": "24 variables run past z, so move them with dim vcsnd_ram = c",
    "no_letters": "dim vcsnd_ram = var0, with a Superchip",
    "playfield": "overlap the playfield",
}


def assemble(folder: Path) -> subprocess.CompletedProcess[str]:
    return attempt("dasm", "main.asm", "-f3", "-ogame.bin", cwd=folder)


def heard(folder: Path, frames: int, *options: Word) -> list[dict[str, int]]:
    """The frames from the first that sounds, which must all be of one length."""
    assembled = assemble(folder)
    expect(assembled.returncode == 0, f"{folder.name} does not assemble:\n{assembled.stdout}")
    got = rows(stella(folder / "game.bin", "--frames", frames, *options))
    lines = {row["scanlines"] for row in got[2:]}
    expect(lines <= {262, 264} and len(lines) == 1, f"{folder.name}: frames have {lines} lines")
    return got[next((frame for frame, row in enumerate(got) if any(audible(row))), 0) :]


def check(folder: Path) -> None:
    sounds = folder / "sounds.vcsnd"
    if folder.name in REFUSALS:
        refused = assemble(folder)
        expect(refused.returncode != 0 and REFUSALS[folder.name] in refused.stdout, f"{folder.name}:\n{refused.stdout}")
    elif folder.name == "example":
        got = heard(folder, 50, "--hold", "fire:10-14")[:30]
        expect_same(got, rows(vcsnd("trace", EXAMPLES / "effects.vcsnd", "--frames", 30)), folder.name)
    elif folder.name == "request":
        expect_same(heard(folder, 16)[:12], rows(vcsnd("trace", sounds, *CUED_STEPS)), folder.name)
    elif folder.name.startswith("asm"):
        expect_same(heard(folder, 12)[-8:], rows(vcsnd("trace", sounds, "--frames", 8)), folder.name)
    else:
        got = heard(folder, 24)
        expect_same(got[:15], rows(vcsnd("trace", sounds, *STEPS))[:15], folder.name)
        expect(got[15]["audv0"] > 0 and got[16]["audv0"] == 0, f"{folder.name}: vcsnd_stop does not stop the hum")


def main() -> None:
    with scratch() as work:
        run("npm", "install", "--no-save", "--no-audit", "--ignore-scripts", "--prefix", work, "batari-basic@0.0.1")
        folders = [Path(shutil.copytree(EXAMPLES / "batari", work / "example"))]
        vcsnd("export", EXAMPLES / "effects.vcsnd", "--format", "bb", "-o", folders[0])
        for name, (sounds, basic) in programs(work).items():
            folders.append(work / name)
            folders[-1].mkdir()
            (work / name / "sounds.vcsnd").write_text(sounds)
            (work / name / "game.bas").write_text(basic)
            vcsnd("export", work / name / "sounds.vcsnd", "--format", "bb", "-o", work / name)
        compiled = json.loads(run("node", "--print", COMPILE, *(folder / "game.bas" for folder in folders), cwd=work))
        for folder, output in zip(folders, compiled, strict=True):
            for name, text in output.items():
                (folder / name).write_text(text, encoding="utf-8")
        in_parallel(check, folders)
    print(
        f"{len(folders) - len(REFUSALS)} batari Basic programs play the model's trace in Stella, and {len(REFUSALS)} are refused"
    )


if __name__ == "__main__":
    main()
