"""What grids cost beside one model, and MLkNN beside scikit-multilearn-ng's."""

from functools import partial

import numpy as np
from scipy.sparse import csr_matrix
from skmultilearn.adapt import MLkNN

from engine import DATA, Dataset, Model, standard_split
from measure import print_table, seconds

SIZES = "4..26:2"
GRIDS = (
    (f"mlknn(k={SIZES})", "mlknn(k=26)"),
    (f"stacked_mlknn(k1={SIZES},k2={SIZES})", "stacked_mlknn(k1=26,k2=26)"),
)


def grid_rows(name: str, rounds: int) -> list[list[str]]:
    data = Dataset.read(DATA / f"{name}.arff.gz")
    rows = []
    for grid, single in GRIDS:
        cells = [name, grid]
        for command in (data.study, data.compare):
            many, one = seconds(
                [partial(command, f"model={spec}", "cv=5") for spec in (grid, single)], rounds
            )
            cells += [f"{many:.3f}", f"{many / one:.2f}x"]
        rows.append(cells)
    return rows


def beside_rival(name: str, rounds: int) -> list[str]:
    training, test = standard_split(name)
    features, queries, labels = training.features(), test.features(), training.labels()
    if np.mean(features != 0) < 0.1:
        features, queries = csr_matrix(features), csr_matrix(queries)

    def ours() -> object:
        return Model("mlknn(scale=none)", training).scores(test)

    def theirs() -> object:
        return MLkNN(k=10).fit(features, labels).predict_proba(queries)

    our_time, their_time = seconds([ours], rounds)[0], seconds([theirs], 1)[0]
    return [name, f"{our_time:.4f}", f"{their_time:.2f}", f"{their_time / our_time:.0f}x"]


def run(rounds: int) -> None:
    if not DATA.is_dir():
        print("\nThe lazy classifiers were skipped; set MANYLABEL_DATA")
        return
    print_table(
        "A grid on five folds, and its cost over its largest point alone",
        ["Data", "Grid", "Macro-F1 only, s", "Of one", "All metrics, s", "Of one"],
        [
            row
            for name, most in (("yeast", 7), ("scene", 7), ("bibtex", 1))
            for row in grid_rows(name, min(rounds, most))
        ],
    )
    print_table(
        "mlknn, fit and predict, beside scikit-multilearn-ng",
        ["Data", "Ours, s", "Rival, s", "Speed-up"],
        [beside_rival(name, rounds) for name in ("yeast", "bibtex")],
    )
