"""scripts/check_dependencies.py, on small trees."""

import subprocess
import sys

import pytest

from support import ROOT


@pytest.fixture
def faults(tmp_path):
    def check(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")
        script = [sys.executable, ROOT / "scripts" / "check_dependencies.py", tmp_path]
        result = subprocess.run(script, capture_output=True, text=True, check=False)
        assert "Traceback" not in result.stderr
        assert result.returncode == bool(result.stderr)
        return result.stderr

    return check


@pytest.mark.parametrize(
    ("file", "header", "allowed"),
    [
        ("src/data/a.c", '"core/memory.h"', True),
        ("src/core/a.c", '"data/matrix.h"', False),
        ("src/core/a.c", "<data/matrix.h>", False),
        ("src/io/a.c", '"metrics/metrics.h"', False),
        ("src/io/csv/a.c", '"metrics/metrics.h"', False),
        ("src/io/csv/a.c", '"io/stream/b.h"', True),
        ("src/data/a.c", '"core/../io/reader.h"', False),
        ("src/data/a.c", '"a.h"', False),
        ("src/data/a.c", "<immintrin.h>", False),
        ("src/unlisted/a.c", "<stdio.h>", False),
        ("cli/a.c", '"manylabel.h"', True),
        ("cli/a.c", '"core/text.h"', False),
    ],
)
def test_layers(faults, file, header, allowed):
    assert (faults({file: f"#include {header}"}) == "") == allowed


def test_a_call_through_the_public_header_keeps_to_the_layers(faults):
    guarded = (
        '#ifdef __cplusplus\nextern "C" {\n#endif\nint up(void);\n#ifdef __cplusplus\n}\n#endif'
    )
    files = {
        "include/manylabel.h": guarded,
        "src/data/a.c": '#include "manylabel.h"\nint up(void)\n{\n    return 1;\n}',
        "src/io/b.c": '#include "manylabel.h"\nint b(void)\n{\n    return up();\n}',
    }
    assert faults(files) == ""
    assert "src/core/c.c: uses up" in faults({"src/core/c.c": files["src/io/b.c"]})


@pytest.mark.parametrize("folder", ["src/io", "src/io/csv", "cli", "cli/report"])
def test_a_circle_of_includes(faults, folder):
    def including(name):
        return f'#include "{"/".join([*folder.split("/")[1:], name])}"'

    files = {"a.c": including("b.h"), "a.h": "", "b.h": including("c.h"), "c.h": ""}
    assert faults({f"{folder}/{name}": text for name, text in files.items()}) == ""
    found = faults({f"{folder}/c.c": including("a.h")})
    assert "a circle" in found
    assert all(f"{folder}/{name} ->" in found for name in "abc")


def test_a_circle_among_subfolders(faults):
    files = {"src/io/x/a.c": '#include "io/y/b.h"', "src/io/y/b.h": "", "src/io/x/d.h": ""}
    assert faults(files) == ""
    assert "src/io/x/ -> src/io/y/" in faults({"src/io/y/c.c": '#include "io/x/d.h"'})


@pytest.mark.parametrize(
    ("text", "circle"),
    [
        ("int f(void)\n{\n    return high(1);\n}", True),
        ("static const step steps[] = {{high}};", True),
        ("int f(void)\n{\n    return table[0];\n}", True),
        ("#define F(x) \\\n    high(x)", True),
        ("int f(void)\n{\n    return '}' + high(1);\n}", True),
        ('int f(void)\n{\n    /* high(1) */\n    return puts("high(1)");\n}', False),
        ("int f(range *a, range b)\n{\n    return a->high + b.high;\n}", False),
        ("int high(int x);", False),
    ],
)
def test_a_circle_of_calls(faults, text, circle):
    shared = '#include "core/shared.h"\n'
    files = {
        "src/core/shared.h": "int low(void);\nint high(int x);\nextern const int table[2];",
        "src/core/a.c": shared + "const int table[2] = {1, 2};\nint high(int x)\n{\n    low();\n}",
        "src/core/b.c": shared + "int low(void)\n{\n}\n" + text,
    }
    assert ("a circle" in faults(files)) == circle


def test_a_static_function_may_share_a_name_with_another_files(faults):
    files = {
        "cli/a.c": '#include "b.h"\nvoid draw(void)\n{\n}',
        "cli/b.h": "static inline void draw(void)\n{\n}",
        "cli/b.c": '#include "b.h"\nvoid b(void)\n{\n    draw();\n}',
    }
    assert faults(files) == ""
