"""train, predict, update and score, and the files between them."""

import csv
import gzip
import io
import os
import random
import re
import struct
import subprocess
import zlib
from pathlib import Path

import pytest

from support import COMMAND, TESTS, read_table, run, run_json, snapshot

FIXTURES = TESTS / "fixtures"
STORED = [
    (FIXTURES / table.name.replace("scores", "models").removesuffix(".csv"), row)
    for table in sorted(FIXTURES.glob("scores-v*.csv"))
    for row in read_table(table)
]


def predict(*words, **options):
    return list(csv.DictReader(io.StringIO(run("predict", *words, **options).stdout)))


def train(spec, data=FIXTURES / "train.csv", *options, output="m.model"):
    return run_json(
        "train", data, *(options or ("--labels", "a,b,c")), "--model", spec, "-o", output
    )


@pytest.mark.parametrize(
    ("folder", "stored"), STORED, ids=[f"{f.name}/{r['file']}" for f, r in STORED]
)
def test_stored_models_still_open(folder, stored):
    def cells(*options):
        name = "notes.csv" if stored["file"] == "transforms.model" else "new.csv"
        rows = predict(folder / stored["file"], FIXTURES / name, *options)
        return [row[label] for row in rows for label in "abc"]

    expected = [float(score) for score in stored["scores"].split()]
    assert [float(cell) for cell in cells("--scores")] == pytest.approx(expected, abs=1e-4)
    assert "".join(cells()) == stored["decisions"]


def test_every_classifier_and_learner_has_a_stored_model():
    stored = {word for _, row in STORED for word in re.findall(r"\w+", row["spec"])}
    assert {a["name"] for a in run_json("list")["algorithms"] if a["kind"] != "resampler"} <= stored


def test_a_stored_lazy_model_still_takes_rows():
    run(
        "update",
        FIXTURES / "models-v1" / "mlknn.model",
        FIXTURES / "new.csv",
        "-o",
        "updated.model",
    )
    lines = [(FIXTURES / name).read_text().splitlines(True) for name in ("train.csv", "new.csv")]
    Path("all.csv").write_text("".join(lines[0] + lines[1][1:]))
    train("mlknn(k=3,threshold=f1)", "all.csv")
    assert Path("updated.model").read_bytes() == Path("m.model").read_bytes()


@pytest.mark.parametrize("spec", ["br(threshold=f1)", "clr", "mlknn(k=3..9:3,resample=ml_ros)"])
def test_train_predict_score_is_evaluate(data, spec):
    run("split", data, "--shares", "70,30", "-o", "part")
    expected = run_json("evaluate", "part-train.arff", "--test", "part-test.arff", "--model", spec)
    assert (
        run_json("train", "part-train.arff", "--model", spec, "-o", "m.gz")["model"]
        == expected["model"]
    )
    run("predict", "m.gz", "part-test.arff", "-o", "on.csv")
    run("predict", "m.gz", "part-test.arff", "--scores", "-o", "scores.tsv.gz")
    found = run_json("score", "part-test.arff", "on.csv", "--scores", "scores.tsv.gz")
    assert found == {key: expected[key] for key in ("metrics", "per_label", "absent")}
    alone = run("score", "part-test.arff", "on.csv")
    assert "has only 0 and 1" in alone.stderr
    assert f"{expected['metrics']['macro_f1']:.4f}" in alone.stdout


