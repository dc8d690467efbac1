"""Text, dates, weights and folds from columns, in every format that has them."""

import csv
import gzip
import io
import json
import random
from datetime import date, timedelta
from pathlib import Path

import pytest

from support import read_table, run, run_json

MODEL = ["--model", "br(base=logistic(c=10))"]
WORDS = {"pump": ["stalls", "hums", "läuft"], "valve": ["leaks", "sticks", "tropft"]}


def make_rows(count=120):
    """The text gives two labels away, and the date a third."""
    generator = random.Random(1)
    rows = []
    for place in range(count):
        parts = [part for part in WORDS if generator.random() < 0.4]
        day = date(2024, 1, 1) + timedelta(days=place)
        words = [generator.choice(WORDS[part]) for part in parts]
        rows.append(
            {
                "note": " ".join(["it", *words, f"in bay {place}; so, check"]),
                "day": day.isoformat(),
                "x": round(generator.random(), 3),
                "w": 1 + place % 3,
                "tags": parts + ["weekend"] * (day.weekday() > 4),
            }
        )
    return rows


def write_csv(path, rows, columns):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns.split(), extrasaction="ignore")
        writer.writeheader()
        writer.writerows({**row, "tags": "|".join(row["tags"])} for row in rows)
    return [path, "--label-list", "tags"]


def f1_by_label(*words):
    return {row["name"]: row["f1"] for row in run_json("evaluate", *words, *MODEL)["per_label"]}


def scores(*words):
    run("train", *words, *MODEL, "-o", "m")
    table = csv.DictReader(io.StringIO(run("predict", "m", "all.csv", "--scores").stdout))
    return [float(row[label]) for row in table for label in WORDS]


@pytest.fixture
def rows():
    made = make_rows()
    write_csv("all.csv", made, "note day x w tags")
    return made


def test_text_alone_is_learned_from(rows):
    result = run("evaluate", *write_csv("a.csv", rows, "note tags"), "--model", "br", "--json")
    assert min(label["f1"] for label in json.loads(result.stdout)["per_label"][:2]) > 0.9
    assert result.stderr == ""


def test_beside_features_text_and_dates_wait_to_be_named(rows):
    data = write_csv("a.csv", rows, "note day x tags")
    assert "--text or --dates" in run("describe", *data).stderr
    assert max(f1_by_label(*data).values()) < 0.5
    found = f1_by_label(*data, "--text", "note")
    assert found["weekend"] < 0.5 < 0.9 < found["pump"]
    assert min(f1_by_label(*data, "--text", "note", "--dates", "day").values()) > 0.9


def test_a_schema_file_keeps_the_use_of_a_column(rows):
    options = ["--label-list", "tags", "--text", "note", "--dates", "day"]
    run("convert", "all.csv", *options, "-o", "kept.csv")
    assert scores("kept.csv") == scores("all.csv", *options)
    assert (
        "tfidf" not in run_json("train", "kept.csv", "--ignore", "note", *MODEL, "-o", "m")["model"]
    )


def test_one_column_of_text_is_predicted_whatever_marks_it_holds(rows):
    run("train", *write_csv("a.csv", rows, "note tags"), *MODEL, "-o", "m")
    Path("new.csv").write_text(
        'note\nit leaks; in bay 1\nit hums, in bay 2\n""\n"it, in bay | 3"\n'
    )
    table = csv.DictReader(io.StringIO(run("predict", "m", "new.csv", "--tags").stdout))
    found = [(row["note"], row["tags"]) for row in table]
    assert found[:2] == [("it leaks; in bay 1", "valve"), ("it hums, in bay 2", "pump")]
    assert [note for note, _ in found[2:]] == ["", "it, in bay | 3"]
    Path("new.csv").write_text("x\n1\n")
    assert "'note'" in run("predict", "m", "new.csv", status=1).stderr


