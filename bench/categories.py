"""What a category with many values costs the neighbour methods, beside one with ten."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from engine import Dataset, Model
from measure import SCALING, print_table, scaling, seconds, with_scaling

ROWS, COLUMNS, LABELS = 20_000, 20, 5
VALUES = (10, 32, 65, 300, 3000)


def with_category(values: int) -> Dataset:
    """Normal columns, and a category whose n-th value is 1 / n as common as its first."""
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(ROWS, COLUMNS))).add_prefix("x")
    shares = 1 / np.arange(1, values + 1)
    table["kind"] = [f"v{code}" for code in random.choice(values, ROWS, p=shares / shares.sum())]
    for label in range(LABELS):
        table[f"y{label}"] = (table[f"x{label}"] + random.normal(size=ROWS) > label).astype(int)
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "data.csv"), index=False)
        return Dataset.read(path, f"labels=last:{LABELS}")


def run(rounds: int) -> None:
    sets = [with_category(values) for values in VALUES]
    jobs: dict[str, list[Callable[..., object]]] = {
        "mlknn": [partial(Model, "mlknn", data) for data in sets],
        "predict": [partial(Model("mlknn", data).predict, data) for data in sets],
        "mlsol": [partial(data.resample, "mlsol") for data in sets],
    }
    rows = []
    for name, contestants in jobs.items():
        few, *others = seconds(contestants, rounds)
        gains = scaling(*seconds(with_scaling(contestants[-1]), rounds))
        rows.append([name, f"{few:.3f}", *(f"{own / few:.2f}x" for own in others), *gains])
    print_table(
        f"{ROWS:,} x {COLUMNS} and a category: time by its number of values",
        ["Work", f"{VALUES[0]} values, s", *map(str, VALUES[1:]), *SCALING],
        rows,
    )
