"""The system's libsvm, through its C interface."""

import ctypes
from ctypes import c_double, c_int, c_void_p
from ctypes.util import find_library

import numpy as np
from numpy.typing import NDArray

from engine import address
from engine import library as engine_library

library = ctypes.CDLL(find_library("svm"))
library.svm_train.restype = c_void_p
library.svm_predict_probability.restype = c_double
QUIET = ctypes.CFUNCTYPE(None, ctypes.c_char_p)(lambda _: None)
library.svm_set_print_string_function(QUIET)
VERSION = c_int.in_dll(library, "libsvm_version").value / 100
NODE = np.dtype([("index", np.intc), ("value", np.double)], align=True)
RBF = 2


class Problem(ctypes.Structure):
    _fields_ = (("l", c_int), ("y", c_void_p), ("x", c_void_p))


class Parameter(ctypes.Structure):
    _fields_ = (
        *((name, c_int) for name in ("svm_type", "kernel_type", "degree")),
        *((name, c_double) for name in ("gamma", "coef0", "cache_size", "eps", "C")),
        ("nr_weight", c_int),
        *((name, c_void_p) for name in ("weight_label", "weight")),
        *((name, c_double) for name in ("nu", "p")),
        *((name, c_int) for name in ("shrinking", "probability")),
    )


class Rows:
    def __init__(self, values: NDArray[np.float64]) -> None:
        self.count, self.columns = values.shape
        self.nodes = np.empty((self.count, self.columns + 1), dtype=NODE)
        self.nodes["index"] = [*range(1, self.columns + 1), -1]
        self.nodes["value"][:, :-1] = values
        self.starts = self.nodes.ctypes.data + np.arange(self.count) * self.nodes.strides[0]


class Machines:
    """An RBF machine with probabilities per label, with libsvm's defaults."""

    def __init__(self, rows: Rows, labels: NDArray[np.uint8]) -> None:
        self.rows = rows  # the models point into them
        self.models = []
        settings = Parameter(
            kernel_type=RBF,
            gamma=1 / rows.columns,
            cache_size=100,
            eps=1e-3,
            C=1,
            shrinking=1,
            probability=1,
        )
        for column in labels.T:
            signs = 2.0 * column - 1
            problem = Problem(rows.count, address(signs), address(rows.starts))
            self.models.append(
                c_void_p(library.svm_train(ctypes.byref(problem), ctypes.byref(settings)))
            )

    def __del__(self) -> None:
        for model in self.models:
            library.svm_free_and_destroy_model(ctypes.byref(model))

    def scores(self, rows: Rows) -> NDArray[np.float64]:
        """The loop over rows is in C, so that Python's calls do not count against libsvm."""
        scores = np.empty((len(self.models), rows.count))
        for model, out in zip(self.models, scores, strict=True):
            engine_library.bench_each_row(
                library.svm_predict_probability,
                model,
                address(rows.starts),
                rows.count,
                address(out),
            )
        return scores.T
