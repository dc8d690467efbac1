"""CSV and LIBSVM files as users have them, and the limits on every input."""

import csv
import gzip
import io
import os
import random
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import COMMAND, TESTS, run, run_json

LABELS = ["--labels", "café,b,c"]


def clean_rows():
    generator = random.Random(1)
    rows = [["id", "size", "income", "colour", "café", "b", "c"]]
    for number in range(40):
        size = round(generator.gauss(0, 1), 2)
        income = "" if number % 9 == 4 else str(generator.randrange(500, 400_000) / 4)
        labels = [size > 0, number % 3 == 0, size > 0.8]
        rows.append(
            [
                f"r{number}",
                str(size),
                income,
                generator.choice(["red", "dark blue"]),
                *(str(int(on)) for on in labels),
            ]
        )
    return rows


def table(rows=None, change=lambda cell: cell, columns=(), **dialect):
    rows = rows or clean_rows()
    changed = [
        [change(cell) if c in columns and cell else cell for c, cell in enumerate(row)]
        for row in rows[1:]
    ]
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows([rows[0], *changed])
    return text.getvalue()


def grouped(cell):
    return f"{float(cell):,.2f}"


def each_line(change):
    return "".join(change(line) + "\n" for line in table().splitlines())


NUMBERS, SWITCHES = (1, 2), (4, 5, 6)
SAVED_AGAIN = {
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "pipes": table(delimiter="|"),
    "decimal-commas": table(None, lambda cell: cell.replace(".", ","), NUMBERS, delimiter=";"),
    "quoted-decimal-commas": table(None, lambda cell: cell.replace(".", ","), NUMBERS),
    "thousands": table(None, grouped, NUMBERS),
    "german-thousands": table(
        None,
        lambda cell: grouped(cell).translate(str.maketrans(",.", ".,")),
        NUMBERS,
        delimiter=";",
    ),
    "currency": table(None, lambda cell: "$" + grouped(cell), (2,)),
    "all-quoted": table(quoting=csv.QUOTE_ALL),
    "padded": each_line(lambda line: " " + line.replace(",", " ,\xa0")),
    "empty-columns": each_line(lambda line: f",{line},,"),
    "trailing-delimiter-in-rows": table().replace("\n", ",\n").replace(",\n", "\n", 1),
    "sep-line": "sep=;\r\n" + table(delimiter=";"),
    "title": "Survey, second wave\nExported:,2024-01-31,,,,,\n,,,,,,\n" + table(),
    "blank-rows": each_line(lambda line: f"{line}\n\n,,,,,,"),
    "no-final-newline": table().rstrip(),
    "true-false": table(None, lambda cell: ["FALSE", "TRUE"][int(cell)], SWITCHES),
    "float-labels": table(None, lambda cell: cell + ".0", SWITCHES),
    "missing-as-na": table().replace(",,", ",NA,"),
    "pandas-index": table([[str(r - 1) if r else "", *row] for r, row in enumerate(clean_rows())]),
    "pandas-index-twice": table(
        [
            [str(r) if r else name for name in ("", "Unnamed: 0")] + row
            for r, row in enumerate(clean_rows())
        ]
    ),
    "bom-crlf": table(lineterminator="\r\n").encode("utf-8-sig"),
    "old-mac": table(lineterminator="\r"),
    "unicode-text": table(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "windows-1252": table().encode("cp1252"),
    "gzip": gzip.compress(table().encode()),
}


def results(name, *labels, **options):
    evaluation = run_json("evaluate", name, *labels, "--model", "br", "--cv", 2, **options)
    return run_json("describe", name, *labels, **options), evaluation["metrics"]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    path = tmp_path_factory.mktemp("clean") / "clean.csv"
    path.write_text(table(), encoding="utf-8")
    found = results(path, *LABELS)
    assert (found[0]["rows"], found[0]["features"], found[0]["labels"]) == (40, 3, 3)
    return found


@pytest.mark.parametrize("form", SAVED_AGAIN)
def test_saved_again(form, expected):
    content = SAVED_AGAIN[form]
    Path("saved.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert results("saved.txt", *LABELS) == expected


def test_without_a_header_and_from_standard_input(expected):
    assert results("-", *LABELS, input=table()) == expected
    assert results("-", "--labels", "last:3", input=table().split("\n", 1)[1])[1] == expected[1]


@pytest.mark.parametrize("join", ["|".join, ";".join, ", ".join, " ".join, repr])
def test_tag_lists(join, expected):
    head, *rows = clean_rows()
    tags = [join([f"t{c}" for c in SWITCHES if row[c] == "1"]) for row in rows]
    Path("tags.csv").write_text(
        table(
            [[*head[:4], "tags"], *([*row[:4], cell] for row, cell in zip(rows, tags, strict=True))]
        )
    )
    assert results("tags.csv", "--label-list", "tags")[1] == expected[1]


def test_the_locale_changes_nothing(expected):
    Path("clean.csv").write_text(table(), encoding="utf-8")
    assert results("clean.csv", *LABELS, env={"LC_ALL": "de_DE.UTF-8"}) == expected


def test_first_values_of_the_shared_cases():
    run(
        "convert",
        TESTS / "inputs" / "c01_semicolon_decimal_comma.csv",
        "--labels",
        "last:3",
        "-o",
        "out.csv",
    )
    assert Path("out.csv").read_text().splitlines()[1::4] == ["1.5,0.25,1,0,0", "7.25,0.0015,1,0,1"]
    for name, options, features in [
        ("c06_pandas_index_float_labels.csv", ["--labels", "last:3"], 2),
        ("s01_libsvm_one_based.svm", [], 4),
        ("s02_xmc_header.txt", [], 6),
    ]:
        assert run_json("describe", TESTS / "inputs" / name, *options)["features"] == features
    run("convert", TESTS / "inputs" / "c10_na_cells.tsv", "--labels", "first:2", "-o", "out.arff")
    assert (
        Path("out.arff").read_text().count("?"),
        Path("out.arff").read_text().count("numeric"),
    ) == (5, 2)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,a\n1,0\noops,1\n2,1\n", "", ":3: 'x' is 'oops', which is not a number; .*--nominal"),
        (
            "x,a\n" + "u,0\n" * 1200 + "".join(f"{n}.5,1\n" for n in range(9)),
            "",
            ":2: 'x' is 'u', which is not a number as 9",
        ),
        ("x;a\n1,234;0\n", "", ":2: 'x' is '1,234', which could mean 1234 or 1.234; .*--decimal"),
        ("x;a\n1.234;0\n", "", ":2: 'x' is '1.234', which could mean"),
        ("x;a\n0,5;0\n0,25;0\n0.5;1\n", "", ":4: 'x' is '0.5', but the decimal mark here is ','"),
        ("x,a\n1,5,0\n2,5,1\n", "", ":2: the row has 3 cells, but the header on line 1 has 2"),
        ("x,a\n-inf,0\n", "", ":2: 'x' is '-inf', which is infinite"),
        ("x,a\n1,\n", "", ":2: label 'a' is ''"),
        ("x,a\n1,0\n2,-1\n", "", ":3: label 'a' is '-1'"),
        ("x,a\n1,0\nx,a\n2,1\n", "", ":3: 'x' is 'x'"),
        ('x,a\n"u\nv",0\n"w,1\n', "", ":4: the quote that opens cell 1 is never closed"),
        ('x,a\n"u"v,0\nw,1\n', "", ":2: 'v,0' follows the closing quote"),
        ("x,x,a\n1,2,0\n", "", ":1: two columns are named 'x'"),
        ("x:a\n1:0\n", "", ":1: there is only one column; .*--delimiter"),
        (
            "x,,a\n" + "1,,0\n" * 1200 + "1,2,0\n",
            "",
            ":1202: cell 2 has '2', but its column has no name",
        ),
        ("x,t\n1,a\n2,?\n", "--label-list t", ":3: 't' is '\\?', so the row's labels are unknown"),
        ("x,t\n1,\"['a', 'b\"\n", "--label-list t", ":2: 't' is .*, which is not a whole list"),
        ("x,a,b\n1.5,0,1\n", "--quiet", ": nothing says .* try --labels last:2"),
        ("x,t\n1.5,a|b\n", "--quiet", ": nothing says .*'t' may list them, so try --label-list"),
        ("PK\x03\x04", "", ": this is a workbook .*save the sheet as CSV"),
        ("1 1:1\n-1 2:1\n", "--quiet", ":2: '-1' is not a label's number"),
        ("1 1:1\n1 2:1 2:3\n", "--quiet", ":2: feature 2 is given twice"),
        ("1 1:1\n1 1:2\n1 qid:3 2:1\n", "--quiet", ":3: the row has a query id"),
        ("1 1:1\n1 2:inf\n", "--quiet", ":2: feature 2 is 'inf'"),
        ("1 1:1\n1 2 2:1\n", "--quiet", ":2: expected index:value, but found '2'"),
        ("3 2 2\n1 0:1\n", "--quiet", ":1: this line gives 3 rows, but the file has 1"),
        ("2 2 2\n1 0:1\n1 2:1\n", "--quiet", ":3: feature 2 is out of range"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_are_named(text, options, message):
    Path("bad").write_text(text)
    error = run("describe", "bad", *(options or "--labels last:1").split(), status=1).stderr
    assert re.match("bad" + message, error), error


def test_options_settle_what_is_ambiguous():
    Path("in.csv").write_text("1 0\n1,234 1\n")
    options = ["--delimiter", " ", "--decimal", "comma", "--header", "yes", "--labels", "0"]
    run("convert", "in.csv", *options, "-o", "out.csv")
    assert Path("out.csv").read_text() == '"1","0"\n1.234,1\n'


@pytest.mark.parametrize(
    ("name", "cell", "warning"),
    [
        ("row", "{}", "'row' is used as a numeric feature; if it only numbers the rows"),
        (
            "start_date",
            "453{}1",
            "'start_date' is used as a numeric feature; if it holds a spreadsheet's dates",
        ),
        ("zip", "0050{}", "numbers with leading zeros are in: zip"),
        ("choices", '"1,{}"', "a comma inside a quoted number is read as the decimal mark"),
        (
            "weight",
            "1{}kg",
            "'weight' is used as a nominal feature, though its values start with numbers",
        ),
    ],
)
def test_doubtful_features_get_a_warning(name, cell, warning):
    numbers = range(25) if cell == "{}" else [n % 10 for n in range(25)]
    Path("in.csv").write_text(
        f"{name},a\n" + "".join(f"{cell.format(n)},{n % 2}\n" for n in numbers)
    )
    assert warning in run("describe", "in.csv", "--labels", "a").stderr


def test_a_schema_file_gives_way_to_edits():
    Path("in.csv").write_text("c,x,a\n2,1.5,1\n1,2.5,0\n")
    run("convert", "in.csv", "--labels", "a", "--nominal", "c", "-o", "out.csv")
    Path("out.csv").write_text("a;new;c\n1;0,5;3\n0;1,5;1\n")
    assert "lacks are used as features: new" in run("convert", "out.csv", "-o", "out.arff").stderr
    assert "@attribute new numeric\n@attribute c {2,1,3}\n" in Path("out.arff").read_text()


def test_what_libsvm_cannot_hold_is_named():
    Path("in.csv").write_text(table(), encoding="utf-8")
    assert "these columns are lost: id" in run("convert", "in.csv", *LABELS, "-o", "out.svm").stderr
    Path("out.svm.schema").unlink()
    assert (
        run_json("describe", "out.svm")["cardinality"]
        == run_json("describe", "in.csv", *LABELS)["cardinality"]
    )


@pytest.mark.parametrize("between", ["between.arff", "between.svm", "between.xmc"])
@pytest.mark.parametrize("rows", ["1,3 0:1\n3 1:2\n", "0 1:1\n1 2:2\n"])
def test_libsvm_numbers_survive_conversion(between, rows):
    Path("in.svm").write_text(rows)
    run("convert", "in.svm", "-o", between)
    run("convert", between, "-o", "out.svm")
    assert Path("out.svm").read_text() == rows
    found = run_json("evaluate", between, "--test", "in.svm", "--model", "brknn(k=1)")
    assert found["metrics"]["subset_accuracy"] == 1


def test_a_test_file_may_spell_values_another_way():
    Path("train.csv").write_text("flag,size,a\nTrue,2.5,1\nFalse,7,0\n")
    Path("test.csv").write_text("flag;size;a\n0;7,0;0\n1;2,5;1\n")
    options = ["--labels", "a", "--nominal", "size", "--model", "brknn(k=1)"]
    assert run("evaluate", "train.csv", "--test", "test.csv", *options).stderr == ""


def test_the_parts_of_a_table_are_tables():
    Path("in.csv").write_text(table(), encoding="utf-8")
    assert run_json("split", "in.csv", *LABELS, "--shares", "3,1", "-o", "p")["files"] == [
        "p-train.csv",
        "p-test.csv",
    ]
    assert run_json("describe", "p-test.csv")["features"] == 3


def capped():
    if b"san_init" not in Path(COMMAND).read_bytes():  # the sanitizers reserve terabytes
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def repeated(piece, times):
    return gzip.compress(piece * (1 << 20)) * times


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        (
            "rows.txt",
            lambda: b"1000000000 4000000 3\n0 1:1\n",
            "gives 1000000000 rows, but the file has 1",
        ),
        ("features.txt", lambda: b"1 1000000000 3\n0 1:1\n", "passes the limits"),
        ("index.svm", lambda: b"0 2000000000:1\n", "up to the limit of 5000000"),
        ("wide.csv", lambda: b"1," * 5_000_001, "more than 5000000 cells"),
        ("bomb.csv.gz", lambda: repeated(b"x", 2000), "expands more than 800 times"),
        ("line.csv.gz", lambda: repeated(b"abcdefghijklmnopqrstuvwxyz", 11), "longer than 256 MiB"),
        ("x.xml", lambda: b"<l>" * 1001, "nest more than 1000 deep"),
        (
            "x.xml",
            lambda: f'<!DOCTYPE l [<!ENTITY e0 "a">{LAUGHS}]><label name="&e10;"/>'.encode(),
            "amplification",
        ),
        (
            "x.xml",
            lambda: b'<!DOCTYPE l [<!ENTITY e SYSTEM "other.xml">]><l><label name="a"/>&e;</l>',
            "external entity",
        ),
    ],
)
def test_limits(name, make, message):
    Path(name).write_bytes(make())
    Path("x.csv").write_text("x,a\n1,0\n")
    Path("other.xml").write_text('<label name="x"/>')
    assert (
        message in run("describe", name.replace(".xml", ".csv"), status=1, preexec_fn=capped).stderr
    )


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("mlknn(k=" + "[" * 5000 + "1" + "]" * 5000 + ")", "more than 100 grids are nested"),
        ("br(base=" * 5000, "br is a classifier, but a learner is needed"),
        ("mlknn(k=1..1000000,s=1..1000000)", "more than 10000 points"),
    ],
    ids=["brackets", "specs", "grid"],
)
def test_limits_on_specs(data, spec, message):
    assert message in run("evaluate", data, "--model", spec, status=2, preexec_fn=capped).stderr


def test_a_kill_during_writing_leaves_the_old_output(tmp_path):
    Path("out.csv.gz").write_text("old")  # compressing takes seconds
    words = ["simulate", "--rows", "200000", "--features", "40", "-o", "out.csv.gz"]
    with subprocess.Popen([COMMAND, *words]) as process:
        while process.poll() is None and not any(
            os.path.getsize(path) for path in tmp_path.glob(".*.tmp")
        ):
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert Path("out.csv.gz").read_text() == "old"
