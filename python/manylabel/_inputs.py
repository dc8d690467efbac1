"""Columns of text and dates, which the library makes features of."""

import warnings
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ._calls import ManylabelWarning

Use = Literal["text", "dates"]
ColumnNames = str | Sequence[str] | None
# Each column's name and use.
Uses = tuple[tuple[str, Use], ...]


class Input(NamedTuple):
    name: str
    use: Use
    cells: list[str | None]


def _is_text(X: Any) -> bool:
    """One text for each row, as a list, a Series or an array."""
    if isinstance(X, list | tuple):
        texts = [isinstance(cell, str) for cell in X]
        return any(texts) and all(
            text or np.ndim(cell) == 0 for text, cell in zip(texts, X, strict=True)
        )
    if not isinstance(X, pd.Series | np.ndarray) or X.ndim != 1:
        return False
    return bool(infer_dtype(X) in ("string", "mixed-integer", "mixed"))


def _as_input(name: str, use: Use, column: pd.Series) -> Input:
    if any(isinstance(cell, bytes) for cell in column):
        raise ValueError(f"column {name!r} holds bytes; decode them to text")
    pairs = zip(column, column.isna(), strict=True)
    return Input(name, use, [None if missing else str(cell) for cell, missing in pairs])


def _listed(names: ColumnNames) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def _warn_of_prose(frame: pd.DataFrame) -> None:
    fewest_rows = 20
    for name, column in frame.items():
        if len(frame) < fewest_rows or column.dtype.kind != "O" or infer_dtype(column) != "string":
            continue
        if column.nunique() > 0.9 * len(frame) and column.str.contains(" ").mean() > 0.5:
            message = (
                f"column {name!r} is used as a category, though nearly every row differs; to learn "
                f"from its words, give text={name!r}"
            )
            warnings.warn(message, ManylabelWarning, stacklevel=4)


def find_uses(X: Any, text: ColumnNames = None, dates: ColumnNames = None) -> Uses:
    """The columns that are named, and those whose dtype is for dates."""
    if _is_text(X):
        name = getattr(X, "name", None)
        return ((name if isinstance(name, str) else "text", "text"),)
    uses: dict[str, Use] = dict.fromkeys(_listed(text), "text")
    if both := set(uses) & set(_listed(dates)):
        raise ValueError(f"{sorted(both)} are in both text and dates; keep them in one")
    uses |= dict.fromkeys(_listed(dates), "dates")
    if isinstance(X, pd.DataFrame):
        uses |= {name: "dates" for name in X.columns[[d.kind == "M" for d in X.dtypes]]}
    if not all(isinstance(name, str) for name in uses):
        raise ValueError("columns of text and dates go by name; give each a string as its name")
    return tuple(uses.items())


def uses_for_fitting(X: Any, text: ColumnNames, dates: ColumnNames) -> Uses:
    uses = find_uses(X, text, dates)
    if isinstance(X, pd.DataFrame):
        _warn_of_prose(X.drop(columns=[name for name, _ in uses], errors="ignore"))
    return uses


def split_off(X: Any, uses: Uses) -> tuple[Any, list[Input]]:
    """The rest of X, and those columns."""
    if not uses:
        return X, []
    if len(uses) == 1 and _is_text(X):
        X = pd.DataFrame({uses[0][0]: pd.Series(X, dtype=object)})
    names = [name for name, _ in uses]
    if missing := [n for n in names if not isinstance(X, pd.DataFrame) or n not in X.columns]:
        raise ValueError(f"X lacks the text or dates {missing}; give a frame with those columns")
    return X.drop(columns=names), [_as_input(name, use, X[name]) for name, use in uses]
