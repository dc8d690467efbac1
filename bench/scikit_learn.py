"""Calibrated br and auto's predictions, beside the fastest ways to the same in scikit-learn."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import sklearnex.svm
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from engine import DATA, Dataset, Model, standard_split
from measure import SCALING, print_table, scaling, seconds, with_scaling

MOST_ROUNDS = 5
BATCHES = (1, 10_000)


def fit_svms(name: str, rounds: int) -> list[str]:
    """The rivals get standardised rows for free."""
    training, test = standard_split(name)
    features, labels = training.features(), training.labels()
    centre, spread = features.mean(0), features.std(0, ddof=1)
    rows, queries = (features - centre) / spread, (test.features() - centre) / spread
    gamma = 1 / rows.shape[1]

    def per_label(model: Any, inputs: Any) -> list[Any]:
        return [clone(model).fit(inputs, y) for y in labels.T]

    own_sigmoid = partial(SVC, gamma=gamma, probability=True, random_state=1)
    # intelex's own probabilities are fitted on training scores, and so are another result.
    folds = StratifiedKFold(shuffle=True, random_state=1)
    intelex = CalibratedClassifierCV(
        sklearnex.svm.SVC(gamma=gamma, n_jobs=1), cv=folds, ensemble=False
    )
    rivals: list[tuple[Callable[[], list[Any]], Any]] = [
        (lambda: per_label(own_sigmoid(), rows), queries),
        (lambda: per_label(intelex, rows), queries),
        (
            lambda: per_label(own_sigmoid(kernel="precomputed"), rbf_kernel(rows, gamma=gamma)),
            rbf_kernel(queries, rows, gamma=gamma),
        ),
    ]
    scores = Model("br", training).scores(test)
    for fit, inputs in rivals:
        gap = np.abs(
            scores - np.column_stack([m.predict_proba(inputs)[:, 1] for m in fit()])
        ).mean()
        assert gap < 0.02, f"a rival disagrees by {gap} on {name}"
    ours, two, pair, *theirs = seconds(
        [*with_scaling(partial(Model, "br", training)), *(fit for fit, _ in rivals)], rounds
    )
    gains = (f"{own / ours:.1f}x" for own in theirs)
    return [name, f"{ours:.3f}", *gains, *scaling(ours, two, pair)]


def predict(name: str, rounds: int) -> list[str]:
    """A batch repeats the test rows, a little moved, since a search skips equal ones."""
    training, test = standard_split(name)
    ours = Model("auto", training)
    theirs = ExtraTreesClassifier(200, random_state=1).fit(training.features(), training.labels())
    cells = [name]
    for count in BATCHES:
        rows = np.arange(count) % test.rows
        queries = test.features()[rows]
        queries *= np.random.default_rng(1).normal(1, 0.01, queries.shape)
        batch = Dataset.from_arrays(queries, test.labels()[rows])
        own, two, pair, rival = seconds(
            [*with_scaling(partial(ours.predict, batch)), partial(theirs.predict_proba, queries)],
            rounds,
        )
        cells += [f"{1000 * own:.2f}", f"{rival / own:.1f}x"]
    return [*cells, *scaling(own, two, pair)]


def run(rounds: int) -> None:
    if not DATA.is_dir():
        print("\nThe races with scikit-learn were skipped; set MANYLABEL_DATA")
        return
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # SVC's own probabilities are deprecated
        print_table(
            "br with calibration: our fit, and its speed-up over each rival",
            [
                "Data",
                "Ours, s",
                "SVC",
                "scikit-learn-intelex",
                "SVC on one precomputed kernel",
                *SCALING,
            ],
            [fit_svms(name, min(rounds, MOST_ROUNDS)) for name in ("yeast", "scene")],
        )
    print_table(
        "Predicting with auto, beside 200 multi-output extra trees",
        [
            "Data",
            *(cell for count in BATCHES for cell in (f"Batch of {count:,}, ms", "Speed-up")),
            *SCALING,
        ],
        [predict(name, min(rounds, MOST_ROUNDS)) for name in ("emotions", "yeast", "scene")],
    )
