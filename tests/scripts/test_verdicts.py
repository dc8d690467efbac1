"""A failure is reported as one, whatever else its file does, and every test is counted."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from run_ctest import count
from support import COMMAND, ROOT, TESTS

BODIES = {"pass": "assert True", "fail": "assert False", "skip": "pytest.skip('no data')"}


def registered_tests(folder):
    """Their properties, by name."""
    # A copy, because ctest would write over the log of the run that this test is part of.
    for part in ("tests", "fuzz"):
        with open(folder / "CTestTestfile.cmake", "a") as file:
            file.write((Path(COMMAND).parent / part / "CTestTestfile.cmake").read_text())
    listing = json.loads(subprocess.check_output(["ctest", "--show-only=json-v1"], cwd=folder))
    return {
        t["name"]: t | {p["name"]: p["value"] for p in t["properties"]} for t in listing["tests"]
    }


def test_no_output_overrides_an_exit_status(tmp_path):
    tests = registered_tests(tmp_path).values()
    assert not any("SKIP_REGULAR_EXPRESSION" in test for test in tests)
    by_output = [test for test in tests if "PASS_REGULAR_EXPRESSION" in test]
    by_status = [test.get("command") for test in tests if test not in by_output]
    assert all(test["command"] in by_status for test in by_output)


@pytest.mark.parametrize(
    ("cases", "verdict", "closing_line"),
    [
        ("skip fail", "Failed", "0 passed, 1 failed, 1 skipped"),
        ("fail skip pass", "Failed", "1 passed, 1 failed, 1 skipped"),
        ("pass skip pass", "Passed", "2 passed, 0 failed, 1 skipped"),
        ("skip skip", "Skipped", "0 passed, 0 failed, 2 skipped"),
        ("", "Failed", "0 passed, 1 failed, 0 skipped"),
    ],
)
def test_a_skip_hides_no_failure(tmp_path, cases, verdict, closing_line):
    real = registered_tests(tmp_path)["cli_benchmark_data"]
    functions = [f"def test_{n}():\n    {BODIES[case]}\n" for n, case in enumerate(cases.split())]
    (tmp_path / "test_a.py").write_text("import pytest\n" + "".join(functions))
    assert Path(real["command"][1]) == TESTS / "run_pytest.py"
    words = " ".join(f'"{word}"' for word in [*real["command"][:-1], tmp_path / "test_a.py"])
    (tmp_path / "CTestTestfile.cmake").write_text(
        f"add_test(a {words})\n"
        f"set_tests_properties(a PROPERTIES SKIP_RETURN_CODE {real['SKIP_RETURN_CODE']})\n"
    )
    result = subprocess.run(
        [sys.executable, ROOT / "scripts" / "run_ctest.py", tmp_path],
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert verdict in next(line for line in result.stdout.splitlines() if "Test #1" in line)
    assert (result.returncode != 0) == (verdict == "Failed")
    assert result.stdout.splitlines()[-1] == closing_line
    assert ("Skipped in a: " in result.stdout) == ("skip" in cases)


@pytest.mark.parametrize(
    ("output", "failed", "counts"),
    [
        ("[       OK ] a\n[       OK ] b\n[  PASSED  ] 2 test(s).", False, {"passed": 2}),
        (
            "[  FAILED  ] a\n[  FAILED  ] 1 test(s), listed below:\n[  FAILED  ] a",
            True,
            {"failed": 1},
        ),
        ("[  SKIPPED ] a\n[       OK ] b\n[  SKIPPED ] a", False, {"passed": 1, "skipped": 1}),
        ("[       OK ] a\n[ RUN      ] b\n", True, {"passed": 1, "failed": 1}),
        ("1 failed, 3 passed, 2 errors in 61.00s (0:01:01)", True, {"passed": 3, "failed": 3}),
        ("row 0: 1 0", False, {"passed": 1}),
    ],
)
def test_counts(output, failed, counts):
    assert count(output, failed) == counts