def test_every_format_gives_the_same_model(rows):
    lines = [json.dumps({"note": row["note"], "tags": row["tags"]}) + "\n" for row in rows]
    Path("a.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode()))
    Path("unnamed").write_text("".join(lines).replace("\n", "\r\n\r\n"), encoding="utf-8-sig")
    expected = scores(*write_csv("a.csv", rows, "note tags"))
    for path in ("a.jsonl.gz", "unnamed"):
        assert scores(path, "--label-list", "tags") == expected
    lines = [" ".join([*(f"__label__{t}" for t in row["tags"]), row["note"]]) for row in rows]
    Path("a.train").write_text("\n".join(lines).replace(" it", "\xa0it"), encoding="utf-8")
    Path("all.csv").write_text(Path("a.csv").read_text("utf-8").replace("note", "text", 1), "utf-8")
    assert scores("a.train") == expected
    assert run("predict", "m", "-", "--tags", input="it leaks, or so\n").stdout.endswith(",valve\n")


def test_json_values_become_columns():
    Path("a.jsonl").write_text(
        '{"id": "r1", "e": [1, 2.5], "ok": true, "meta": {"k": 1}, "a": 1, "b": false}\n'
        '{"b": true, "a": null, "e": null, "ok": false, "id": "r2", "n": NaN}\n'
        '{"id": "r3", "e": [0, null], "a": 0, "b": false, "n": 4}\n'
    )
    run("convert", "a.jsonl", "--labels", "a,b", "--ignore", "id,meta", "-o", "a.csv")
    assert Path("a.csv").read_text().splitlines() == [
        "id,e:0,e:1,ok,meta,a,b,n",
        'r1,1,2.5,true,"{""k"": 1}",1,0,',
        "r2,,,false,,,1,",
        "r3,0,,,,0,0,4",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"e": [1, 2], "t": ["a"', "not whole JSON"),
        ('[{"e": [1, 2]}]', "not a JSON object"),
        ('{"e": [1, 2], "e": [1, 2]}', "duplicate"),
        ('{"e": [1, 2, 3]}', "not a list of 2 numbers"),
        ('{"e": [1, "two"]}', "not a list of 2 numbers"),
    ],
)
def test_a_faulty_json_line_is_named(line, message):
    Path("a.jsonl").write_text('{"e": [1, 2], "t": ["a"]}\n' * 1001 + line)
    error = run("describe", "a.jsonl", "--label-list", "t", status=1).stderr
    assert error.startswith("a.jsonl:1002: ")
    assert message in error


def test_a_late_key_gets_a_warning():
    Path("a.jsonl").write_text('{"x": 1, "t": ["a"]}\n' * 1000 + '{"x": 2, "late": 1}')
    assert "a.jsonl:1001: keys" in run("describe", "a.jsonl", "--label-list", "t").stderr


def test_weights_count_only_when_named(rows):
    repeated = write_csv("repeated.csv", [r for r in rows for _ in range(r["w"])], "note x tags")
    data, text = write_csv("a.csv", rows, "note x w tags"), ["--text", "note"]
    expected = scores(*repeated, *text)
    assert scores(*data, *text, "--weights", "w") == pytest.approx(expected, abs=1e-3)
    assert scores(*data, *text, "--ignore", "w") != pytest.approx(expected, abs=1e-3)
    run("train", *write_csv("x.csv", rows, "x tags"), "--model", "brknn", "-o", "m")
    metrics = []
    for truth, options in ((data, ["--weights", "w"]), (repeated, [])):
        run("predict", "m", truth[0], "-o", "p.csv")
        metrics.append(run_json("score", truth[0], "p.csv", *truth[1:], *options)["metrics"])
    assert metrics[0] == pytest.approx(metrics[1])


def test_the_weights_after_arff_rows():
    header = "@relation 'r: -C -1'\n@attribute x real\n@attribute a {0,1}\n@data\n"
    Path("a.arff").write_text(header + "1,0,{2.5}\n2,1\n{0 3, 1 1}, {0}\n")
    assert "--weights weight" in run("describe", "a.arff").stderr
    assert run("convert", "a.arff", "--weights", "weight", "-o", "a.csv").stderr == ""
    assert [row["weight"] for row in read_table("a.csv")] == ["2.5", "1", "0"]


@pytest.mark.parametrize(
    ("option", "cell"),
    [("--weights", "-1"), ("--weights", ""), ("--weights", "heavy"), ("--dates", "soon")],
)
def test_a_faulty_weight_or_date_is_named(option, cell):
    first = "2" if option == "--weights" else "2024-01-31"
    Path("a.csv").write_text(f"x,c,a\n0.5,{first},1\n1.5,{cell},0\n")
    error = run("describe", "a.csv", "--labels", "a", option, "c", status=1).stderr
    assert error.startswith("a.csv:3: ")


def test_the_order_of_day_and_month_is_found_and_kept():
    Path("a.csv").write_text("d,a\n01/02/2024,1\n02/01/2024,0\n")
    words = ["train", "a.csv", "--labels", "a", "--dates", "d", "--model", "brknn(k=1)", "-o", "m"]
    assert "day or the month" in run(*words, status=1).stderr
    Path("a.csv").write_text("d,a\n01/02/2024,1\n02/01/2024,0\n13/07/2024,0\n")
    run(*words)
    assert run("predict", "m", "-", input="d\n01/02/2024\n").stdout == "d,a\n01/02/2024,1\n"
    assert ":2: " in run("predict", "m", "-", input="d\n07/13/2024\n", status=1).stderr


@pytest.mark.parametrize("other", ["--dates", "--ignore", "--nominal", "--weights"])
def test_a_column_has_one_use(rows, other):
    words = ["describe", "all.csv", "--label-list", "tags", "--text", "note", other, "note"]
    assert "keep one" in run(*words, status=2).stderr


def test_ordered_folds_train_on_the_past(rows):
    random.Random(2).shuffle(rows)
    data = [*write_csv("a.csv", rows, "day x tags"), "--order", "day"]
    run("split", *data, "--folds", 3, "-o", "part.csv")
    tested = []
    for fold in (1, 2, 3):
        past, future = (
            [row["day"] for row in read_table(f"part-fold{fold}-{side}.csv")]
            for side in ("train", "test")
        )
        assert sorted(past) == sorted(row["day"] for row in rows if row["day"] < min(future))
        tested += future
    assert len(set(tested)) == len(tested) == 90
    assert "ordered folds" in run("evaluate", *data, *MODEL).stdout


def test_given_folds_are_those_of_separate_test_files(rows):
    data = write_csv("a.csv", rows, "note w tags")
    together = run_json("evaluate", *data, "--fold-column", "w", *MODEL)["metrics"]["macro_auc"]
    apart = []
    for fold in (1, 2, 3):
        training = write_csv("train.csv", [r for r in rows if r["w"] != fold], "note tags")
        write_csv("test.csv", [r for r in rows if r["w"] == fold], "note tags")
        found = run_json("evaluate", *training, "--test", "test.csv", *MODEL)
        apart.append(found["metrics"]["macro_auc"])
    assert together == pytest.approx(sum(apart) / 3)


def test_a_group_that_fills_a_part_gets_a_warning(rows):
    for place, row in enumerate(rows):
        row["w"] = place if place > 45 else 0
    data = write_csv("a.csv", rows, "x w tags")
    assert (
        "mostly shows one group"
        in run("split", *data, "--groups", "w", "--folds", 3, "-o", "part").stderr
    )


def test_a_comparison_of_text_resumes_only_on_the_same_text(rows):
    words = ["compare", *write_csv("a.csv", rows, "note tags"), *MODEL, "--cv", 3, "-o", "out"]
    assert run_json(*words)["reused_results"] == 0
    assert run_json(*words)["reused_results"] > 0
    assert "valve" in run("predict", "out/best.model", "a.csv", "--tags").stdout
    rows[0]["note"] = "other words"
    write_csv("a.csv", rows, "note tags")
    assert run_json(*words)["reused_results"] == 0


def test_the_default_comparison_takes_any_weights(rows):
    data = write_csv("a.csv", rows[:60], "x w tags")
    assert run_json("compare", *data, "--weights", "x", "--cv", 2, "-o", "out")["failures"] == []
