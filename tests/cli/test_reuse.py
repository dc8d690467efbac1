"""Reusing single results, stores of version 1, and the winner's stored scores."""

import csv
import gzip
import json
import re
import shutil
import struct
import zlib
from pathlib import Path

import pytest

from support import read_table, run, run_json, snapshot
from test_resume import FIXTURES, QUICK, finish, mpirun, needs_mpi, sql

OLD_RUNS = FIXTURES / "runs-v1"
SMALL = ["compare", "data.arff", "--cv", "2"]
LATER_DEFAULTS = ",features=0,weight=1"  # of stacked_mlknn, which version 1 lacks
NEW_SCORES = "were not stored, and are computed anew"


def stored(folder):
    """Each row's pipelines, the fits whose scores it has, and the size of those."""
    for (result,) in sql(folder, "SELECT result FROM tasks"):
        stream = zlib.decompressobj()
        body, scores = stream.decompress(result[32:]), stream.unused_data
        specs = [
            re.findall(rb"[a-z_]+@1\([ -~]*\)(?:\+[ -~]*\))?", part) for part in (body, scores)
        ]
        assert len(specs[1]) == struct.unpack_from("<i", scores)[0]
        yield *([spec.decode() for spec in part] for part in specs), len(scores)


def computed(folder):
    return [spec for specs, _, _ in stored(folder) for spec in specs]


def outcome(folder, *words):
    """The warnings and files of a run, but for what is about its store."""
    said = run(*words, "-o", folder).stderr.splitlines()
    files = snapshot(Path(folder))
    del files["results.sqlite"]
    return [line for line in said if "results.sqlite" not in line], files


def models(*specs):
    return [word for spec in specs for word in ("--model", spec)]


