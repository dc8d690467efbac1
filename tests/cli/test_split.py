"""The split command, and groups."""

import gzip
from pathlib import Path
from statistics import mean

import pytest

from support import run, run_json


def rows_of(path):
    content = Path(path).read_bytes()
    text = (gzip.decompress(content) if str(path).endswith(".gz") else content).decode()
    return text.split("@data\n")[1].splitlines()


@pytest.mark.parametrize(
    ("shares", "sizes"),
    [
        ("0.8,0.2", {"train": 160, "test": 40}),
        ("70,15,15", {"train": 140, "validation": 30, "test": 30}),
        ("1,1,1,2", {"part1": 40, "part2": 40, "part3": 40, "part4": 80}),
    ],
)
def test_shares(data, shares, sizes):
    found = run_json("split", data, "--shares", shares, "-o", "s.arff.gz")
    assert found["files"] == [f"s-{name}.arff.gz" for name in sizes]
    parts = [rows_of(file) for file in found["files"]]
    assert (
        [len(rows) for rows in parts]
        == [part["rows"] for part in found["parts"]]
        == list(sizes.values())
    )
    assert sorted(row for rows in parts for row in rows) == sorted(rows_of(data))
    for number, file in enumerate(found["files"]):
        counts = [cell["count"] for cell in found["counts"] if cell["part"] == number]
        assert counts == [label["count"] for label in run_json("describe", file)["per_label"]]


def test_folds_are_those_of_cross_validation(data):
    assert (
        "Every label is in every part"
        in run("split", data, "--folds", 3, "--seed", 7, "-o", "f").stdout
    )
    model = ["--model", "mlknn"]
    scores = [
        run_json(
            "evaluate", f"f-fold{fold}-train.arff", "--test", f"f-fold{fold}-test.arff", *model
        )["metrics"]["micro_auc"]
        for fold in (1, 2, 3)
    ]
    together = run_json("evaluate", data, *model, "--cv", 3, "--seed", 7)["metrics"]["micro_auc"]
    assert mean(scores) == pytest.approx(together, abs=1e-12)


def test_labels_that_miss_a_part_are_reported():
    Path("few.arff").write_text(
        "@attribute a {0,1}\n@attribute rare {0,1}\n@data\n1,1\n1,0\n1,0\n1,0\n"
    )
    command = ["split", "few.arff", "--labels", "first:2", "--folds", 3, "-o", "f"]
    assert run_json(*command)["gaps"] == [{"name": "rare", "count": 1, "parts_missed": 2}]
    result = run(*command)
    assert "missing from some part: rare" in result.stderr
    assert "Labels that miss a part" in result.stdout


@pytest.mark.parametrize(
    ("earlier", "later", "left"),
    [
        ("--shares=70,15,15", "--shares=80,20", "s-validation.arff"),
        ("--folds=4", "--folds=3", "s-fold4-test.arff"),
    ],
)
def test_parts_of_an_earlier_split_get_a_warning(data, earlier, later, left):
    assert run("split", data, earlier, "-o", "s").stderr == ""
    assert f"{left} is left from another split" in run("split", data, later, "-o", "s").stderr


def test_a_part_that_outgrows_its_share_gets_a_warning():
    header = "".join(f"@attribute y{label} {{0,1}}\n" for label in range(10))
    Path("apart.arff").write_text(
        header + "@data\n" + "".join(f"{{{row % 10} 1}}\n" for row in range(100))
    )
    result = run("split", "apart.arff", "--labels", "first:10", "--shares", "2,98", "-o", "s")
    assert "a part has 10 rows instead of 2, so that rare labels reach every part" in result.stderr


@pytest.fixture
def patients(data):
    """Each row of the data five times over, as one patient's visits."""
    header = (
        data.read_text()
        .split("@data\n")[0]
        .replace("@attribute x1", "@attribute patient numeric\n@attribute x1")
    )
    rows = [f"{number},{row}\n" for number, row in enumerate(rows_of(data))]
    data.write_text(header + "@data\n" + "".join(rows * 5))
    return data


def test_groups_stay_whole_and_out_of_the_features(patients):
    files = run_json("split", patients, "--shares", "70,30", "--groups", "patient", "-o", "g")[
        "files"
    ]
    train, test = ({row.split(",")[0] for row in rows_of(file)} for file in files)
    assert (len(train), len(test), len(train & test)) == (140, 60, 0)
    assert run_json("describe", files[0])["features"] == 4


def test_groups_take_away_the_credit_for_remembering_a_patient(patients):
    model = ["--model", "mlknn(k=1)"]
    assert (
        run_json("evaluate", patients, *model, "--ignore", "patient")["metrics"]["macro_f1"] > 0.98
    )
    honest = run_json("evaluate", patients, *model, "--groups", "patient")["metrics"]["macro_f1"]
    assert honest < 0.7
    compared = run_json(
        "compare", patients, *model, "--resample", "none", "--groups", "patient", "-o", "out"
    )
    assert compared["summary"][0]["macro_f1"] == honest
