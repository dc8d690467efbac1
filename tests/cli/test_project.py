"""The project's own checks, and the commands in its manual."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, run, run_json


@pytest.mark.parametrize(
    ("file", "header", "allowed"),
    [
        ("src/data/a.c", '"core/memory.h"', True),
        ("src/core/a.c", '"data/matrix.h"', False),
        ("src/core/a.c", "<data/matrix.h>", False),
        ("src/io/a.c", '"metrics/metrics.h"', False),
        ("src/data/a.c", '"core/../io/arff.h"', False),
        ("src/data/a.c", "<immintrin.h>", False),
        ("cli/a.c", '"manylabel.h"', True),
        ("cli/a.c", '"core/text.h"', False),
    ],
)
def test_include_check(file, header, allowed):
    Path(file).parent.mkdir(parents=True)
    Path(file).write_text(f"#include {header}\n")
    result = subprocess.run(
        [sys.executable, ROOT / "scripts" / "check_includes.py", "."], check=False
    )
    assert (result.returncode == 0) == allowed


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_documented_commands_run(page):
    commands = re.findall(
        r"^    (?:build/)?manylabel (.*)$", (ROOT / page).read_text(), re.MULTILINE
    )
    assert commands
    for command in commands:
        run(*shlex.split(command))


def test_every_algorithm_and_parameter_is_documented():
    page = (ROOT / "docs" / "algorithms.md").read_text()
    catalog = run_json("list")
    for algorithm in catalog["algorithms"]:
        assert f"`{algorithm['name']}" in page
    for parameter in catalog["parameters"]:
        assert f"{parameter['name']}={parameter['default']}" in page, parameter
