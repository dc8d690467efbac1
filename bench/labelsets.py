"""lp and rakel over the SVM beside the same fits with scikit-learn's SVC, on one thread each."""

import time
from collections.abc import Callable, Sequence
from itertools import combinations
from math import comb
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.svm import SVC

from engine import DATA, Dataset, Model, standard_split
from measure import print_table

SPLITS = ("emotions", "yeast", "scene", "birds", "medical", "enron")
RAKEL_SPLITS = SPLITS[:-1]  # on enron, SVC takes over a minute
MOST_ROUNDS = 5
SECONDS_PER_RACE = 3  # no further round starts after this
K = 3

Decisions = NDArray[np.uint8]
Fit = Callable[[], Callable[[], Decisions]]


class Split:
    """Both sides get the same gamma and columns, standardised beforehand unless they are sparse."""

    def __init__(self, name: str) -> None:
        self.name = name
        training, test = standard_split(name)
        features, queries = training.features(), test.features()
        self.labels, self.truth = training.labels(), test.labels()
        self.sparse = np.count_nonzero(features) < features.size / 4
        if not self.sparse:
            mean, spread = features.mean(0), features.std(0, ddof=1)
            spread[spread == 0] = 1
            features, queries = (features - mean) / spread, (queries - mean) / spread
            training = Dataset.from_arrays(features, self.labels)
            test = Dataset.from_arrays(queries, self.truth)
        self.training, self.test = training, test
        self.gamma = float(1 / features.var(0, ddof=1).sum())
        self.features, self.queries = features, queries

    def micro_f1(self, decisions: Decisions) -> float:
        return float(2 * (decisions & self.truth).sum() / (decisions.sum() + self.truth.sum()))


def ours(split: Split, name: str) -> Fit:
    spec = f"{name}(base=svm(scale=none,gamma={split.gamma},calibration=none))"

    def fit() -> Callable[[], Decisions]:
        model = Model(spec, split.training)
        return lambda: model.predict(split.test)[1]

    return fit


def theirs(split: Split, subsets: Sequence[Sequence[int]], layout: Callable[[Any], Any]) -> Fit:
    """An SVC for each subset of the labels, and their vote. Its classes are found beforehand."""
    features, queries = layout(split.features), layout(split.queries)
    problems = [np.unique(split.labels[:, s], axis=0, return_inverse=True) for s in subsets]

    def fit() -> Callable[[], Decisions]:
        models = [
            SVC(gamma=split.gamma).fit(features, classes) if len(sets) > 1 else None
            for sets, classes in problems
        ]

        def predict() -> Decisions:
            lead = np.zeros(split.truth.shape)
            for subset, (sets, _), model in zip(subsets, problems, models, strict=True):
                lead[:, subset] += sets[model.predict(queries) if model else 0] - 0.5
            return (lead > 0).astype(np.uint8)

        return predict

    return fit


def all_labels(labels: int) -> list[Sequence[int]]:
    return [list(range(labels))]


def draw_subsets(labels: int) -> list[Sequence[int]]:
    """As many as rakel has by default, drawn by its rule but with other random numbers."""
    random = np.random.default_rng(1)
    order = np.resize(random.permutation(labels), -(-labels // K) * K)
    cover = [tuple(sorted(map(int, subset))) for subset in order.reshape(-1, K)]
    others = [subset for subset in combinations(range(labels), K) if subset not in cover]
    more = random.choice(len(others), min(2 * labels, comb(labels, K)) - len(cover), replace=False)
    return [*cover, *(others[index] for index in more)]


class Result(NamedTuple):
    fit: float
    predict: float
    micro_f1: float


def run_once(split: Split, fit: Fit) -> Result:
    start = time.process_time()
    predict = fit()
    fitted = time.process_time()
    decisions = predict()
    return Result(fitted - start, time.process_time() - fitted, split.micro_f1(decisions))


def compare(split: Split, name: str, subsets: Sequence[Sequence[int]], rounds: int) -> list[str]:
    """Medians of CPU time. Beside the layout that SVC fits faster, with all taking turns."""
    layouts = [np.ascontiguousarray, csr_matrix] if split.sparse else [np.ascontiguousarray]
    contestants = [ours(split, name), *(theirs(split, subsets, layout) for layout in layouts)]
    end = time.process_time() + SECONDS_PER_RACE
    turns: list[list[Result]] = []
    while len(turns) < rounds and time.process_time() < end:
        turns.append([run_once(split, fit) for fit in contestants])
    own, *rivals = (Result(*map(median, zip(*r, strict=True))) for r in zip(*turns, strict=True))
    rival = min(rivals)
    return [
        split.name,
        *(f"{1000 * own.fit:.1f}", f"{1000 * rival.fit:.0f}", f"{rival.fit / own.fit:.1f}x"),
        *(f"{1000 * own.predict:.1f}", f"{1000 * rival.predict:.0f}"),
        f"{(rival.fit + rival.predict) / (own.fit + own.predict):.1f}x",
        *(f"{own.micro_f1:.3f}", f"{rival.micro_f1:.3f}"),
    ]


def run(rounds: int) -> None:
    if not DATA.is_dir():
        print("\nThe labelset methods were skipped; set MANYLABEL_DATA")
        return
    splits = [Split(name) for name in SPLITS]
    heading = ["Data", "Fit, ms", "SVC", "Speed-up", "Predict, ms", "SVC", "Speed-up, both"]
    methods = (("lp", all_labels, SPLITS), ("rakel", draw_subsets, RAKEL_SPLITS))
    for name, subsets, names in methods:
        print_table(
            f"{name}(base=svm), in CPU time",
            [*heading, "Micro-F1", "SVC"],
            [
                compare(split, name, subsets(split.labels.shape[1]), min(rounds, MOST_ROUNDS))
                for split in splits
                if split.name in names
            ],
        )
