"""The library, as the benchmarks call it."""

import ctypes
import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("MANYLABEL_DATA", ROOT.parent / "shared" / "data"))
BUILD = Path(os.environ.get("MANYLABEL_BENCH_BUILD", ROOT / "build-bench"))

library = ctypes.CDLL(str(BUILD / "libmanylabel_bench.so"))
library.mlb_context_create.restype = ctypes.c_void_p
library.mlb_context_error.restype = ctypes.c_char_p
library.bench_kernels.restype = ctypes.c_char_p
context = ctypes.c_void_p(library.mlb_context_create())
library.mlb_context_set_threads(context, 1)


def check(status: int, source: ctypes.c_void_p = context) -> None:
    if status != 0:
        raise RuntimeError(library.mlb_context_error(source).decode())


def address(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def options(*settings: str) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * (len(settings) + 1))(*(text.encode() for text in settings), None)


@contextmanager
def own_context(threads: int) -> Iterator[ctypes.c_void_p]:
    """So that several calls can run at once."""
    own = ctypes.c_void_p(library.mlb_context_create())
    try:
        library.mlb_context_set_threads(own, threads)
        yield own
    finally:
        library.mlb_context_free(own)


def run_command(*words: object) -> tuple[Any, float]:
    """Its JSON, and its peak memory in MiB. GNU time starts it, or it would inherit our peak."""
    command = ["time", "-f", "%M", BUILD / "manylabel", *words, "--json", "--quiet"]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    return json.loads(done.stdout), int(done.stderr) / 1024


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
    def from_csr(cls, matrix: Any, labels: NDArray[Any]) -> "Dataset":
        rows = matrix.sorted_indices()
        starts, columns = rows.indptr.astype(np.int64), rows.indices.astype(np.int32)
        values = rows.data.astype(np.float64)
        flags = np.ascontiguousarray(labels, dtype=np.uint8)
        data = cls()
        cells, out = map(address, (starts, columns, values)), ctypes.byref(data.handle)
        check(
            library.mlb_dataset_from_csr(
                context, *rows.shape, *cells, flags.shape[1], address(flags), out
            )
        )
        return data

    @classmethod
    def read(cls, path: Path, *settings: str) -> "Dataset":
        data = cls()
        check(
            library.mlb_dataset_read(
                context, bytes(path), None, options(*settings), ctypes.byref(data.handle)
            )
        )
        return data

    @classmethod
    def simulate(cls, *settings: str) -> "Dataset":
        data = cls()
        check(
            library.mlb_dataset_simulate(
                context, options(*settings), ctypes.byref(data.handle), None
            )
        )
        return data

    def resample(self, spec: str, threads: int = 1) -> "Dataset":
        data = Dataset()
        out = ctypes.byref(data.handle)
        with own_context(threads) as own:
            status = library.mlb_dataset_resample(self.handle, own, spec.encode(), None, out, None)
            check(status, own)
        return data

    def split(self, *settings: str) -> NDArray[np.int32]:
        parts = np.empty(self.rows, dtype=np.int32)
        check(
            library.mlb_dataset_split(
                self.handle, context, options(*settings), address(parts), None
            )
        )
        return parts

    def _run(self, function: Any, settings: tuple[str, ...], *before: bytes) -> None:
        report = ctypes.c_void_p()
        datasets = ctypes.byref(self.handle)
        check(
            function(
                context,
                *before,
                1,
                datasets,
                options("data"),
                options(*settings),
                ctypes.byref(report),
            )
        )
        library.mlb_report_free(report)

    def compare(self, *settings: str) -> None:
        self._run(library.mlb_compare, (*settings, "resample=none"))

    def study(self, *settings: str) -> None:
        self._run(library.mlb_study, settings, b"stacking")

    def copy(self) -> "Dataset":
        return self.select(np.zeros(self.rows, dtype=np.int32), 0)

    def select(self, parts: NDArray[np.int32], part: int) -> "Dataset":
        data = Dataset()
        out = ctypes.byref(data.handle)
        check(library.mlb_dataset_select(self.handle, context, address(parts), part, True, out))
        return data

    def labels(self) -> NDArray[np.uint8]:
        flags = np.empty((self.rows, library.mlb_dataset_labels(self.handle)), dtype=np.uint8)
        for row in range(self.rows):
            library.mlb_dataset_copy_row(self.handle, row, None, address(flags[row]))
        return flags

    def features(self) -> NDArray[np.float64]:
        values = np.empty((self.rows, library.mlb_dataset_features(self.handle)))
        for row in range(self.rows):
            library.mlb_dataset_copy_row(self.handle, row, address(values[row]), None)
        return values

    def neighbors(
        self, k: int, threads: int = 1, scaled: bool = False, queries: "Dataset | None" = None
    ) -> NDArray[np.int32]:
        """Without queries, a self-join."""
        indices = np.empty(((queries or self).rows, k), dtype=np.int32)
        asked = queries.handle if queries else None
        with own_context(threads) as own:
            check(library.bench_search(own, self.handle, asked, k, scaled, address(indices)), own)
        return indices


def standard_split(name: str) -> tuple[Dataset, Dataset]:
    """A public data set's training and test files."""
    return Dataset.read(DATA / f"{name}-train.arff.gz"), Dataset.read(DATA / f"{name}-test.arff.gz")


def run_cell(labels: int, density: float, threads: int = 1) -> None:
    """One repeat of a cell of the resampling study."""
    report = ctypes.c_void_p()
    settings = options(f"label-counts={labels}", f"densities={density}", "repeats=1")
    with own_context(threads) as own:
        out = ctypes.byref(report)
        check(library.mlb_study(own, b"resampling", 0, None, None, settings, out), own)
    library.mlb_report_free(report)


class Model:
    def __init__(self, spec: str, data: Dataset, threads: int = 1) -> None:
        self.handle = ctypes.c_void_p()
        out = ctypes.byref(self.handle)
        with own_context(threads) as own:
            check(library.mlb_model_fit(own, spec.encode(), data.handle, None, out), own)

    def __del__(self) -> None:
        library.mlb_model_free(self.handle)

    def scores(self, data: Dataset) -> NDArray[np.float64]:
        out = np.empty((data.rows, library.mlb_model_labels(self.handle)))
        check(
            library.mlb_model_predict(self.handle, context, data.handle, None, address(out), None)
        )
        return out

    def predict(
        self, data: Dataset, threads: int = 1
    ) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
        scores = np.empty((data.rows, library.mlb_model_labels(self.handle)))
        decisions = np.empty(scores.shape, dtype=np.uint8)
        outputs = address(scores), address(decisions)
        with own_context(threads) as own:
            check(library.mlb_model_predict(self.handle, own, data.handle, None, *outputs), own)
        return scores, decisions
