"""Runs a slow check, unless it is known to pass with the same inputs and tools.

That is known from a stamp, which each passed check leaves in the user's cache folder, or from the
commit in .ci/verified, on which everything passed.
"""

import argparse
import io
import os
import platform
import re
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from inputs import STEPS, Files, digest, linted

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "manylabel"
VERIFIED = Path(".ci/verified")
LEFT_OUT = "Left out:"


def output(*command: str) -> bytes:
    """Empty if the command is missing or fails."""
    try:
        return subprocess.check_output(command, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return b""


def tools() -> str:
    commands = [("cc", "-dumpfullversion"), ("clang", "-dumpversion"), ("cmake", "--version")]
    versions = [(c[0], *re.findall(r"\d[\d.]+", output(*c).decode())[:1]) for c in commands]
    return ", ".join(map(" ".join, [(platform.machine(),), platform.libc_ver(), *versions]))


def working_files() -> Files:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    paths = [Path(os.fsdecode(name)) for name in subprocess.check_output(listing).split(b"\0")]
    # A link's target is among the files, and an archive of the commit has no content for a link.
    return {str(p): p.read_bytes() for p in paths if p.is_file() and not p.is_symlink()}


def committed_files(commit: str) -> Files:
    """Empty if the commit is not in the history."""
    archive = output("git", "archive", commit)
    if not archive:
        return {}
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        return {m.name: file.read() for m in tar if m.isfile() and (file := tar.extractfile(m))}


class Record:
    """What is known to pass."""

    def __init__(self, everything: bool) -> None:
        self.everything = everything
        self.tools = tools()
        text = VERIFIED.read_text() if VERIFIED.exists() else ""
        self.commit, _, their_tools = text.strip().partition("\n")
        self.verified = committed_files(self.commit) if their_tools == self.tools else {}
        self.doubt = ""
        if not text:
            self.doubt = f"there is no {VERIFIED}"
        elif their_tools != self.tools:
            self.doubt = f"{self.commit[:7]} was verified with other tools"
        elif not self.verified:
            self.doubt = f"the verified commit {self.commit[:7]} is not in the history"

    def stamp(self, check: str, inputs: Files) -> Path:
        return CACHE / "passed" / f"{check}-{digest(inputs, self.tools)}"

    def decide(self, check: str, inputs: Files, verified: Files) -> tuple[bool, str]:
        """Whether the check is to run, and why."""
        stamp = self.stamp(check, inputs)
        if self.everything:
            return True, "--all was given"
        if stamp.with_suffix(".failed").exists():
            return True, "it did not pass last time"
        if stamp.exists():
            return False, "it has passed on this machine with the same inputs"
        if self.doubt:
            return True, f"it has not passed here with these inputs, and {self.doubt}"
        changed = sorted(p for p in inputs.keys() | verified if inputs.get(p) != verified.get(p))
        if not changed:
            return False, f"its inputs are those of the verified commit {self.commit[:7]}"
        more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
        return True, f"{', '.join(changed[:3])}{more} changed since {self.commit[:7]}"

    def note(self, check: str, inputs: Files, passed: bool) -> None:
        stamp = self.stamp(check, inputs)
        try:
            stamp.parent.mkdir(parents=True, exist_ok=True)
            stamp.with_suffix(".failed").touch()
            if passed:
                stamp.with_suffix(".failed").replace(stamp)
        except OSError as error:
            print(f"No stamp was left, so this will run again: {error}", file=sys.stderr)


def run_step(record: Record, step: str, command: list[str]) -> int:
    inputs = STEPS[step](working_files())
    due, reason = record.decide(step, inputs, STEPS[step](record.verified))
    print(f"{'Running' if due else LEFT_OUT} {step}, because {reason}.", flush=True)
    if not due:
        return 0
    status = subprocess.call(command)
    # An edit during the run leaves it open which version was checked.
    if inputs == STEPS[step](working_files()):
        record.note(step, inputs, status == 0)
    return status


def run_on_sources(record: Record, command: list[str]) -> int:
    """Runs the command on each C file that is due, and prints the output of those that fail."""
    sources, verified = linted(working_files()), linted(record.verified)
    due = [s for s in sources if record.decide("source", sources[s], verified.get(s, {}))[0]]
    print(f"Running {command[0]} on {len(due)} of {len(sources)} files.", flush=True)
    if len(due) < len(sources):
        count = len(sources) - len(due)
        print(f"{LEFT_OUT} {command[0]} on {count} files, which have passed with the same headers.")

    def passes(source: str) -> bool:
        result = subprocess.run([*command, source], capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
        if all(Path(p).is_file() and Path(p).read_bytes() == t for p, t in sources[source].items()):
            record.note("source", sources[source], result.returncode == 0)
        return result.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return int(False in list(pool.map(passes, due)))


def verify(commit: str) -> int:
    """Names the commit in .ci/verified, if it is what the working folder holds."""
    files, committed = working_files(), committed_files(commit)
    if files | {str(VERIFIED): b""} == committed | {str(VERIFIED): b""}:
        VERIFIED.write_text(f"{commit}\n{tools()}\n")
        print(f"Everything passed on {commit[:7]}. Commit {VERIFIED}, so that other machines know.")
    else:
        print(f"{VERIFIED} stays as it is, because there are uncommitted changes.")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="run it in any case")
    parser.add_argument("action", choices=[*STEPS, "each-source", "verify"])
    parser.add_argument("words", nargs=argparse.REMAINDER, help="the command, or verify's commit")
    options = parser.parse_args()
    if options.action == "verify":
        return verify(options.words[0])
    if options.action == "each-source":
        return run_on_sources(Record(options.all), options.words)
    return run_step(Record(options.all), options.action, options.words)


if __name__ == "__main__":
    sys.exit(main())