def write_rows(name, columns, rows, header=True):
    with open(name, "w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        if header:
            writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("spec", ["br", "iblr_plus(k=3)"])
def test_columns_may_be_reordered_and_labels_absent_or_unknown(spec):
    train(spec)
    rows = read_table(FIXTURES / "new.csv")
    result = run("predict", "m.model", FIXTURES / "new.csv", "--scores")
    assert "such as 'pink', are in: colour" in result.stderr
    assert result.stdout.startswith("id,a,b,c\nr24,0.")
    write_rows(
        "reordered.csv", ["colour", "c", "y", "id", "x"], [{**row, "c": "?"} for row in rows]
    )
    write_rows("bare.csv", ["id", "x", "y", "colour"], rows, header=False)
    run("convert", FIXTURES / "new.csv", "--labels", "last:3", "--ignore", "id", "-o", "new.arff")
    for name in ("reordered.csv", "bare.csv", "new.arff"):
        assert run("predict", "m.model", name, "--scores").stdout == result.stdout
    assert (
        run("predict", "m.model", "-", "--scores", input=Path("bare.csv").read_text()).stdout
        == result.stdout
    )
    write_rows("short.csv", ["id", "x", "colour"], rows)
    assert "there is no column 'y'" in run("predict", "m.model", "short.csv", status=1).stderr


def test_the_training_file_fixes_the_tags():
    Path("train.csv").write_text("x,tags\n1,dark blue|x\n2,dark blue\n8,red\n9,red|blue\n")
    Path("test.csv").write_text("tags,x\ndark blue,1.9\nsky blue,8.1\n")
    train("brknn(k=1)", "train.csv", "--label-list", "tags")
    run("predict", "m.model", "test.csv", "-o", "on.csv")
    assert Path("on.csv").read_text() == "blue,dark blue,red,tags:x\n0,1,0,0\n0,0,1,0\n"
    result = run(
        "evaluate",
        "train.csv",
        "--label-list",
        "tags",
        "--test",
        "test.csv",
        "--model",
        "brknn(k=1)",
    )
    assert "lacks are left out: sky blue" in result.stderr
    found = run_json("score", "test.csv", "on.csv", "--label-list", "tags", "--tag-separator", "|")
    assert found["metrics"]["hamming_loss"] == 1 / 8


def test_the_training_file_fixes_libsvm_numbers():
    Path("train.svm").write_text("3 0:1\n7 1:1\n")
    Path("test.svm").write_text("7,9 1:1 5:2\n")
    run("train", "train.svm", "--model", "brknn(k=1)", "-o", "m.model")
    assert predict("m.model", "test.svm") == [{"3": "0", "7": "1"}]
    result = run("evaluate", "train.svm", "--test", "test.svm", "--model", "brknn(k=1)", "--json")
    assert '"subset_accuracy": 1' in result.stdout
    assert "features and labels that the training data lacks" in result.stderr
    run("train", "test.svm", "--model", "brknn(k=1)", "-o", "m.model")
    assert "it has a feature 0" in run("predict", "m.model", "train.svm").stderr


def test_a_row_without_values_keeps_its_place():
    train("br")
    Path("gap.csv").write_text("x,y,colour\n1,9,red\n,,\n\n2,9,red\n")
    result = run("predict", "m.model", "gap.csv")
    assert len(result.stdout.splitlines()) == 4
    assert "gap.csv:3: a row of empty cells" in result.stderr


def test_an_index_among_the_predictions_is_no_label_but_must_agree():
    Path("truth.csv").write_text("sample,t\n5,a\n3,b\n")
    Path("on.csv").write_text("row,sample,a,b\n7,5,1,0\n8,3,0,1\n")
    assert run_json("score", "truth.csv", "on.csv", "--label-list", "t")["metrics"]["macro_f1"] == 1
    Path("on.csv").write_text("sample,a,b\n3,0,1\n5,1,0\n")
    assert (
        "'sample' is '3', but '5'"
        in run("score", "truth.csv", "on.csv", "--label-list", "t", status=1).stderr
    )


def test_groups_hold_in_tuning_and_calibration():
    """Groups of near-copies with random labels: only a leak can make a model sure of itself."""
    generator = random.Random(1)
    rows = ["g,x,y,z,a"]
    for group in range(60):
        centre, label = [generator.gauss(0, 1) for _ in range(3)], int(group % 3 == 0)
        rows += [
            ",".join(map(str, [group, *(c + generator.gauss(0, 0.001) for c in centre), label]))
            for _ in range(6)
        ]
    Path("copies.csv").write_text("\n".join(rows))

    def mean_on(spec, option, *scores):
        train(spec, "copies.csv", "--labels", "a", option, "g")
        on = [float(row["a"]) for row in predict("m.model", "copies.csv", *scores)]
        return sum(value for row, value in zip(rows[1:], on, strict=True) if row[-1] == "0") / 240

    sharp = "br(base=svm(gamma=100))"
    assert (
        mean_on(sharp, "--ignore", "--scores") < 0.05 < 0.2 < mean_on(sharp, "--groups", "--scores")
    )
    tuned = "brknn(k=9,threshold=f1)"
    assert mean_on(tuned, "--ignore") == 0 < mean_on(tuned, "--groups")
    assert (
        "tuned by --groups"
        in run("update", "m.model", "copies.csv", "-o", "m.model", status=2).stderr
    )


def test_update_may_replace_its_model_and_refuses_what_is_not_lazy():
    train("stacked_mlknn(k1=3,k2=3)")
    before = Path("m.model").read_bytes()
    assert run_json("update", "m.model", FIXTURES / "new.csv", "-o", "m.model")["rows"] == 6
    assert Path("m.model").read_bytes() != before
    train("br")
    assert (
        "br does not keep its training rows"
        in run("update", "m.model", FIXTURES / "new.csv", "-o", "m.model", status=2).stderr
    )


def test_no_identifier_is_kept_in_a_model():
    train("mlknn(k=3)")
    assert b"r17" not in Path("m.model").read_bytes()


def with_checksum(body):
    return body[:-8] + struct.pack("<Q", zlib.crc32(body[:-8]))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda b: b"", "empty"),
        (lambda b: b[:12], "truncated"),
        (lambda b: b[:-1], "truncated: it has"),
        (lambda b: gzip.compress(b)[:-99], "truncated"),
        (lambda b: b + b"\n", "altered"),
        (lambda b: b[:500] + bytes([b[500] ^ 1]) + b[501:], "altered"),
        (lambda b: b.replace(b"\r\n", b"\n"), "not a manylabel model"),
        (lambda b: with_checksum(b[:8] + b"\x03" + b[9:]), "format version 3, which is newer"),
        (lambda b: with_checksum(b.replace(b"mlknn", b"zzknn")), "from a newer manylabel"),
        (lambda b: with_checksum(b.replace(b"k=3", b"k=9")), "malformed"),
    ],
)
def test_a_bad_model_file_is_refused_by_name(damage, message):
    Path("bad.model").write_bytes(damage((FIXTURES / "models-v1" / "mlknn.model").read_bytes()))
    error = run("predict", "bad.model", FIXTURES / "new.csv", status=1).stderr
    assert error.startswith("bad.model: ")
    assert message in error


