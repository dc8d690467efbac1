"""The library, as the benchmarks call it."""

import ctypes
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("MANYLABEL_DATA", ROOT.parent / "shared" / "data"))

library = ctypes.CDLL(str(ROOT / "build-bench" / "libmanylabel_bench.so"))
library.mlb_context_create.restype = ctypes.c_void_p
library.mlb_context_error.restype = ctypes.c_char_p
library.bench_kernels.restype = ctypes.c_char_p
context = ctypes.c_void_p(library.mlb_context_create())


def check(status: int, source: ctypes.c_void_p = context) -> None:
    if status != 0:
        raise RuntimeError(library.mlb_context_error(source).decode())


def address(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def kernels() -> str:
    return str(library.bench_kernels(context).decode())


class Dataset:
    def __init__(self) -> None:
        self.handle = ctypes.c_void_p()

    def __del__(self) -> None:
        library.mlb_dataset_free(self.handle)

    @property
    def rows(self) -> int:
        return int(library.mlb_dataset_rows(self.handle))

    @classmethod
    def from_arrays(cls, features: NDArray[Any], labels: NDArray[Any]) -> "Dataset":
        values = np.ascontiguousarray(features, dtype=np.float64)
        flags = np.ascontiguousarray(labels, dtype=np.uint8)
        data = cls()
        out = ctypes.byref(data.handle)
        check(
            library.mlb_dataset_from_dense(
                context, *values.shape, address(values), flags.shape[1], address(flags), out
            )
        )
        return data

    @classmethod
    def read(cls, path: Path) -> "Dataset":
        data = cls()
        check(library.mlb_dataset_read(context, bytes(path), None, None, ctypes.byref(data.handle)))
        return data

    def features(self) -> NDArray[np.float64]:
        values = np.empty((self.rows, library.mlb_dataset_features(self.handle)))
        for row in range(self.rows):
            library.mlb_dataset_copy_row(self.handle, row, address(values[row]), None)
        return values

    def self_join(self, k: int, threads: int = 1) -> NDArray[np.int32]:
        """Has a context of its own, so that several can run at once."""
        indices = np.empty((self.rows, k), dtype=np.int32)
        own = ctypes.c_void_p(library.mlb_context_create())
        try:
            library.mlb_context_set_threads(own, threads)
            check(library.bench_self_join(own, self.handle, k, address(indices)), own)
        finally:
            library.mlb_context_free(own)
        return indices
