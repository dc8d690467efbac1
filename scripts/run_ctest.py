"""Usage: run_ctest.py FOLDER [CTEST OPTION]...

Runs ctest on every CPU. ctest counts files, so this adds the count of the tests in them, and the
reason for each skip.
"""

import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

RECORD = re.compile(r'^\d+/\d+ Test: (\S+)\n(.*?)^"\1" end time:', re.MULTILINE | re.DOTALL)
CMOCKA = re.compile(r"^\[ +(OK|FAILED|SKIPPED) +\] (\w+)$", re.MULTILINE)
PYTEST = re.compile(r"^\d+ \w+(?:, \d+ \w+)* in [\d.]+s", re.MULTILINE)
OUTCOMES = {"OK": "passed", "error": "failed", "errors": "failed", "xfailed": "skipped"}


def count(output: str, failed: bool) -> Counter[str]:
    """Of one file's tests. A program that lists none is one test, and a crash is one failure."""
    counts = Counter[str]()
    if summaries := PYTEST.findall(output):
        for number, word in re.findall(r"(\d+) (\w+)", summaries[-1]):
            counts[OUTCOMES.get(word, word)] += int(number)
    else:
        counts.update(OUTCOMES.get(word, word.lower()) for word, _ in set(CMOCKA.findall(output)))
    if failed:
        counts["failed"] = max(counts["failed"], 1)
    return counts or Counter(passed=1)


def run(folder: Path, options: list[str]) -> int:
    log = folder / "Testing" / "Temporary" / "LastTest.log"
    failures = log.with_name("LastTestsFailed.log")
    log.unlink(missing_ok=True)
    failures.unlink(missing_ok=True)
    usual = ["--output-on-failure", "--no-tests=error", "--parallel", str(os.cpu_count() or 1)]
    status = subprocess.call(["ctest", *usual, *options], cwd=folder)
    failed = re.findall(r":(\S+)", failures.read_text()) if failures.exists() else []
    total = Counter[str]()
    for name, output in RECORD.findall(log.read_text(errors="replace") if log.exists() else ""):
        total += count(output, name in failed)
        skips = re.findall(r"^(?:SKIPPED|\[  SKIPPED \](?= \w+$)) (.*)", output, re.MULTILINE)
        for skip in dict.fromkeys(skips):
            print(f"Skipped in {name}: {skip}")
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return status


if __name__ == "__main__":
    sys.exit(run(Path(sys.argv[1]), sys.argv[2:]))
