"""Several data sets, budgets, progress, test rows, ranks and the page."""

import pickle
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

import manylabel
from manylabel import ManylabelWarning, _compare, compare, rank, score
from support import run

QUICK = {"models": ["mlknn", "brknn"], "resamplers": ["ml_ros"], "cv": 3}


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data.strip())


@pytest.fixture
def datasets():
    return {name: manylabel.simulate(90, 3, random_state=seed) for seed, name in enumerate("abc")}


def test_several_data_sets_equal_the_command(datasets):
    for name, pair in datasets.items():
        manylabel.save(f"{name}.arff", *pair)
    words = ["--model", "mlknn", "--model", "brknn", "--resample", "ml_ros", "--cv", 3]
    run("compare", "a.arff", "b.arff", "c.arff", *words, "-o", "out")
    found = compare(datasets, **QUICK)
    for name, frame in (found | found.ranks).items():
        if name in ("summary", "winner", "per_label", "tests", "pairs"):
            pd.testing.assert_frame_equal(frame, pd.read_csv(f"out/{name}.csv"), check_dtype=False)
    alone, X = compare(*datasets["b"], **QUICK), datasets["b"][0]
    assert f"On b:\n\n{alone.verdict}\n\nOn c:" in found.verdict
    assert_array_equal(found.best_model["b"].predict_proba(X), alone.best_model.predict_proba(X))
    assert alone.ranks is None


def test_each_data_set_has_its_own_arguments(datasets):
    weights, pairs = np.arange(90) % 3, [(range(60), range(60, 90)), (range(30, 90), range(30))]
    settings = {**QUICK, "cv": pairs}
    found = compare(datasets, sample_weight={"b": weights}, **{**QUICK, "cv": iter(pairs)})
    expected = [
        compare(*datasets[n], sample_weight=w, **settings) for n, w in [("a", None), ("b", weights)]
    ]
    assert list(found.winner.score[:2]) == [own.winner.score for own in expected]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"groups": np.arange(90)}, "give {name: groups}"),
        ({"groups": {"a": np.arange(90)}}, "for every data set or for none"),
        ({"sample_weight": {"d": 1}}, "names 'd'"),
        ({"sample_weight": {"b": [1, 2]}}, "^b: sample_weight"),
        ({"cv": {"a": 3, "b": 3, "c": 3}}, "holds for all"),
        ({"cv": {"b": 3}}, "no folds for .a."),
        ({"test": ([], [])}, "one data set"),
        ({"budget": "soon"}, "budget cannot be"),
        ({"budget": 0}, "budget cannot be"),
        ({"progress": "yes"}, "progress cannot be"),
    ],
)
def test_wrong_arguments_are_refused(datasets, more, message):
    with pytest.raises(ValueError, match=message):
        compare(datasets, **(QUICK | more))


def test_wrong_data_sets_are_refused(arrays):
    for given, message in ({}, "no data set"), ({1: arrays}, "string"), ({"a": arrays[0]}, "pair"):
        with pytest.raises(ValueError, match=message):
            compare(given)


def test_a_budget_still_gives_a_model_and_a_page(arrays):
    with pytest.warns(ManylabelWarning, match="the model is the quickest"):
        found = compare(*arrays, budget="0.000001s", test=arrays, **QUICK)
    assert found.winner is None
    assert set(found.left_out.reason) == {"budget"}
    assert found.best_model.predict(arrays[0]).shape == arrays[1].shape
    assert "no model finished a fold" in found.to_html()
    assert compare(*arrays, budget=600, **QUICK).verdict == compare(*arrays, **QUICK).verdict


def test_without_cv_the_library_chooses_the_folds(arrays, monkeypatch):
    given, job = [], _compare.Job
    monkeypatch.setattr(
        _compare, "Job", lambda *arguments: given.extend(arguments[-1]) or job(*arguments)
    )
    compare(*arrays, models=["mlknn"], resamplers=[None])
    assert given
    assert not [setting for setting in given if setting.startswith("cv=")]


def test_progress(arrays, capsys):
    calls = []
    compare(*arrays, **QUICK)
    assert capsys.readouterr().err == ""
    compare(*arrays, progress=lambda *now: calls.append(now), **QUICK)
    done, total = zip(*(now[1:] for now in calls if now[0] == "Cross-validating"), strict=True)
    assert list(done) == sorted(set(done))
    assert done[-1] == total[-1]
    compare(*arrays, progress=True, **QUICK)
    assert capsys.readouterr().err.count("\rCross-validating: 100%\n") == 1


