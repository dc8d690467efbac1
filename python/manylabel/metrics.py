"""The command's metrics, and scorers for scikit-learn's searches."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import Bunch

from ._calls import call, options
from ._core import catalog
from ._features import Matrix
from ._rows import Rows
from ._targets import UNKNOWN, TargetForm, read_targets

__all__ = ["METRICS", "score", "scorer"]

AbsentScore = Literal[0, 1, "skip"]

_TABLE = pd.DataFrame(catalog()["metrics"]).set_index("name")
_LOSSES = frozenset(_TABLE.index[_TABLE["better"] == "lower"])
_OF_SCORES = frozenset(_TABLE.index[_TABLE["judges"] == "scores"])
METRICS: tuple[str, ...] = tuple(_TABLE.index)


def _is_per_label(y_score: Matrix) -> bool:
    """A forest gives a list, with the scores of each label's classes."""
    return isinstance(y_score, list) and len(y_score) > 0 and np.ndim(y_score[0]) == 2


def _read_scores(y_score: Matrix, truth: TargetForm) -> Any:
    if _is_per_label(y_score):
        if any(np.shape(part)[1] != 2 for part in y_score):
            raise ValueError(
                "y_score lacks a class of some label, and does not say which; use scorer(), or "
                "give one column per label"
            )
        y_score = np.column_stack([np.asarray(part)[:, 1] for part in y_score])
    if sparse.issparse(y_score):
        y_score = y_score.toarray()
    if isinstance(y_score, pd.DataFrame) and set(y_score.columns) == set(truth.columns or ()):
        y_score = y_score[truth.columns]
    scores = np.asarray(y_score, dtype=np.float64)
    scores = scores.reshape(len(scores), -1)
    return np.ascontiguousarray(scores if truth.classes is None else scores[:, -1:])


def score(
    y_true: Matrix,
    y_pred: Matrix = None,
    y_score: Matrix = None,
    *,
    absent_score: AbsentScore = 0,
    sample_weight: Any = None,
) -> Bunch:
    """Every metric, by name, and the frame ``per_label``.

    Parameters
    ----------
    y_true
        A cell that is NaN is unknown, and counts in no metric.
    y_pred, y_score
        Decisions and scores. The metrics of one that is left out are left out too.
    absent_score : 0, 1 or "skip"
        What a label or row scores that has no true and no predicted positives.
    """
    if y_pred is None and y_score is None:
        raise ValueError("there is nothing to score; give y_pred, y_score or both")
    rows, truth = Rows.of_labels(y_true)
    rows.weigh(sample_weight)
    if truth.classes is not None and truth.classes[-1] != 1:
        raise ValueError(
            f"y_true has the classes {truth.classes.tolist()}, and metrics count only the positive "
            "one; say which by giving 0 and 1, as y == its name does"
        )
    scores = None if y_score is None else _read_scores(y_score, truth)
    flags = np.zeros_like(scores, np.uint8) if y_pred is None else read_targets(y_pred, truth)[0]
    if (flags == UNKNOWN).any():
        raise ValueError("y_pred holds NaN; give 0 or 1 in every cell")
    numbers = flags.astype(np.float64) if scores is None else scores
    settings = options(absent_score=absent_score)
    report = call(lambda context: rows.build(context).score(context, numbers, flags, settings))
    unknown = ["precision", "recall", "f1"] * (y_pred is None) + ["auc", "auprc"] * (scores is None)
    return Bunch(
        **{
            name: float(cells[0])
            for name, cells in report["metrics"].items()
            if (y_score if name in _OF_SCORES else y_pred) is not None
        },
        per_label=pd.DataFrame(report["per_label"]).drop(columns=unknown),
    )


@dataclass(frozen=True)
class _Scorer:
    metric: str
    absent_score: AbsentScore

    def _accept_sample_weight(self) -> bool:
        """scikit-learn's searches ask this before they pass weights on."""
        return True

    def __call__(self, estimator: Any, X: Matrix, y: Matrix, sample_weight: Any = None) -> float:
        settings: dict[str, Any] = {
            "absent_score": self.absent_score,
            "sample_weight": sample_weight,
        }
        if self.metric in _OF_SCORES:
            method = getattr(estimator, "predict_proba", None) or estimator.decision_function
            scores = method(X)
            if _is_per_label(scores):  # a label that was constant in training has one class
                pairs = zip(scores, estimator.classes_, strict=True)
                scores = np.column_stack([part @ (classes == 1) for part, classes in pairs])
            found = score(y, y_score=scores, **settings)
        else:
            found = score(y, estimator.predict(X), **settings)
        return float(-found[self.metric] if self.metric in _LOSSES else found[self.metric])


def scorer(metric: str = "macro_f1", *, absent_score: AbsentScore = 0) -> _Scorer:
    """For ``scoring=``. As in scikit-learn, a loss is negated so that more is always better."""
    if metric not in METRICS:
        raise ValueError(f"there is no metric {metric!r}; use one of {', '.join(METRICS)}")
    return _Scorer(metric, absent_score)