def entry(name, kind, values):
    return bytes([len(name)]) + name + bytes([kind]) + struct.pack("<Q", len(values)) + values


def with_entries(model, change):
    entries = change(model[24:-8])
    return with_checksum(model[:16] + struct.pack("<Q", len(entries) + 32) + entries + bytes(8))


def test_a_model_is_read_by_the_names_and_revisions_of_its_entries():
    path = FIXTURES / "models-v2" / "br.model"
    model, expected = path.read_bytes(), predict(path, FIXTURES / "new.csv", "--scores")
    Path("more.model").write_bytes(with_entries(model, lambda e: entry(b"later", 9, b"abc") + e))
    assert predict("more.model", FIXTURES / "new.csv", "--scores") == expected

    first, later = (entry(b"revision", 2, struct.pack("<i", number)) for number in (1, 99))
    before, _, after = model.rpartition(first)
    Path("newer.model").write_bytes(with_checksum(before + later + after))
    error = run("predict", "newer.model", FIXTURES / "new.csv", status=1).stderr
    assert "revision 99 of svm, which is newer" in error


def test_predictions_come_out_before_the_input_ends():
    train("br")
    rows = "id,x,y,colour\n" + "r,0.5,10,red\n" * 30_000
    command = [COMMAND, "predict", "m.model", "-", "--quiet"]
    with (
        open("out.csv", "wb") as out,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out) as process,
    ):
        for _ in range(4):  # a pipe holds little, so the last of these waits for predictions
            process.stdin.write(rows.encode())
            process.stdin.flush()
            rows = rows.removeprefix("id,x,y,colour\n")
        assert os.path.getsize("out.csv") > 0
    assert process.returncode == 0
    assert len(read_table("out.csv")) == 120_000


def test_a_file_larger_than_the_budget_is_predicted():
    train("mlknn(k=3)")
    Path("long.csv").write_text("x,y,colour,a,b,c\n" + "0.5,10,red,1,0,0\n" * 150_000)
    assert (
        "needs about"
        in run("describe", "long.csv", "--labels", "a,b,c", "--memory", "3M", status=1).stderr
    )
    assert len(predict("m.model", "long.csv", "--memory", "3M")) == 150_000


def test_a_late_fault_leaves_the_old_predictions(tmp_path):
    train("br")
    Path("on.csv").write_text("old")
    Path("bad.csv").write_text("x,y,colour\n" + "0.5,10,red\n" * 9000 + "oops,1,red\n")
    before = snapshot(tmp_path)
    assert run("predict", "m.model", "bad.csv", "-o", "on.csv", status=1).stderr.startswith(
        "bad.csv:9002: "
    )
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "command",
    [
        "train in.csv --labels a,b,c --model br -o ./in.csv",
        "predict m.model in.csv -o in.csv",
        "update m.model in.csv -o in.csv",
    ],
)
def test_an_output_that_is_an_input_is_refused(command):
    train("mlknn(k=3)")
    Path("in.csv").write_bytes((FIXTURES / "train.csv").read_bytes())
    assert "would replace the input" in run(*command.split(), status=2).stderr


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,a,b\nr1,1,0\n", ":2: there are 1 rows of predictions for 2 true rows"),
        ("a,b\n1,0\n0,0\n1,1\n", ":4: there are more than 2 rows"),
        ("id,a,b\nr2,1,0\nr1,1,0\n", ":2: 'id' is 'r2', but 'r1' in that row of the truth"),
        ("a,B\n1,0\n0,0\n", ":1: there is no column for label 'b'; did you mean 'B'"),
        ("a,b\n1,\n0,0\n", ":2: 'b' is missing"),
    ],
)
def test_predictions_that_do_not_fit_the_truth(table, message):
    Path("truth.csv").write_text("id,x,a,b\nr1,1,1,0\nr2,2,0,1\n")
    Path("on.csv").write_text(table)
    error = run(
        "score", "truth.csv", "on.csv", "--labels", "a,b", "--ignore", "id", "--quiet", status=1
    ).stderr
    assert error.startswith("on.csv" + message)


def test_scores_are_thresholded():
    Path("truth.csv").write_text("x,a,b\n1,1,0\n2,0,1\n")
    Path("scores.csv").write_text("b;a\n0,1;0,4\n0,9;0,2\n")
    command = ["score", "truth.csv", "scores.csv", "--labels", "a,b"]
    assert run_json(*command)["metrics"]["hamming_loss"] == 0.25
    assert run_json(*command, "--threshold", 0.3)["metrics"]["hamming_loss"] == 0
