"""Labels as people have them: unknown cells, other spellings, and tags in every form."""

import csv
import json
from pathlib import Path

import pytest

from support import TESTS, read_table, run, run_json

FORMS = TESTS / "inputs" / "forms"


def write_rows(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def cells_of(*words):
    """Each row's labels, as converted: 1, 0 or blank."""
    warnings = run("convert", *words, "-o", "out.csv").stderr
    return [
        {name: cell for name, cell in row.items() if name != "x"} for row in read_table("out.csv")
    ], warnings


def tags_of(cells, *options):
    path = write_rows("tags.csv", [("x", "t"), *((0.5 + i, cell) for i, cell in enumerate(cells))])
    rows, warnings = cells_of(path, "--label-list", "t", *options)
    return ["|".join(name for name, cell in row.items() if cell == "1") for row in rows], warnings


@pytest.mark.parametrize("case", read_table(FORMS / "expected.tsv", "\t"), ids=lambda c: c["file"])
def test_expected_outcome(case):
    words = ["describe", FORMS / case["file"], *case["options"].split(), "--json"]
    result = run(*words, status=0 if case["values"] else 1)
    assert case["says"] in result.stderr
    assert bool(case["says"]) == bool(result.stderr)
    for key, value in (item.split("=") for item in case["values"].split()):
        assert json.loads(result.stdout)[key] == pytest.approx(float(value))


@pytest.mark.parametrize(
    ("column", "meanings", "expected"),
    [
        ("1,0,,NA,?", "", "1,0,,,"),
        ("1,?,1", "", "1,,1"),
        ("+1,\N{MINUS SIGN}1,-1.0,", "", "1,0,0,"),
        ("1,,1", "blank=off", "1,0,1"),
        ("1,,NA", "blank=off,na=unknown", "1,0,"),
        ("X,,x", "blank=off, x=on", "1,0,1"),
        ("1.0,0.0,-1.0,", "blank=off,-1=unknown", "1,0,,0"),
        ("1,0,-1", "-1=off,0=unknown", "1,,0"),
        ("2,1,2", "2=on,1=off", "1,0,1"),
        ("ja,nein", "ja=on,nein=off", "1,0"),
    ],
)
def test_label_values(column, meanings, expected):
    write_rows("a.csv", [("x", "a"), *enumerate(column.split(","))])
    options = ["--label-values", meanings] if meanings else []
    rows, _ = cells_of("a.csv", "--labels", "a", *options)
    assert ",".join(row["a"] for row in rows) == expected


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("x,a,b\n1,1,0\n2,,1\n", 3),
        ("x,a,b\n1,1,0\n2,NA,1\n", 3),
        ("x,a,b\n1,1,0\n2,-1,1\n", 3),
        ("x,a,b\n1,x,0\n2,,1\n", 2),
        (
            "@relation r\n@attribute x real\n@attribute a real\n@attribute b real\n@data\n{1 -1}\n",
            6,
        ),
    ],
)
def test_what_is_ambiguous_names_the_option(text, line):
    Path("data").write_text(text)
    error = run("describe", "data", "--labels", "a,b", status=1).stderr
    assert error.startswith(f"data:{line}: ")
    assert "--label-values" in error


@pytest.mark.parametrize("meanings", ["x", "x=maybe", "x=on,x=off", ""])
def test_wrong_label_values(meanings):
    words = [FORMS / "blank.csv", "--labels", "last:3", "--label-values", meanings]
    assert "--label-values" in run("describe", *words, status=2).stderr


def test_a_model_remembers_what_the_values_meant():
    write_rows("a.csv", [("x", "a"), *((i + 0.5, "x" if i > 5 else "") for i in range(12))])
    meanings = ["--label-values", "x=on,blank=off"]
    run("train", "a.csv", "--labels", "a", *meanings, "--model", "brknn(k=3)", "-o", "m")
    assert run_json("update", "m", "a.csv", "-o", "n")["rows"] == 12


