"""Grids, rank tests and the stacking study."""

import csv
from pathlib import Path

import pytest

from support import TESTS, read_table, run, run_json

TABLE_2 = TESTS / "reference" / "stacking-paper-table2.csv"


def compare(*options):
    summary = run_json("compare", "data.arff", "--cv", 2, "-o", "out", *options)["summary"]
    return {row["pipeline"]: row for row in summary}


def test_a_grid_point_scores_as_it_does_alone(data):
    models = [
        "--model",
        "stacked_mlknn(k2=3..5:2,k1=[4,6],threshold=[0.5,prior])",
        "--model",
        "dmlknn(k=4..5)",
    ]
    together = compare(*models, "--resample", "ml_ros(p=[0.1,0.2])")
    assert len(together) == 10 * 3
    for pipeline in list(together)[::4]:
        alone = run_json("evaluate", data, "--cv", 2, "--model", pipeline)["metrics"]
        assert alone == {key: together[pipeline][key] for key in alone}


@pytest.mark.usefixtures("data")
def test_greedy_search_fixes_the_first_layer_by_mlknn():
    found = compare(
        "--model", "stacked_mlknn(k1=2..14:4,k2=3..5)", "--resample", "none", "--search", "greedy"
    )
    best = max((2, 6, 10, 14), key=lambda k: found[f"mlknn(k={k})"]["macro_f1"])
    assert {name for name in found if name.startswith("stacked")} == {
        f"stacked_mlknn(k1={best},k2={k})" for k in (3, 4, 5)
    }
    assert len(found) == 7


def test_training_sets_choose_their_own_point(data):
    found = run_json("evaluate", data, "--cv", 2, "--model", "br(threshold=[1,0.5,0.99])")
    assert [row["pipeline"] for row in found["chosen"]] == ["br(threshold=0.5)"] * 2
    assert found["metrics"] == run_json("evaluate", data, "--cv", 2, "--model", "br")["metrics"]
    chosen = run_json(
        "train", data, "--model", "br(threshold=[1,0.5,0])", "--metric", "macro_recall", "-o", "m"
    )
    assert "threshold=0," in chosen["model"]


def test_rank_matches_scmamp():
    found = run_json("rank", TABLE_2)
    assert list(found["mean_ranks"].values()) == pytest.approx(
        [2.125, 3, 3.5, 49 / 12, 49 / 12, 101 / 24]
    )
    for test, expected in {
        "friedman": (11.39285714, 0.044123774),
        "iman_davenport": (2.578251286, 0.03634602183),
        "aligned_ranks": (11.77369822, 0.03802371753),
    }.items():
        assert (found[test]["statistic"], found[test]["p"]) == pytest.approx(expected, rel=2e-8)
    assert found["critical_difference"] == pytest.approx(2.176498484, abs=1e-6)
    pairs = {(pair["a"], pair["b"]): pair for pair in found["pairs"]}
    for row in read_table(TESTS / "reference" / "stacking-paper-posthoc.csv"):
        same_way = (row["a"], row["b"]) in pairs
        pair = pairs.pop((row["a"], row["b"]) if same_way else (row["b"], row["a"]))
        assert (pair["p"], pair["p_holm"]) == pytest.approx(
            (float(row["p"]), float(row["holm"])), abs=1e-9
        )
        counts = ("wins", "losses", "ties") if same_way else ("losses", "wins", "ties")
        assert "/".join(str(pair[count]) for count in counts) == row["win_lose_tie"]
    assert not pairs


def test_rank_of_losses_and_of_a_table_from_a_spreadsheet():
    Path("saved.csv").write_text(
        "Results;;\n" + TABLE_2.read_text().replace(",", ";").replace("0.", "-0,")
    )
    found, expected = run_json("rank", "saved.csv", "--better", "lower"), run_json("rank", TABLE_2)
    assert found == {**expected, "better": "lower"}


def test_rank_when_all_tie_or_all_agree():
    Path("ties.csv").write_text("a,b,c\n0.1,0.1,0.1\n0.7,0.7,0.7\n")
    found = run_json("rank", "ties.csv")
    assert found["friedman"] == found["aligned_ranks"] == {"statistic": 0, "p": 1}
    Path("agreed.csv").write_text("fold,a,b\n1,2,1\n2,5,3\n")
    assert run_json("rank", "agreed.csv")["iman_davenport"] == {"statistic": None, "p": 0}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("d,a,b\nu,1,2\n", ": there are 1 data sets and 2 methods"),
        ("d,a,b\nu,1,2\nv,,3\n", ":3: 'a' has no score"),
        ("d,a,b\nu,1,2\nv,0.4 (2),3\n", ":3: 'a' is '0.4 (2)', which is not a number"),
    ],
)
def test_rank_names_faults(table, message):
    Path("t.csv").write_text(table)
    assert run("rank", "t.csv", status=1).stderr.startswith("t.csv" + message)


def test_the_study_follows_the_protocol(data):
    run("simulate", "--rows", 70, "--densities", "0.5,0.3,0.03", "--signal", 5, "-o", "rare.csv")
    found = run_json("study", "stacking", data, "rare.csv", "-o", "out")
    with open(TABLE_2) as file:
        columns = next(csv.reader(file))
    assert list(read_table("out/table.csv")[0]) == [*columns, "Stacked-MLkNN-LOO"]
    assert list(found["ranks"]["mean_ranks"]) == columns[1:]
    grid = [row for row in read_table("out/grid.csv") if row["dataset"] == "rare"]
    assert len(grid) == 2 * 144 + 108 + 4 * 12
    for model, score in list(found["table"][1].items())[1:]:
        best = max(
            (row for row in grid if row["model"] == model), key=lambda row: float(row["macro_f1"])
        )
        for absent, expected in ((1, score), (0, float(best["macro_f1_absent_0"]))):
            alone = run_json(
                "evaluate",
                "rare.csv",
                "--model",
                best["pipeline"],
                "--split",
                "random",
                "--absent-score",
                absent,
            )
            assert alone["metrics"]["macro_f1"] == pytest.approx(expected, abs=1e-12)
        assert found["table_absent_0"][1][model] < score
    by_k = {
        row["k"]: float(row["macro_f1"])
        for row in read_table("out/figure2.csv")
        if row["dataset"] == "rare"
    }
    second_layers = [row for row in read_table("out/figure3.csv") if row["dataset"] == "rare"]
    assert [(row["k1"], row["k2"]) for row in second_layers] == [
        (max(by_k, key=by_k.get), k) for k in by_k
    ]


def test_model_narrows_the_study(data):
    found = run_json(
        "study", "stacking", data, "--model", "BRkNN", "--model", "dmlknn(k=[4,6])", "-o", "out"
    )
    assert list(found["table"][0]) == ["dataset", "BRkNN", "DMLkNN"]
    assert len(read_table("out/grid.csv")) == 12 + 18
    assert (
        "has no br" in run("study", "stacking", data, "--model", "br", "-o", "out", status=2).stderr
    )
