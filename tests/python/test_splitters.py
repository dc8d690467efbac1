"""Any splitter as compare's cv, and the keywords of our own."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import model_selection as theirs
from sklearn.base import clone

import manylabel
from manylabel import MLkNN, MultilabelStratifiedGroupKFold, MultilabelStratifiedKFold, compare

GROUPS = np.arange(150) % 13
ALONE = {"models": ["mlknn"], "resamplers": []}
# Each with the repeats and folds that it is reported as.
SPLITTERS = [
    (theirs.KFold(4), 1, 4),
    (theirs.RepeatedKFold(n_splits=3, n_repeats=2, random_state=0), 2, 3),
    (theirs.TimeSeriesSplit(3, gap=5, max_train_size=60), 1, 3),
    (theirs.ShuffleSplit(4, train_size=0.5, test_size=0.3, random_state=0), 4, 1),
    (theirs.PredefinedSplit(np.arange(150) % 3 - 1), 1, 2),
    (theirs.PredefinedSplit(np.where(np.arange(150) < 100, -1, 0)), 1, 1),
    (theirs.GroupKFold(3), 1, 3),
]


@pytest.mark.parametrize(("cv", "repeats", "folds"), SPLITTERS, ids=lambda x: type(x).__name__)
def test_figures_equal_cross_validates(arrays, cv, repeats, folds):
    groups = GROUPS if isinstance(cv, theirs.GroupKFold) else None
    pairs = [(np.sort(a), np.sort(b)) for a, b in cv.split(*arrays, groups)]
    scoring = {name: manylabel.scorer(name) for name in ("micro_f1", "macro_f1", "micro_auc")}
    expected = theirs.cross_validate(MLkNN(), *arrays, cv=pairs, scoring=scoring)
    found = compare(*arrays, cv=cv, groups=groups, metric="micro_f1", **ALONE)
    for name in scoring:
        assert list(found.results[name]) == pytest.approx(expected[f"test_{name}"], abs=1e-12)
    assert list(found.run[["split", "repeats", "folds"]]) == ["given", repeats, folds]
    tested = np.concatenate([test for _, test in pairs[:folds]])
    assert found.calibration.cells.sum() == arrays[1][tested].size
    assert set(found.suspect_cells.get("row", ())) <= set(tested)
    if len(pairs) == 1:
        assert "One fold gives no interval" in found.verdict
        return
    values, ratio = expected["test_micro_f1"], np.mean([len(b) / len(a) for a, b in pairs])
    error = np.sqrt(values.var(ddof=1) * (1 / len(pairs) + ratio))
    margin = stats.t.ppf(0.975, len(pairs) - 1) * error
    assert found.winner.estimate_low == pytest.approx(max(0, values.mean() - margin), abs=1e-3)


def test_our_own_folds_as_a_splitter_give_the_same_comparison(frames):
    settings = {"models": ["mlknn", "br(base=logistic)"], "random_state": 4}
    expected = compare(*frames, cv=3, **settings)
    splitter = MultilabelStratifiedKFold(3, shuffle=True, random_state=4)
    masks = [[np.isin(range(150), side) for side in pair] for pair in splitter.split(*frames)]
    for cv in splitter, splitter.split(*frames), masks:
        found = compare(*frames, cv=cv, **settings)
        assert found.verdict == expected.verdict
        pd.testing.assert_frame_equal(found.effects, expected.effects, check_exact=True)


def test_the_default_plan_keeps_given_folds(arrays):
    found = compare(*arrays, cv=theirs.ShuffleSplit(3, test_size=0.4, random_state=0))
    assert list(found.results.repeat.unique()) == [1, 2, 3]
    assert found.winner.beats_baselines


@pytest.mark.parametrize(
    ("cv", "message"),
    [
        ([(range(100), range(99, 150))], "both trains on and tests row 99"),
        ([([0, 1], [2]), ([3, 4, 3], [5])], "training rows of fold 2 repeat row 3"),
        ([(range(100), [])], "fold 1 has no test rows"),
        ([([], range(100))], "fold 1 has no training rows"),
        ([(range(100), [150])], "include 150"),
        ([(range(100), [-1])], "include -1"),
        ([(range(100), [100.5])], "not positions"),
        ([(range(100), [True, False])], "not positions"),
        (np.arange(150) % 3, "PredefinedSplit"),
        (iter([]), "no folds"),
        (theirs.KFold, "cv cannot be"),
        (2.5, "cv cannot be"),
    ],
)
def test_wrong_folds_are_refused(arrays, cv, message):
    with pytest.raises(ValueError, match=message):
        compare(*arrays, cv=cv, **ALONE)


def test_options_that_disagree_with_the_folds(arrays):
    pairs = list(theirs.KFold(3).split(arrays[0]))
    with pytest.raises(ValueError, match="leave out split"):
        compare(*arrays, cv=pairs, split="random", **ALONE)
    with pytest.warns(manylabel.ManylabelWarning, match="13 of the 13 groups") as caught:
        compare(*arrays, cv=pairs, groups=GROUPS, **ALONE)
    assert caught[0].filename == __file__


def test_duplicates_are_a_finding_only_if_a_fold_parts_them(arrays):
    X, Y = (np.tile(part, (2, 1)) for part in arrays)
    parted = [(range(100), range(150, 250))]
    unused = [(range(100), range(250, 300))]
    assert list(compare(X, Y, cv=parted, **ALONE).findings.kind) == ["duplicate_rows"]
    assert compare(X, Y, cv=unused, **ALONE).findings.empty


@pytest.mark.parametrize("kind", [MultilabelStratifiedKFold, MultilabelStratifiedGroupKFold])
def test_shuffle_is_kfolds(arrays, kind):
    def folds(splitter):
        groups = np.arange(150) // 2 if kind is MultilabelStratifiedGroupKFold else None
        return [list(test) for _, test in splitter.split(*arrays, groups)]

    seeded = kind(3, shuffle=True, random_state=7)
    assert folds(seeded) == folds(kind(3, random_state=7)) == folds(clone(seeded, safe=False))
    assert folds(kind(3)) == folds(kind(3)) == folds(kind(3, shuffle=False)) != folds(seeded)
    assert folds(kind(3, shuffle=True)) != folds(kind(3, shuffle=True))
    with pytest.raises(ValueError, match="no effect"):
        kind(3, shuffle=False, random_state=0)
    with pytest.raises(TypeError, match="True or False"):
        kind(3, shuffle="yes")
    released = kind(3)
    del released.shuffle
    assert folds(pickle.loads(pickle.dumps(released))) == folds(kind(3))
