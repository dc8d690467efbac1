"""The last release, taken from git history and built in the user's cache folder."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
COMMIT = (HERE / "commit").read_text().strip()
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "manylabel"
CPUS = os.cpu_count() or 1


def machine() -> str:
    """The C library's version and the CPU's features."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    features = sorted({line for line in lines if line.startswith(("flags", "Features"))})
    return f"{platform.machine()} {platform.libc_ver()} {features}"


def unpack(folder: Path) -> None:
    """Writes the release's files into an existing folder."""
    git = ["git", "-C", str(ROOT), "archive", COMMIT]
    archive = subprocess.run(git, capture_output=True, check=False)
    if archive.returncode != 0:
        sys.exit(
            f"the release's commit {COMMIT[:7]} is not in this folder's git history; "
            "use a full clone, or run 'git fetch --unshallow' in a shallow one"
        )
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)


def built_command() -> Path:
    """The release's command, which is built only once."""
    command = CACHE / "release" / COMMIT / "manylabel"
    # An upgrade of the system's libraries can leave a kept command unable to start.
    if command.exists() and subprocess.call([command, "--version"], stdout=subprocess.DEVNULL) == 0:
        return command
    with tempfile.TemporaryDirectory() as scratch:
        unpack(Path(scratch))
        build = f"{scratch}/build"
        print(f"Building release {COMMIT[:7]}", flush=True)
        for arguments in (
            ["-S", scratch, "-B", build, "-G", "Ninja", "-DMANYLABEL_MPI=OFF"],
            ["--build", build, "--target", "manylabel"],
        ):
            result = subprocess.run(["cmake", *arguments], stdout=subprocess.PIPE, text=True)
            if result.returncode != 0:
                sys.exit(f"{result.stdout}\nthe release does not build; see the errors above")
        command.parent.mkdir(parents=True, exist_ok=True)
        os.replace(shutil.copy(f"{build}/manylabel", command.with_suffix(".part")), command)
    return command
