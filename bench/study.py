"""One cell of the resampling study, beside libsvm on the same fits."""

import ctypes
from functools import partial

import libsvm
from engine import library, run_cell
from measure import SCALING, print_table, scaling, seconds, with_scaling


class Rival(ctypes.Structure):
    _fields_ = (("on", ctypes.c_bool), ("fits", ctypes.c_int64), ("seconds", ctypes.c_double))


def beside_libsvm(labels: int, density: float, rounds: int) -> list[str]:
    rival = Rival.in_dll(library, "bench_libsvm")
    ours, two, pair = seconds(with_scaling(partial(run_cell, labels, density)), min(rounds, 3))
    rival.on, rival.fits, rival.seconds = True, 0, 0
    run_cell(labels, density)
    rival.on = False
    return [
        f"{labels} labels, density {density}",
        str(rival.fits),
        f"{ours:.2f}",
        f"{rival.seconds:.0f}",
        f"{rival.seconds / ours:.0f}x",
        *scaling(ours, two, pair),
    ]


def run(rounds: int) -> None:
    print_table(
        f"One repeat of a cell: all our work, beside the training by libsvm {libsvm.VERSION}",
        ["Cell", "SVMs", "Ours, s", "libsvm, s", "Speed-up", *SCALING],
        [beside_libsvm(5, 0.2, rounds), beside_libsvm(10, 0.3, rounds)],
    )
