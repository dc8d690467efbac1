"""Y as the library takes it, and back again in the form that it came in."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array
from sklearn.utils.multiclass import type_of_target

from ._features import Matrix

Flags = NDArray[np.uint8]
UNKNOWN = 255  # MLB_UNKNOWN_LABEL


def with_nan(flags: NDArray[Any]) -> NDArray[Any]:
    """As floats, if any cell is unknown."""
    unknown = flags == UNKNOWN
    return np.where(unknown, np.nan, flags) if unknown.any() else flags


@dataclass
class TargetForm:
    """A matrix of 0 and 1 with a column per label or, for one label, a vector of two classes."""

    count: int
    dtype: Any = np.int64
    columns: list[Any] | None = None  # of a frame
    column_dtypes: list[Any] | None = None
    sparse_kind: Any = None
    classes: NDArray[Any] | None = None  # of a vector

    @property
    def names(self) -> list[str] | None:
        return None if self.columns is None else [str(name) for name in self.columns]

    def restore(self, flags: Flags, index: pd.Index | None, as_frame: bool) -> Matrix:
        if self.classes is not None:
            return self.classes[flags[:, 0] * (len(self.classes) - 1)]
        if self.sparse_kind:
            return self.sparse_kind(with_nan(flags)).astype(self.dtype)
        if (flags == UNKNOWN).any():
            return self.framed(with_nan(flags), index) if as_frame else with_nan(flags)
        if not as_frame or self.columns is None:
            return flags.astype(self.dtype)
        frame = self.framed(flags.astype(self.dtype), index)
        for name, dtype in zip(self.columns, self.column_dtypes or (), strict=False):
            if isinstance(dtype, pd.CategoricalDtype):  # which may lack 0 or 1
                both = pd.Index([0, 1]).astype(dtype.categories.dtype)
                frame[name] = pd.Categorical.from_codes(frame[name], both)
            elif dtype != self.dtype:
                frame[name] = frame[name].astype(dtype)
        return frame

    def framed(self, cells: NDArray[Any], index: pd.Index | None) -> Matrix:
        return cells if self.columns is None else pd.DataFrame(cells, index, self.columns)


def _read_vector(y: NDArray[Any], classes: NDArray[Any] | None) -> tuple[Flags, TargetForm]:
    kind = type_of_target(y, input_name="y", raise_unknown=True)
    if kind == "continuous":
        raise ValueError("Unknown label type: continuous. Give Y as 0 and 1, a column per label")
    found = np.unique(y)
    if classes is None:
        classes = np.array([0, 1], y.dtype) if set(found) <= {0, 1} else found
    if len(classes) > 2 or not np.isin(found, classes).all():
        raise ValueError(
            "Only binary classification is supported for a y with one dimension; give a column "
            "per label, as LabelBinarizer and MultiLabelBinarizer do"
        )
    flags = (y == classes[-1]).astype(np.uint8).reshape(-1, 1)
    return flags, TargetForm(1, classes=classes)


def read_targets(Y: Matrix, like: TargetForm | None = None) -> tuple[Flags, TargetForm]:
    """NaN is an unknown cell. With `like`, a frame's columns are put in its order."""
    if Y is None:
        raise ValueError("this requires y to be passed, but the target y is None")
    form = TargetForm(0)
    if isinstance(Y, pd.DataFrame):
        Y = Y[like.columns] if like and like.columns and set(like.columns) == set(Y.columns) else Y
        form.columns = list(Y.columns)
    if sparse.issparse(Y):
        form.sparse_kind = sparse.csr_matrix if sparse.isspmatrix(Y) else sparse.csr_array
        Y = Y.tocsr()
        form.dtype, cells = Y.dtype, Y.data
    else:
        if isinstance(Y, pd.DataFrame) and Y.isna().any(axis=None):
            Y = Y.astype(object).where(Y.notna(), np.nan).astype(np.float64)
        cells = check_array(Y, dtype=None, ensure_2d=False, ensure_all_finite=False, input_name="y")
        if cells.ndim == 1:
            vector = check_array(cells, dtype=None, ensure_2d=False, input_name="y")
            return _read_vector(vector, like.classes if like else None)
        form.dtype = cells.dtype
        if isinstance(Y, pd.DataFrame) and any(dtype != cells.dtype for dtype in Y.dtypes):
            form.dtype, form.column_dtypes = np.dtype(np.int64), list(Y.dtypes)
    unknown = pd.isna(cells)
    if (wrong := ~unknown & (cells != 0) & (cells != 1)).any():
        raise ValueError(
            f"Y holds {cells[wrong].tolist()[0]!r}; give only 0 and 1, a column per label, with "
            "NaN where a label is unknown"
        )
    flags = np.where(unknown, UNKNOWN, cells) if unknown.any() else cells
    if form.sparse_kind:
        flags = form.sparse_kind((flags.astype(np.uint8), Y.indices, Y.indptr), Y.shape).toarray()
    form.count = flags.shape[1]
    return np.ascontiguousarray(flags, dtype=np.uint8), form
