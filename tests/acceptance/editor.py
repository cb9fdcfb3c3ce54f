"""The language server under a real client: Neovim, set up with the manual's own lines.

Needs Neovim 0.11 or later, as `nvim` or in the variable VCSND_NVIM.
"""

import os
import re
import subprocess
from pathlib import Path

from support import CORPUS, ROOT, VCSND, attempt, expect, files, scratch, vcsnd

NVIM: str = os.environ.get("VCSND_NVIM", "nvim")

# As an editor on Windows saves them, with a character that takes two units of UTF-16 before each name.
KIT = "\ufeff/* \U0001f3b5 */ instrument lead { wave 4  volume 9 }\r\n"
THEME = "\ufeffsong theme {\r\n    channel 0 { /* \U0001f3b5 */ lead E5 G5 }\r\n}\r\n"
ZAP = "script zap {\n    MOVI AUDV, 8\n    WAIT 4\n}\n"


def drive(folder: Path) -> None:
    """Runs editor.lua in a Neovim that has no settings but those of the manual."""
    setup, listing = re.findall(r"```lua\n(.*?)```", (ROOT / "docs" / "editor.md").read_text(), re.DOTALL)
    (folder / "init.lua").write_text(setup + listing)
    homes = {f"XDG_{kind}_HOME": str(folder / "home") for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = f"{VCSND.resolve().parent}{os.pathsep}{os.environ['PATH']}"
    command = [NVIM, "--headless", "-n", "-u", "init.lua", "-l", str(Path(__file__).resolve().with_suffix(".lua"))]
    environment = os.environ | homes | {"PATH": path}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    expect(done.returncode == 0, f"Neovim failed:\n{done.stdout}{done.stderr}")
    print("each feature works through its client")


def main(folder: Path) -> None:
    print(attempt(NVIM, "--version").stdout.splitlines()[0])
    for name in (".git", "music", "sfx", "corpus"):
        (folder / name).mkdir()
    sources = {"kit.vcsnd": KIT, "theme.vcsnd": THEME, "music/theme.vcsnd": ZAP, "sfx/effects.vcsnd": ZAP}
    for name, text in (sources | {"zap.vcsnd": ZAP}).items():
        (folder / name).write_bytes(text.encode())
    largest = max(files(CORPUS, "**/*.ttt", 30), key=lambda song: song.stat().st_size)
    vcsnd("import", largest, "-o", folder / "corpus" / "song.vcsnd")
    (folder / "zap.json").write_text(vcsnd("report", folder / "zap.vcsnd", "--json", "-o", "-"))

    drive(folder)
    for name in ("kit.vcsnd", "theme.vcsnd"):
        renamed = sources[name].replace("lead", "flute").encode()
        expect((folder / name).read_bytes() == renamed, f"the rename left {name} as {(folder / name).read_bytes()!r}")


if __name__ == "__main__":
    with scratch() as scratch_folder:
        main(scratch_folder)
