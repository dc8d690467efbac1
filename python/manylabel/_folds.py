"""A scikit-learn splitter's folds, as the library takes them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._features import Matrix

_TRAIN, _TEST = 1, 2  # mlb_fold_role


def is_count(cv: Any) -> bool:
    """Whether the library makes these folds itself."""
    return isinstance(cv, int | np.integer | str | None)


def _positions(given: Any, rows: int, side: str) -> NDArray[Any]:
    found = np.asarray(given)
    if found.dtype == bool and found.shape == (rows,):
        return np.flatnonzero(found)
    if found.ndim != 1 or (found.size and found.dtype.kind not in "iu"):
        raise ValueError(
            f"{side} are not positions; give whole numbers, or a mask with a cell for each of the "
            f"{rows} rows"
        )
    if (outside := (found < 0) | (found >= rows)).any():
        raise ValueError(
            f"{side} include {found[outside][0]}; give positions from 0 to {rows - 1}, and not "
            "the labels of a frame's index"
        )
    found = found.astype(np.intp)
    if (repeated := np.flatnonzero(np.bincount(found) > 1)).size:
        raise ValueError(
            f"{side} repeat row {repeated[0]}; give each once, and use sample_weight to count it "
            "more"
        )
    return found


def _roles_in(pair: Any, rows: int, fold: int) -> NDArray[np.uint8]:
    sides = list(pair) if isinstance(pair, Iterable) else []
    if len(sides) != 2:
        raise ValueError(
            f"cv: fold {fold} is not a (train, test) pair; for a fold number per row, give "
            "scikit-learn's PredefinedSplit"
        )
    train = _positions(sides[0], rows, f"cv: the training rows of fold {fold}")
    test = _positions(sides[1], rows, f"cv: the test rows of fold {fold}")
    roles = np.zeros(rows, np.uint8)
    roles[train] = _TRAIN
    if (both := test[roles[test] == _TRAIN]).size:
        raise ValueError(
            f"cv: fold {fold} both trains on and tests row {both[0]}; keep it on one side"
        )
    roles[test] = _TEST
    return roles


def fold_roles(cv: Any, X: Matrix, Y: Matrix, groups: Any, rows: int) -> NDArray[np.uint8]:
    """What each fold does with each row. `cv` is a splitter, or has (train, test) pairs."""
    is_splitter = hasattr(cv, "split")
    if isinstance(cv, type | bytes) or not (is_splitter or isinstance(cv, Iterable)):
        raise ValueError(
            f"cv cannot be {cv!r}; give a number of folds, text such as '2x5', a splitter such as "
            "KFold(5), or (train, test) pairs"
        )
    pairs = cv.split(X, Y, groups) if is_splitter else cv
    folds = [_roles_in(pair, rows, fold) for fold, pair in enumerate(pairs, 1)]
    if not folds:
        raise ValueError(
            "cv gives no folds; if it is a generator that was used before, make a list"
        )
    return np.stack(folds)