def test_test_rows_are_scored_by_label_name(frames):
    X, X_test, Y, Y_test = manylabel.train_test_split(frames[0][["small"]].to_numpy(), frames[1])
    found = compare(X, Y, test=(X_test, Y_test[Y.columns[::-1]]), **QUICK)
    expected = score(Y_test, found.best_model.predict(X_test)).macro_f1
    assert found.test.macro_f1 == expected
    assert f"best_model has macro_f1 {expected:.3f}" in found.to_html()
    for wrong in (X_test, Y_test.rename(columns={"p": "s"})), (X_test[1:], Y_test):
        with pytest.raises(ValueError, match=r"^test: "):
            compare(X, Y, test=wrong, store="never", **QUICK)
    assert not Path("never").exists()


def test_suspect_cells_are_positions(arrays):
    X, Y = arrays[0], (arrays[0] > 0).astype(int)
    row = X[:, 0].argmax()
    Y[row, 0] = 0
    cells = compare(X, Y, models=["br(base=logistic)"], resamplers=[], cv=3).suspect_cells
    assert list(cells.iloc[0][["row", "label", "given"]]) == [row, "y1", 0]


def test_a_diagnosis_that_lacks_memory_is_left_out(arrays, monkeypatch):
    class Starved(_compare.Job):
        def diagnose(self, context):
            raise MemoryError("too little memory")

    expected = compare(*arrays, **QUICK)
    monkeypatch.setattr(_compare, "Job", Starved)
    with pytest.warns(ManylabelWarning, match="left out: too little"):
        found = compare(*arrays, **QUICK)
    assert found.verdict == expected.verdict
    assert "svg" not in Page(found.to_html()).tags


def test_the_page_shows_users_text_as_text(frames):
    names = ["<script>1</script>", "a & $\\b{$", "_日本", "</svg><b>"]
    X, Y = frames[0], frames[1].set_axis(names, axis=1)
    found = compare({"<i>": (X, Y), "plain": frames}, **QUICK)
    found.top_features = pd.DataFrame(
        {"dataset": "<i>", "feature": ["x", "<u>"], "label": names[0], "importance": [0.1, 0.2]}
    )
    found.to_html("page.html")
    text = Path("page.html").read_text("utf-8")
    page = Page(text)
    assert not {"script", "b", "i", "u", "img", "link"} & set(page.tags)
    assert page.tags.count("svg") == 4
    assert all(page.texts.count(name) >= 2 for name in names)  # in a table and a legend
    assert page.texts.index("<u>") < page.texts.index("x")
    assert page.texts.index("The verdict on <i>") < page.texts.index("Ranks over the data sets")
    assert {f"{value:.3f}" for value in found.per_label.pooled_recall} <= set(page.texts)
    assert pickle.loads(pickle.dumps(found))._repr_html_() in text
    with pytest.raises(OSError, match="missing"):
        found.to_html("missing/page.html")


def test_the_page_needs_no_matplotlib(arrays, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    found = compare(*arrays, **{**QUICK, "models": ["mlknn(k=[5,140])"]})
    page = Page(found.to_html())
    assert "svg" not in page.tags
    assert {found.sentences.text[0], found.failures.cause[0], "ml_ros"} <= set(page.texts)


def test_ranks_equal_scipys():
    scores = pd.DataFrame(np.random.default_rng(0).random((8, 4)), columns=list("wxyz"))
    found = rank(scores)
    means = scores.rank(axis=1, ascending=False).mean().sort_values(kind="stable")
    assert list(found.mean_ranks.itertuples(index=False)) == list(means.items())
    assert found.tests.p[0] == pytest.approx(stats.friedmanchisquare(*scores.T.to_numpy()).pvalue)
    q = stats.studentized_range.ppf(0.9, 4, np.inf) / np.sqrt(2)
    assert rank(scores, alpha=0.1).critical_difference == pytest.approx(q * np.sqrt(20 / 48), 1e-4)
    named = pd.concat([pd.Series(list("abcdefgh"), name="data"), -scores], axis=1)
    pd.testing.assert_frame_equal(rank(named, better="lower").pairs, found.pairs)
    for wrong, message in [
        (scores[:1], "2 or more"),
        (pd.DataFrame(), "2 or more"),
        (scores.assign(x=np.nan), "'x' has the score"),
        (scores.assign(x="good"), "'x' does not hold scores"),
    ]:
        with pytest.raises(ValueError, match=message):
            rank(wrong)


def test_test_rows_may_have_a_column_of_tags(arrays):
    X, Y = arrays
    tags = pd.DataFrame({"tags": [list(np.array([*"pqrs"])[row == 1]) for row in Y]})
    found, plain = (compare(X, y, test=(X, y), **QUICK).test.macro_f1 for y in (tags, Y))
    assert found == pytest.approx(plain)
