"""Installs the command from git and from its packages, and builds a cartridge with each, outside the checkout."""

import os
import shutil
import tarfile
from pathlib import Path

from support import EXAMPLES, ROOT, Word, expect, files, run, scratch, vcsnd


def install_and_build(work: Path, name: str, *source: Word) -> bytes:
    run("cargo", "install", "--debug", "--root", work / name, "--target-dir", work / "target", *source, cwd=work)
    run(work / name / "bin" / "vcsnd", "build", "effects.vcsnd", "-o", f"{name}.bin", cwd=work)
    return (work / f"{name}.bin").read_bytes()


def snapshot(folder: Path) -> Path:
    """A repository of the sources as they are now, since the checkout may be shallow or have edits."""
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", "target", "node_modules"))
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", "--all", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=check",
        "-c",
        "user.email=check@example.invalid",
        "commit",
        "--quiet",
        "-m",
        "Snapshot",
        cwd=folder,
    )
    return folder


def from_packages(work: Path, repository: Path) -> bytes:
    run(
        "cargo", "package", "--workspace", "--locked", "--no-verify", "--target-dir", work / "packaging", cwd=repository
    )
    patches: list[Word] = []
    command = work
    for crate in files(work / "packaging" / "package", "*.crate", 6):
        with tarfile.open(crate) as archive:
            archive.extractall(work / "unpacked", filter="data")
        name, folder = crate.stem.rsplit("-", 1)[0], work / "unpacked" / crate.stem
        if name == "vcsnd":
            command = folder
        elif name != "vcsnd-testkit":
            # The packages name each other by version, and no registry has them yet.
            patches += ["--config", f'patch.crates-io.{name}.path="{folder}"']
    return install_and_build(work, "packaged", "--path", command, *patches)


def main() -> None:
    # What is checked is that the sources are whole, and optimising them twice more would only take time.
    os.environ["CARGO_PROFILE_DEV_OPT_LEVEL"] = "0"
    with scratch() as work:
        shutil.copy(EXAMPLES / "effects.vcsnd", work)
        vcsnd("build", work / "effects.vcsnd", "-o", work / "wanted.bin")
        wanted = (work / "wanted.bin").read_bytes()
        repository = snapshot(work / "repository")
        from_git = install_and_build(work, "cloned", "--locked", "--git", repository.as_uri(), "vcsnd")
        expect(from_git == wanted, "the command from git builds another cartridge")
        expect(from_packages(work, repository) == wanted, "the command from the packages builds another cartridge")
    print("the command installs from git and from its packages, and builds the same cartridge")


if __name__ == "__main__":
    main()
