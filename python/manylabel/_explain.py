"""Which features a model relies on, and why a row got its scores."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Bunch
from sklearn.utils.validation import check_is_fitted

from ._calls import RandomState, options, seed_of
from ._classifier import Classifier
from ._core import Context, Report
from ._features import Features, Matrix
from ._foreign import Foreign
from ._rows import Rows
from ._targets import read_targets

# An empty table has no columns of its own.
_COLUMNS = {
    "top_features": "rank feature importance sd top_label top_importance",
    "importance": "label auprc rank feature importance sd",
    "contributions": "row label predicted score baseline rank feature value typical contribution "
    "log_odds",
    "similar_rows": "row rank training_row distance labels",
}


def _frame(report: Report, name: str) -> pd.DataFrame:
    frame = pd.DataFrame(report[name] or {column: [] for column in _COLUMNS[name].split()})
    for column in frame.columns.intersection(["row", "training_row"]):
        frame[column] = frame[column].astype(np.int64) - 1
    return frame


def _row_numbers(rows: Any, count: int) -> list[int]:
    """From 1, as the library counts them."""
    given = np.atleast_1d(np.arange(count)[rows] if isinstance(rows, slice) else np.asarray(rows))
    if given.dtype == bool and given.shape == (count,):
        given = np.flatnonzero(given)
    if given.size == 0:
        raise ValueError("rows selects no row; give at least one")
    if given.ndim != 1 or given.dtype.kind not in "iu":
        raise ValueError(f"rows must be positions in X, a slice, or {count} booleans")
    if outside := [row for row in given.tolist() if not -count <= row < count]:
        raise ValueError(f"rows has {outside[0]}, but X has {count} rows; count them from 0")
    return [row % count + 1 for row in given.tolist()]


def _label_options(labels: Any, known: list[str]) -> list[str]:
    if labels is None:
        return []
    settings = []
    for label in [labels] if isinstance(labels, str | Integral) else labels:
        name = str(label)
        if isinstance(label, Integral) and name not in known and int(label) in range(len(known)):
            name = known[int(label)]
        if name not in known:
            raise ValueError(f"labels has {label!r}; give positions, or names such as {known[:10]}")
        settings.append(f"for-label={name}")
    if not settings:
        raise ValueError("labels is empty; give at least one, or None")
    return settings


def _read_rows(model: Classifier, X: Matrix, Y: Matrix, known: list[str]) -> Rows:
    if Y is None:
        return Rows(Features(X, model._columns))
    rows, given = Rows.labelled(X, Y, like=model._columns, like_targets=model._targets)
    both_named = given.names and model._targets.names
    if given.count != len(known) or (both_named and given.names != model._targets.names):
        raise ValueError(f"Y must have the {len(known)} labels of the model: {known[:10]}")
    rows.label_names = known
    return rows


def _wrapped(estimator: Any, X: Matrix, Y: Matrix) -> Classifier:
    """Its typical row is that of X, since its training rows are not known."""
    if not hasattr(estimator, "predict"):
        raise TypeError(f"explain takes a fitted classifier, not {type(estimator).__name__}")
    check_is_fitted(estimator)
    whole = Foreign(FrozenEstimator(estimator))
    labels = estimator.predict(X) if Y is None else Y
    if not isinstance(estimator, Classifier) or not hasattr(estimator, "_targets"):
        return whole.fit(X, labels)
    form = estimator._targets  # these rows may lack some of its tags
    flags = read_targets(labels, form)[0] == 1
    whole.set_params(text=estimator.text, dates=estimator.dates)
    whole.fit(X, pd.DataFrame(flags, columns=form.names) if form.names else flags)
    whole._targets = form
    return whole


def _library_predicts(model: Any) -> bool:
    """Not so for a subclass with its own ``predict`` or ``predict_proba``."""
    methods = "predict", "predict_proba"
    return all(getattr(type(model), m, None) is getattr(Classifier, m) for m in methods)


def explain(
    model: Any,
    X: Matrix,
    Y: Matrix = None,
    *,
    rows: Any = None,
    labels: str | int | Iterable[str | int] | None = None,
    top: int | None = 10,
    similar: int = 5,
    repeats: int | None = None,
    sample_rows: int | None = None,
    max_features: int | None = None,
    sample_weight: Any = None,
    random_state: RandomState = None,
) -> Bunch:
    """With Y, which features a fitted model relies on; with ``rows``, what moved their scores.

    Parameters
    ----------
    model
        One of ours, or any fitted scikit-learn classifier for several labels.
    X, Y
        For importance, rows that the model was not trained on. Y may have NaN for unknown cells.
    rows : int, sequence of int, slice or boolean mask
        Positions in X, from 0.
    labels : names or positions
        By default importance is for all labels. A row's contributions are for those that it is
        given, and the one that scores highest.
    top : int or None
        How many features to list for each label; None for all.
    similar : int
        How many training rows to list for each row.
    repeats, sample_rows, max_features : int
        The permutations to average, and the most rows and features to measure importance on. By
        default they follow from the shape of X.

    Returns
    -------
    Bunch
        With Y, the frames ``importance``, per label, and ``top_features``, over all labels, and
        the Series ``summary``. Importance is the fall in AUPRC when a feature is shuffled or a
        word removed. With ``rows``, the frames ``contributions`` and ``similar_rows``. For each
        row and label, ``baseline`` plus the sum of ``contribution`` is ``score``.
    """
    model = model if _library_predicts(model) else _wrapped(model, X, Y)
    check_is_fitted(model)
    if Y is None and rows is None:
        raise ValueError("give Y to measure importance, or rows to explain their scores")
    known = list(model._model.columns(Context())["labels"]["name"])
    data = _read_rows(model, X, Y, known)
    model._check_width(data.features)
    data.weigh(sample_weight)
    settings = _label_options(labels, known) + options(
        rows=None if rows is None else _row_numbers(rows, data.features.cells.shape[0]),
        top=0 if top is None else top,
        similar=similar,
        repeats=repeats,
        sample_rows=sample_rows,
        max_features=max_features,
        seed=seed_of(random_state),
    )
    report = model._call(lambda c: model._model.explain(c, data.build(c), settings))
    found = Bunch()
    if Y is not None:
        found.summary = pd.DataFrame(report["summary"]).astype(object).iloc[0].rename(None)
        found.update({name: _frame(report, name) for name in ("top_features", "importance")})
    if rows is not None:
        found.update({name: _frame(report, name) for name in ("contributions", "similar_rows")})
    return found