@pytest.mark.parametrize("output", ["a.csv", "a.arff", "a.arff --layout sparse", "a.dat"])
def test_unknown_cells_survive_writing(output):
    Path("in.csv").write_text("x,a,b\n0.5,1,?\n1.5,?,0\n2.5,1,1\n")
    run("convert", "in.csv", "--labels", "a,b", "-o", *output.split())
    rows, _ = cells_of(output.split()[0])
    assert [row["a"] + "/" + row["b"] for row in rows] == ["1/", "/0", "1/1"]
    assert "unknown" in run("convert", "out.csv", "-o", "a.svm", status=1).stderr
    assert not Path("a.svm").exists()


@pytest.mark.parametrize(
    "cells",
    [
        ["<a><b c>", "<b c>", ""],
        [" <a><b c>\n", "<b c> ", " "],
        [' [{"name": "a"}, {"name": "b c"}]\n', "['b c'] ", "[]"],
        ["a#b c", "b c", ""],
        ["a\nb c", "b c\n", ""],
        ["a\r\nb c", "b c", ""],
        ['{"a": true, "b c": true}', '{"a": false, "b c": true}', '{"a": null}'],
        ['{"a": 1, "b c": 1}', '{"a": 0, "b c": 1}', '{"a": 0, "b c": 0}'],
        ["{'a': 0.9, 'b c': True}", "{'b c': 15}", "{}"],
        ["{u'a': 'yes', u'b c': 'yes'}", "{'a': 'no', 'b c': 'yes'}", "{'a': None}"],
        ['{"/m/1": "a", "/m/2": "b c"}', '{"/m/2": "b c"}', "{}"],
        ["{1: 'a', 2: 'b c'}", "{2: 'b c'}", ""],
        ["[{'id': 1, 'name': 'a'}, {'id': 2, 'name': \"b c\"}]", "{'name': 'b c'}", "[]"],
        ['[{"Label": "a", "url": "u"}, {"genre": "b c"}]', '[\n {"tag": "b c"}\n]', "[]"],
    ],
)
def test_forms_of_tags(cells):
    assert tags_of(cells) == (["a|b c", "b c", ""], "")


@pytest.mark.parametrize(
    ("cells", "expected", "warning"),
    [
        (["c# java", "c#", "java c#-4.0", "java"], ["c#|java", "c#", "c#-4.0|java", "java"], ""),
        (["#a #b", "#a", "#b"], ["#a|#b", "#a", "#b"], ""),
        (["a,\nb", "a, c"], ["a|b", "a|c"], ""),
        (["<a><b>", "<a>", "b"], ["a|b", "a", "b"], ""),
        (["['a', ' a']", "['a']"], [" a|a", "a"], "spell them alike"),
        (["<a>|<b>", "<a>"], ["<a>|<b>", "<a>"], ""),
        (["{'food': 'good'}", "{'food': 'bad'}"], ["food:good", "food:bad"], ""),
        (["[1, 0, 1]", "[0 1 0]", "[0., 0., 1.]"], ["t:0|t:2", "t:1", "t:2"], ""),
        (["[True, False]", "[True, True]"], ["t:0", "t:0|t:1"], ""),
        (["[0, 1]", "[1]"], ["0|1", "1"], ""),
        (["A#X B#Y", "A#X", "B#Y"], ["A#X|B#Y", "A#X", "B#Y"], "--tag-separator"),
        (["a b", "a"] * 6 + ["b#2"], ["a|b", "a"] * 6 + ["b#2"], "split at spaces, and not at '#'"),
        (
            ["a b", "a"] * 6 + ["b\nc"],
            ["a|b", "a"] * 6 + ["b|c"],
            "split at spaces, and not at the",
        ),
        (["a b", "a b", "a b#c"], ["a b", "a b", "a b|c"], "split at '#', and not at spaces"),
        (["[1, -1]", "[-1, 1]"], ["t:0", "t:1"], ""),
        (["[1, null]", "[None, 1]", "[0, 0]"], ["t:0", "t:1", ""], "2 label cells are unknown"),
        (["100", "011"], ["100", "011"], "a form that is not known"),
        (["[('a', 2)]", "[('b', 2)]"], ["('a'|2)", "('b'|2)"], "a form that is not known"),
        (["a/b", "a", "b"], ["a/b", "a", "b"], "joined by '/'"),
        (["Rock, Pop\nJazz", "Jazz\nFolk"], ["Jazz|Rock, Pop", "Folk|Jazz"], "ends of lines"),
        ([f"t{i}" for i in range(10, 40)], [f"t{i}" for i in range(10, 40)], "one row only"),
    ],
)
def test_tags_in_doubt(cells, expected, warning):
    found, warnings = tags_of(cells)
    assert found == expected
    assert warning in warnings
    assert bool(warning) == bool(warnings)


