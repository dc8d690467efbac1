"""Memory and time at sizes far beyond the public data sets, and on awkward data."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine import Dataset, Model, run_command
from measure import Work, print_table, seconds, trial

MIB = 2**20
SPARSE_ROWS, SPARSE_FEATURES, SPARSE_LABELS, WORDS_PER_ROW = 500_000, 100_000, 1000, 20


def dense() -> None:
    rows, width, k = 200_000, 100, 10
    data = Dataset.simulate(f"rows={rows}", f"features={width}", f"label-count={width}")
    loaded = (8 * rows * (width + 1) + 4 * data.labels().sum()) / MIB
    lists = 12 * rows * k / MIB
    cases: dict[str, tuple[Work, float]] = {  # with the size of its own output and tables
        "mlknn": (partial(Model, "mlknn", data, 2), lists),
        "stacked_mlknn": (partial(Model, "stacked_mlknn", data, 2), lists + 8 * rows * width / MIB),
        "mlsol": (partial(data.resample, "mlsol", 2), 1.3 * loaded),
    }
    results = []
    for name, (work, own) in cases.items():
        _, taken, extra = trial(work)
        share = (loaded + extra - own) / loaded
        results.append(
            [name, f"{taken:.0f}", f"{loaded + extra:.0f}", f"{own:.0f}", f"{share:.1f}x"]
        )
    print_table(
        f"{rows:,} x {width} with {width} labels, {loaded:.0f} MiB as loaded, on two threads",
        ["Work", "Seconds", "Peak MiB", "Own output and tables", "The rest over the data"],
        results,
    )


def draw_documents(count: int, seed: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Their labels and words. Both have long tails, and each label has a few words of its own."""
    draw = np.random.default_rng(seed)
    labels = (SPARSE_LABELS * draw.random((count, 3)) ** 3).astype(np.int64)
    words = (SPARSE_FEATURES * draw.random((count, WORDS_PER_ROW)) ** 3).astype(np.int64)
    words[:, :3] = 97 * labels + draw.integers(5, size=labels.shape)
    return labels, words


def write_sparse(path: Path) -> None:
    labels, words = draw_documents(SPARSE_ROWS, 0)
    with path.open("w") as file:
        print(SPARSE_ROWS, SPARSE_FEATURES, SPARSE_LABELS, file=file)
        for tags, row in zip(labels.tolist(), words.tolist(), strict=True):
            cells = (f"{word}:1" for word in sorted(set(row)))
            print(",".join(map(str, sorted(set(tags)))), *cells, file=file)


def sparse() -> None:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        data, out = Path(folder, "data.xmc"), Path(folder, "out.xmc")
        write_sparse(data)
        commands: list[list[object]] = [["describe"], ["split", "--shares", "80,20", "-o", out]]
        for method in "lp_ros", "lp_rus", "ml_ros", "ml_rus":
            commands.append(["resample", "--method", method, "-o", out])
        commands.append(["train", "--model", "br(base=logistic)", "-o", Path(folder, "model")])
        for words in commands:
            start = time.perf_counter()
            peak = run_command(*words, data)[1]
            name = " ".join(map(str, words[:3]))
            results.append([name, f"{time.perf_counter() - start:.1f}", f"{peak:.0f}"])
    print_table(
        f"{SPARSE_ROWS:,} sparse rows x {SPARSE_FEATURES:,} features x {SPARSE_LABELS:,} labels, "
        "from file to file on all threads",
        ["Command", "Seconds", "Peak MiB"],
        results,
    )


def awkward(rounds: int) -> None:
    rows, width, draw = 20_000, 20, np.random.default_rng(0)
    normal, none = draw.standard_normal((rows, width)), np.zeros((rows, 1))
    cases = {
        "normal": normal,
        "100 distinct rows": normal[draw.integers(100, size=rows)],
        "each row 20 times": normal[draw.integers(rows // 20, size=rows)],
        "3 levels a column": draw.integers(3, size=(rows, width)) / 3,
    }
    for density in 0.3, 0.01:
        data = Dataset.simulate(f"rows={rows}", f"label-count={width}", f"density={density}")
        cases[f"layer 2, at density {density}"] = Model("mlknn", data).scores(data)
    joins = [partial(Dataset.from_arrays(cells, none).neighbors, 10) for cells in cases.values()]
    times = seconds(joins, rounds)
    print_table(
        f"Self-joins of {rows:,} x {width} with many ties",
        ["Data", "Seconds", "Of normal data"],
        [[name, f"{t:.3f}", f"{t / times[0]:.2f}x"] for name, t in zip(cases, times, strict=True)],
    )


def run(rounds: int) -> None:
    awkward(min(rounds, 5))
    dense()
    sparse()