def read_scores(folder):
    with gzip.open(Path(folder, "oof_scores.csv.gz"), "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.usefixtures("data")
def test_adding_reordering_and_respelling_compute_only_what_is_new():
    words = [*SMALL, "--resample", "ml_ros"]
    run(*words, *models("mlknn", "brknn(k=4,scale=sd)"), "-o", "out")
    before = computed("out")
    assert len(before) == 2 * 8
    respelled = models("brknn(scale=sd, k=4.0)", "mlknn(k=10)")
    found = run_json(*SMALL, "--resample", "ml_ros(p=0.1)", *respelled, "-o", "out")
    assert (found["reused_tasks"], found["tasks"], found["reused_results"]) == (4, 4, 16)
    assert computed("out") == before
    shutil.rmtree("out/plots")
    more = [*words, *models("dmlknn", "mlknn", "brknn(k=4,scale=sd)")]
    assert outcome("out", *more) == outcome("fresh", *more)
    added = computed("out")[len(before) :]
    assert len(added) == 2 * 3
    assert all(spec.startswith("dmlknn@") for spec in added)


@pytest.mark.usefixtures("data")
def test_a_fit_has_its_scores_stored_once():
    for thresholds in ("[0.3,0.5]", "[0.3,0.5,f1]"):
        run(*SMALL, "--model", f"mlknn(threshold={thresholds})", "--resample", "none", "-o", "out")
        assert sum("mlknn" in fit for _, fits, _ in stored("out") for fit in fits) == 2
    assert sum("mlknn" in spec for spec in computed("out")) == 2 * 3


@pytest.mark.usefixtures("data")
def test_studies_store_no_scores():
    run("study", "stacking", "data.arff", "--cv", 2, "--model", "mlknn(k=[3,4])", "-o", "out")
    assert [(len(specs), fits) for specs, fits, _ in stored("out")] == [(2, [])] * 2


@pytest.mark.parametrize("score", ["1", "skip"])
def test_another_absent_score_reuses_every_result(score):
    run("simulate", "--rows", 60, "--densities", "0.5,0.2,0.02", "-o", "data.arff")
    words = [*QUICK[:-1], 5]
    first, before = outcome("out", *words), computed("out")
    again = outcome("out", *words, "--absent-score", score)
    assert computed("out") == before
    assert again == outcome("fresh", *words, "--absent-score", score)
    assert again[1]["results.csv"] != first[1]["results.csv"]


WARNING_MODELS = [
    "iblr(iterations=1,threshold=0.4)",
    "iblr(iterations=1)",
    "clr(base=logistic,threshold=prior)",
    "clr(base=logistic)",
    "mlknn(k=150)",
    "mlknn",
]


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("resampler", ["none", "ml_ros(p=0)"])
def test_a_reused_result_has_the_warnings_that_it_gives_alone(resampler):
    def words(specs):
        own = [f"{spec[:-1]}," if "(" in spec else f"{spec}(" for spec in specs]
        return [
            *SMALL,
            *models("brknn(resample=none)", *(f"{o}resample={resampler})" for o in own)),
        ]

    said = run(*words(WARNING_MODELS), "-o", "all").stderr
    assert all(part in said for part in ("IBLR stopped", "scores by rank", "failed"))
    for number in range(1, len(WARNING_MODELS)):
        shutil.copytree("all", f"out{number}", ignore=shutil.ignore_patterns("*.csv", "plots"))
        one = words(WARNING_MODELS[number : number + 1])
        assert outcome(f"out{number}", *one) == outcome(f"fresh{number}", *one)


@needs_mpi
@pytest.mark.usefixtures("data")
def test_ranks_compute_only_the_new_pipelines():
    run(*QUICK, "-o", "out")
    before, more = computed("out"), [*QUICK, "--model", "brknn"]
    result = finish(mpirun(3, *more, "-o", "out"))
    assert "0 of 4 tasks are in out/results.sqlite, and parts of 4 more" in result.stderr
    assert [spec.split("@")[0] for spec in computed("out")[len(before) :]] == ["brknn"] * 6
    assert outcome("out", *more) == outcome("fresh", *more)


def old_run(name):
    """Puts a version 1 store in out, and gives the command that made it."""
    Path("out").mkdir()
    shutil.copy(OLD_RUNS / name / "results.sqlite", "out")
    shutil.copy(FIXTURES / "train.csv", ".")
    return (OLD_RUNS / name / "command").read_text().split()


def versions():
    return [result[0] for (result,) in sql("out", "SELECT result FROM tasks")]


@pytest.mark.parametrize("name", ["greedy", "half", "resampling", "stacking"])
def test_a_version_1_store_opens_whole(name):
    """`half` has SVMs, which are computed anew for their revision. On so few rows they agree."""
    words, rows = old_run(name), len(versions())
    result = run(*words, "--json", "-o", "out")
    found = json.loads(result.stdout)
    if name == "half":
        assert found["reused_results"] == 10
        assert "13 results in out/results.sqlite are of another revision" in result.stderr
    else:
        assert found["reused_tasks"] == rows
    assert "changed since" not in result.stderr
    assert (NEW_SCORES in result.stderr) == (words[0] == "compare")
    assert set((OLD_RUNS / name / "warnings").read_text().splitlines()) <= set(
        result.stderr.splitlines()
    )
    for table in (OLD_RUNS / name).glob("*.csv"):
        for old, new in zip(read_table(table), read_table(f"out/{table.name}"), strict=True):
            new["spec"] = new.get("spec", "").replace(LATER_DEFAULTS, "")
            assert all(new[key] == old[key] for key in old if not key.endswith("_seconds"))
    assert (set(versions()), sql("out", "PRAGMA user_version")) == ({2}, [(2,)])
    before = computed("out")
    assert NEW_SCORES not in run(*words, "-o", "out").stderr
    assert computed("out") == before


def test_only_the_winners_scores_are_computed_for_a_version_1_store():
    words, rows = old_run("greedy"), len(versions())
    run(*words, "-o", "out")
    assert [(len(specs), len(fits)) for specs, fits, _ in stored("out")][rows:] == [(1, 1)] * 2
    (said, files), (fresh_said, fresh_files) = outcome("out", *words), outcome("fresh", *words)
    assert (said, set(files)) == (fresh_said, set(fresh_files))
    for name in "oof_scores.csv.gz", "best.model", "per_label.csv":
        assert files[name] == fresh_files[name]
    lacking = {"precision_at_1", "precision_at_3", "precision_at_5", "ndcg_at_5", "log_loss"}
    for old, new in zip(*(read_table(f"{f}/results.csv") for f in ("out", "fresh")), strict=True):
        differing = {key for key in new if old[key] != new[key] and not key.endswith("_seconds")}
        assert differing <= {key for key in lacking if old[key] == ""}


def test_results_that_lack_the_metric_are_computed_again():
    words = [*old_run("greedy"), "--metric", "log_loss"]
    run(*words, "-o", "out")
    assert all(row["log_loss"] for row in read_table("out/results.csv"))


@pytest.mark.parametrize(
    ("before", "after"),
    [(["dmlknn(k=3)"], []), ([], ["mlknn(k=2,threshold=0.2)", "dmlknn(k=3)"])],
)
def test_the_first_run_on_a_version_1_store_may_add_models(before, after):
    words, rows = old_run("half"), len(versions())
    found = run_json(*words[:2], *models(*before), *words[2:], *models(*after), "-o", "out")
    assert set(versions()) == {2}
    earlier = [spec for specs, _, _ in list(stored("out"))[:rows] for spec in specs]
    assert found["reused_results"] == sum("svm@1" not in spec for spec in earlier)


def test_the_default_pipelines_of_version_1_serve_named_models():
    found = run_json(*old_run("defaults"), "--model", "mlknn(k=10)", "-o", "out")
    assert found["reused_tasks"] == found["tasks"] == 6
    assert set(versions()) == {2}


def test_rows_that_a_run_does_not_recognise_are_kept():
    words, rows = old_run("greedy"), sql("out", "SELECT * FROM tasks")
    assert run_json(*words, "--seed", 2, "-o", "out")["reused_results"] == 0
    assert sql("out", "SELECT * FROM tasks")[: len(rows)] == rows
    assert run_json(*words, "-o", "out")["reused_tasks"] == len(rows)


def test_a_migration_that_fails_changes_nothing():
    words = old_run("greedy")
    sql("out", "CREATE TRIGGER t BEFORE INSERT ON inputs BEGIN SELECT RAISE(ABORT, 'no'); END")
    before = snapshot(Path("out"))
    run(*words, "-o", "out", status=1)
    assert snapshot(Path("out")) == before


def test_stored_scores_are_written_as_they_were():
    shutil.copytree(FIXTURES / "store-v2", "out")
    words = ["--labels", "a,b,c", "--model", "mlknn(k=[3,30])", "--resample", "ml_ros", "--cv", 2]
    Path("out/oof_scores.csv.gz").unlink()
    assert NEW_SCORES not in run("compare", FIXTURES / "train.csv", *words, "-o", "out").stderr
    assert read_scores("out") == read_scores(FIXTURES / "store-v2")


def test_the_scores_are_those_of_a_model_fitted_on_the_other_folds(data):
    run("convert", data, "-o", "data.csv")
    header, *lines = Path("data.csv").read_text().splitlines(keepends=True)
    found = run_json(
        *SMALL[:-1], "2x3", "--model", "mlknn(k=[1,9])", "--resample", "none", "-o", "out"
    )
    scores = read_scores("out")
    assert [(int(row["repeat"]), int(row["row"])) for row in scores] == [
        (repeat, row) for repeat in (1, 2) for row in range(1, 201)
    ]
    fold = [row for row in scores if (row["repeat"], row["fold"]) == ("2", "3")]
    inside = {int(row["row"]) for row in fold}
    for name, wanted in (("train.csv", False), ("test.csv", True)):
        chosen = [line for row, line in enumerate(lines, 1) if (row in inside) == wanted]
        Path(name).write_text("".join([header, *chosen]))
    winner = found["winner"][0]["pipeline"]
    run("train", "train.csv", "--labels", "last:5", "--model", winner, "-o", "m")
    run("predict", "m", "test.csv", "--scores", "-o", "expected.csv")
    for row, expected in zip(fold, read_table("expected.csv"), strict=True):
        assert len(expected) == 5
        for label, score in expected.items():
            assert float(row[label]) == pytest.approx(float(score), rel=1e-6)


@pytest.mark.usefixtures("data")
def test_written_scores_are_the_stored_floats_to_seven_digits():
    run(*SMALL, "--model", "br(base=logistic(c=1000))", "--resample", "none", "-o", "out")
    written = [text for row in read_scores("out") for text in list(row.values())[4:]]
    expected = []
    for (result,) in sql("out", "SELECT result FROM tasks"):
        text = re.search(rb"br@1\([ -~]*\)\x05\0\0\0", result)
        expected += [f"{score:.7g}" for score in struct.unpack_from("<500f", result, text.end())]
    assert sorted(written) == sorted(expected)
    assert any("e-" in text for text in written)


def test_wide_data_has_bounded_scores_and_data_sets_share_the_file():
    run("simulate", "--rows", 60, "--features", 2, "--label-count", 300, "-o", "wide.arff")
    rows = "".join(f"{x},{x % 2},{x // 30}\n" for x in range(60))
    Path("narrow.arff").write_text(
        "@relation 'r: -C -2'\n@attribute x numeric\n@attribute fold {0,1}\n"
        f"@attribute '=a,b' {{0,1}}\n@data\n{rows}"
    )
    run("compare", "wide.arff", "narrow.arff", *QUICK[2:], "-o", "out")
    assert all(size < len(fits) * (30 * 256 + 200) for _, fits, size in stored("out"))
    scores = read_scores("out")
    assert list(scores[0])[:4] == ["dataset", "row", "repeat", "fold_"]
    assert (len(scores), len(scores[0])) == (120, 4 + 302)
    for row in scores:
        filled = [name for name in list(row)[4:] if row[name]]
        assert len(filled) == 32 if row["dataset"] == "wide" else filled == ["fold", "'=a,b"]