def test_options_settle_doubtful_tags():
    assert tags_of(["{'a': 0, 'b': 50}"], "--label-values", "0=off") == (["b"], "")
    assert tags_of(["a b", "c d"], "--tag-separator", r"\n") == (["a b", "c d"], "")
    assert tags_of(["NA", "EU"], "--label-values", "NA=on") == (["NA", "EU"], "")
    tags_of(["a|b", "NA", ""], "--label-values", "NA=unknown")
    assert [row["a"] for row in read_table("out.csv")] == ["1", "", "0"]


@pytest.mark.parametrize(
    "cell",
    [
        "[1, 0]",
        "[1, -1, 0]",
        "[0.9, 0, 1]",
        "NA",
        "[{'name': 'a'}, {'na",
        "[{'a': 'x', 'b': 'y'}]",
        "{'a': ['b']}",
    ],
)
def test_a_faulty_cell_of_tags_is_named(cell):
    write_rows("a.csv", [("x", "t"), (1, "[1, 0, 0]"), (2, cell)])
    assert run("describe", "a.csv", "--label-list", "t", status=1).stderr.startswith("a.csv:3: ")


def test_a_cut_list_in_angle_brackets_is_named():
    Path("a.csv").write_text("x,t\n1,<a><b>\n2,<a>\n3,<a><b\n")
    assert run("describe", "a.csv", "--label-list", "t", status=1).stderr.startswith("a.csv:4: ")


def test_several_columns_hold_a_tag_each():
    rows = [("x", "g1", "g2"), (0.5, "Hard Rock", "NA"), (1.5, "Jazz", "Hard Rock")]
    expected = [{"Hard Rock": "1", "Jazz": "0"}, {"Hard Rock": "1", "Jazz": "1"}]
    assert cells_of(write_rows("a.csv", rows), "--label-list", "g1,g2") == (expected, "")
    run("train", "a.csv", "--label-list", "g1,g2", "--model", "brknn(k=1)", "-o", "m")
    assert run("predict", "m", "a.csv", "--tags").stdout == 'tags\nHard Rock\n"Hard Rock|Jazz"\n'


def test_the_hint_names_no_column_of_prose():
    rows = [
        ("x", "summary"),
        *((i, f"Well, the pump in bay {i} stalls when cold") for i in range(9)),
    ]
    assert "summary" not in run("describe", write_rows("a.csv", rows), status=1).stderr


@pytest.mark.parametrize(
    "cells",
    [
        ["a b", "b", ""],
        ["a;b c", "b c", ""],
        ["<a><x>", "<x>", ""],
        ["['a|1', 'NA']", "['NA']", "[]"],
        ["[1, 1, 0]", "[0, 1, 0]", "[0, 0, 0]"],
    ],
)
def test_predicted_tags_are_scored_like_columns(cells):
    write_rows("a.csv", [("x", "t"), *((i + 0.5, cell) for i, cell in enumerate(cells))])
    run("train", "a.csv", "--label-list", "t", "--model", "brknn(k=1)", "-o", "m")
    run("predict", "m", "a.csv", "--tags", "-o", "tags.csv")
    run("predict", "m", "a.csv", "-o", "columns.csv")
    by_tags, by_columns = (
        run_json("score", "a.csv", name, "--label-list", "t")
        for name in ("tags.csv", "columns.csv")
    )
    assert list(read_table("tags.csv")[0]) == ["t"]
    assert by_tags == by_columns
    assert by_tags["metrics"]["subset_accuracy"] == 1
    assert "give one" in run("predict", "m", "a.csv", "--tags", "--scores", status=2).stderr


def test_a_predicted_tag_that_no_true_row_has_counts_against():
    Path("truth.csv").write_text("x,t\n0.5,a|b\n1.5,a\n")
    Path("guess.csv").write_text("t\na|b\na|z\n")
    found = run_json("score", "truth.csv", "guess.csv", "--label-list", "t")
    assert found["metrics"]["micro_precision"] == 0.75
