"""ARFF files as users have them."""

import gzip
import re
from pathlib import Path

import pytest

from support import TESTS, read_table, run, run_json

HEADER = (
    "@relation 'r: -C -1'\n@attribute x numeric\n@attribute c {u,v}\n@attribute y {0,1}\n@data\n"
)
CLEAN = "@relation 'r: -C -1'\n@attribute größe numeric\n@attribute € {0,1}\n@data\n1.5,1\n2,0\n"


@pytest.mark.parametrize(
    "case", read_table(TESTS / "inputs" / "expected.tsv", "\t"), ids=lambda case: case["file"]
)
def test_expected_outcome(case):
    path = TESTS / "inputs" / case["file"]
    command = ["describe", path, *case["label_option"].split()]
    if case["outcome"] == "error":
        line = case["error_line"]
        assert run(*command, status=1).stderr.startswith(
            f"{path}:{line}: " if line else f"{path}: "
        )
        return
    found = run_json(*command)
    assert (found["rows"], found["labels"]) == (int(case["rows"]), int(case["labels"]))
    assert found["cardinality"] == pytest.approx(float(case["cardinality"]), abs=1e-6)


def test_a_stale_meka_header_gets_a_warning():
    result = run("describe", TESTS / "inputs" / "a09_stale_meka_header_xml_wins.arff")
    assert "-C 2 disagrees with" in result.stderr


SAVED_AGAIN = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-be-without-bom": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "blank-lines": CLEAN.replace("\n", " \t\n\n").encode(),
    "trailing-commas": CLEAN.replace("1\n2,0", "1,\n2,0,").encode(),
    "tabs": CLEAN.replace(",1\n2,", "\t1\n2\t").encode(),
    "gzip-under-a-plain-name": gzip.compress(CLEAN.encode()),
    "dos-end-mark": CLEAN.encode() + b"\x1a",
}


@pytest.mark.parametrize("form", SAVED_AGAIN)
def test_saved_again(form):
    Path("clean.arff").write_text(CLEAN, encoding="utf-8")
    Path("saved.arff").write_bytes(SAVED_AGAIN[form])
    for name in ("clean", "saved"):
        run("convert", f"{name}.arff", "-o", f"{name}-out.arff")
    assert Path("saved-out.arff").read_bytes() == Path("clean-out.arff").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(7))
def test_lines_and_characters_may_straddle_the_read_buffer(encoding, shift):
    text = HEADER + "%" * shift + "\n" + "%\U0001f600\n" * 40_000 + "oops,u,1\n"
    Path("long.arff").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert run("describe", "long.arff", status=1).stderr.startswith(
        "long.arff:40007: 'x' is 'oops'"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ": the file is empty"),
        ("x,y\n1,0\n", ":1: this is not an ARFF file"),
        (HEADER, ":5: there are no rows"),
        (HEADER.replace("@data\n", ""), ": there is no @data line"),
        (HEADER.replace("x numeric", "x numerik"), ":2: 'x' has the unknown type 'numerik'"),
        (HEADER.replace("x numeric", "x relational"), ":2: 'x' is a relational attribute"),
        (HEADER.replace("x numeric", "c numeric"), ":3: 'c' is already declared on line 2"),
        (HEADER.replace("{u,v}", "{u,v"), ":3: the values of 'c' do not end in '}'"),
        (HEADER.replace("{u,v}", "{u,u}"), ":3: 'c' declares the value 'u' twice"),
        (HEADER.replace("-C -1", "-C 9") + "1,u,1", ": -C in @relation asks for 9 labels"),
        (HEADER.replace(": -C -1", "") + "1,u,1", ": nothing says .* try --labels last:1"),
        (HEADER + "1,u", ":6: the row has 2 values, but there are 3"),
        (HEADER + "1,u,1,0", ":6: the row goes on with '0'"),
        (HEADER + "1,w,1", ":6: 'c' is 'w', which it does not declare"),
        (HEADER + "1,'u,1", ":6: a quote .* is never closed"),
        (HEADER + "1,u,2", ":6: label 'y' is '2'"),
        (HEADER + "1e999,u,1", ":6: 'x' is '1e999', which is infinite"),
        (HEADER + "-Infinity,u,1", ":6: 'x' is '-Infinity', which is infinite"),
        (HEADER + "1 000,u,1", ":6: 'x' is '1 000', which is not a number"),
        (HEADER + "{0 1,0 2}", ":6: 'x' .* is given twice"),
        (HEADER + "{0 1,2 1", ":6: expected ',' or '}'"),
        (HEADER.replace("x numeric", "x string") + "{0 text 2 1}", ":6: expected ',' or '}'"),
        (HEADER + "{0}", ":6: index 0 has no value"),
        (HEADER + "{0 1} {2 1}", ":6: .* is not a weight"),
        (HEADER + "1,u,1\n2,\0", ":7: there is a NUL byte"),
        ("PK\x03\x04", ": this is a workbook or a zip archive"),
    ],
)
def test_faults_are_named(text, message):
    Path("bad.arff").write_text(text)
    error = run("describe", "bad.arff", status=1).stderr
    assert re.match("bad.arff" + message, error), error
    assert "; " in error


@pytest.mark.parametrize(
    ("damage", "message"),
    [(lambda z: z[:-9], "cut short"), (lambda z: z[:-6] + b"xx" + z[-4:], "damaged")],
)
def test_broken_gzip(damage, message):
    Path("bad.arff.gz").write_bytes(damage(gzip.compress(CLEAN.encode())))
    assert message in run("describe", "bad.arff.gz", status=1).stderr


@pytest.mark.parametrize("name", ["x-train.arff", "x-tra.arff.gz", "x-train-sparse.arff", "x.dat"])
def test_parts_of_a_data_set_share_its_xml(name):
    Path(name).write_text("@attribute a&b {0,1}\n@attribute x numeric\n@data\n1,2\n")
    Path("x.xml").write_text('<m:labels xmlns:m="m"><m:label name="a&amp;b"/></m:labels>')
    assert run_json("describe", name)["per_label"][0]["name"] == "a&b"


def test_broken_xml():
    Path("x.arff").write_text(HEADER + "1,u,1")
    Path("x.xml").write_text('<labels>\n<label name="y">\n</labels>')
    assert run("describe", "x.arff", status=1).stderr.startswith("x.xml:3: the XML is broken")
    assert run_json("describe", "x.arff", "--labels", "y")["labels"] == 1
