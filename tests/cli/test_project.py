"""The manual, the generated files and the library's symbols, against the command."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from support import COMMAND, ROOT, run, run_json

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The scripts that pages may show: CI runs them, except the benchmark.
SCRIPTS = ("scripts/demo", "scripts/test", "scripts/test-r", "bench/run")


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_documented_commands_run_and_links_lead_somewhere(page):
    text = page.read_text()
    language = "r" if page.name == "r.md" else "python"  # whose tests run the page's samples
    assert set(re.findall(r"^```(\w*)\n[\s\S]*?^```$", text, re.MULTILINE)) <= {language}
    text = re.sub(rf"^```{language}[\s\S]*?^```$", "", text, flags=re.MULTILINE)
    lines = re.findall(r"^    (\S.*)$", text, re.MULTILINE)
    if page.name in ("README.md", "commands.md", "tutorial.md"):
        assert any("manylabel " in line for line in lines)
    Path("examples").symlink_to(ROOT / "examples")
    for line in lines:
        if line.startswith(("manylabel ", "build/manylabel ")):
            run(*shlex.split(line)[1:])
        else:
            assert line.split()[0] in SCRIPTS or line.split()[1] == "=", line  # or a formula
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)$", linked.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_every_algorithm_is_defined():
    index = (ROOT / "docs" / "algorithms.md").read_text()
    for algorithm in run_json("list")["algorithms"]:
        assert f"`{algorithm['name']}" in index


def test_generated_files_follow_the_registry():
    script = ROOT / "scripts" / "generate.py"
    subprocess.run([sys.executable, script, "--check", COMMAND], check=True)


def test_the_library_exports_the_listed_symbols_alone():
    library = Path(COMMAND).with_name("libmanylabel.so")
    table = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    exported = {name for name in table.split()[2::3] if not name.startswith("_")}
    header = (ROOT / "include" / "manylabel.h").read_text()
    declared = set(re.findall(r"^MLB_API [^(]*?(\w+)\(", header, re.MULTILINE))
    listed = set((ROOT / "packaging" / "symbols.txt").read_text().split())
    assert exported == declared == listed


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("co", "convert compare"),
        ("compare --pl", "--plot-format"),
        ("compare --ou", "--output"),
        ("train --model ml", "mlknn ml_c45 ml_forest"),
        ("resample --method lp", "lp_ros lp_rus"),
        ("compare --metric macro_a", "macro_auc macro_auprc"),
        ("compare --split r", "random"),
        ("study s", "stacking"),
        ("describe da", ""),
    ],
)
def test_completion(line, offered):
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
    _manylabel "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
    words = ["bash", ROOT / "packaging" / "manylabel.bash", COMMAND, *line.split()]
    assert subprocess.check_output(["bash", "-c", script, *words], text=True).strip() == offered
