"""The linear learners on sparse text, beside napkinXC's one-against-all and liblinear."""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from napkinxc.models import BR
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from sklearn.svm import LinearSVC

import scale
from engine import DATA, Dataset, Model, standard_split
from measure import SCALING, Work, print_table, scaling, trial, with_scaling

TOP = 5
LABEL_STEP = 32
TOLERANCE = 0.1  # the default of liblinear's own command, and of napkinXC
Table = NDArray[Any]  # a line per row


class Split(NamedTuple):
    name: str
    rows: Any
    labels: Table
    queries: Any
    truth: Table
    most_rounds: int = 3


class Loss(NamedTuple):
    ours: str
    napkin: dict[str, Any]
    liblinear: Callable[[], Any]


LOSSES = {
    "logistic": Loss(
        "br(base=logistic(c=10,scale=none))",
        {"loss": "log", "liblinear_c": 10},
        partial(LogisticRegression, C=10, solver="liblinear", dual=True, tol=TOLERANCE),
    ),
    "linear_svm": Loss(
        "br(base=linear_svm(c=1,scale=none,calibration=none))",
        {"loss": "l2", "liblinear_c": 1},
        partial(LinearSVC, C=1, dual=True, tol=TOLERANCE),
    ),
}


def word_splits(name: str, training: Dataset, test: Dataset, most_rounds: int) -> Iterator[Split]:
    """With rows of length 1, and with the file's zeros and ones, which are harder to fit."""
    rows, queries = csr_matrix(training.features()), csr_matrix(test.features())
    labels, truth = training.labels(), test.labels()
    yield Split(name, normalize(rows), labels, normalize(queries), truth, most_rounds)
    yield Split(f"{name}, 0/1", rows, labels, queries, truth, 1)


def simulated(count: int, seed: int) -> tuple[Any, Table]:
    """The large data of `scale`, with only some labels: the rivals need seconds for each."""

    def indicators(members: Table, width: int) -> Any:
        cells = np.arange(count).repeat(members.shape[1]), members.ravel()
        return csr_matrix((np.ones(members.size), cells), (count, width)).sign()

    labels, words = scale.draw_documents(count, seed)
    flags = indicators(labels, scale.SPARSE_LABELS)[:, ::LABEL_STEP].astype(np.uint8).toarray()
    return normalize(indicators(words, scale.SPARSE_FEATURES)), flags


def splits() -> Iterator[Split]:
    yield from word_splits("bibtex", *standard_split("bibtex"), 3)
    whole = Dataset.read(DATA / "delicious.arff.gz")
    parts = (whole.split("folds=5") == 0).astype(np.int32)
    yield from word_splits("delicious", whole.select(parts, 0), whole.select(parts, 1), 1)
    known, new = (
        pd.read_csv(DATA / f"goemotions-{part}.csv.gz", keep_default_na=False)
        for part in ("train", "dev")
    )
    terms = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), min_df=2)
    tags = MultiLabelBinarizer()
    yield Split(
        "GoEmotions",
        terms.fit_transform(known["text"]),
        tags.fit_transform(known["emotions"].str.split("|")),
        terms.transform(new["text"]),
        tags.transform(new["emotions"].str.split("|")),
    )
    yield Split("Simulated", *simulated(scale.SPARSE_ROWS, 0), *simulated(10_000, 1), 1)


def best_labels(scores: Table) -> Table:
    return np.argsort(-scores, axis=1, kind="stable")[:, :TOP]


class Contestant(NamedTuple):
    fit: Work
    best_labels: Callable[[], Table]  # of each query, after a fit


def ours(split: Split, loss: Loss) -> tuple[Callable[[int], Model], Table]:
    fit = partial(Model, loss.ours, Dataset.from_csr(split.rows, split.labels))
    return fit, best_labels(fit(2).scores(Dataset.from_csr(split.queries, split.truth)))


def napkin(split: Split, loss: Loss, folder: str) -> Contestant:
    rows, queries = (part.astype(np.float32) for part in (split.rows, split.queries))
    tags = [np.flatnonzero(row).tolist() for row in split.labels]
    model = BR(folder, threads=1, norm=False, liblinear_eps=TOLERANCE, **loss.napkin)
    return Contestant(
        partial(model.fit, rows, tags), lambda: np.array(model.predict(queries, top_k=TOP))
    )


def liblinear(split: Split, loss: Loss) -> Contestant:
    models = [loss.liblinear() for _ in split.labels.T]
    pairs = list(zip(models, split.labels.T, strict=True))
    return Contestant(
        lambda: [model.fit(split.rows, column) for model, column in pairs],
        lambda: best_labels(np.column_stack([m.decision_function(split.queries) for m in models])),
    )


def race(split: Split, name: str, rounds: int) -> list[str]:
    """Our fit has been run once before, and the rivals' are too slow to need that."""
    fit, top = ours(split, LOSSES[name])
    with tempfile.TemporaryDirectory() as folder:
        rivals = napkin(split, LOSSES[name], folder), liblinear(split, LOSSES[name])
        fits = [*with_scaling(fit), *(rival.fit for rival in rivals)]
        times = [[trial(work).seconds for work in fits] for _ in range(rounds)]
        tops = [top, *(rival.best_labels() for rival in rivals)]
    one, two, pair, *theirs = np.median(times, axis=0)
    precisions = (np.take_along_axis(split.truth, top, axis=1).mean() for top in tops)
    return [
        split.name,
        f"`{name}`",
        f"{one:.2f}",
        *(f"{own / one:.1f}x" for own in theirs),
        " / ".join(f"{precision:.3f}" for precision in precisions),
        *scaling(one, two, pair),
    ]


def gap_from_optimum() -> float:
    """The largest difference in a probability, over every 16th label of bibtex."""
    data = standard_split("bibtex")[0]
    features, exact = csr_matrix(data.features()), LogisticRegression(solver="newton-cg", tol=1e-10)
    optimum = [exact.fit(features, y).predict_proba(features)[:, 1] for y in data.labels().T[::16]]
    return float(np.abs(Model("br(base=logistic)", data).scores(data).T[::16] - optimum).max())


def run(rounds: int) -> None:
    if not DATA.is_dir():
        print("\nThe linear learners were skipped; set MANYLABEL_DATA")
        return
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the precision shows any harm
        print_table(
            "br over a linear learner: our fit, and its speed-up over each rival",
            ["Data", "Learner", "Ours, s", "napkinXC", "liblinear", f"Precision@{TOP}", *SCALING],
            [
                race(split, name, min(rounds, split.most_rounds))
                for split in splits()
                for name in LOSSES
            ],
        )
    print(f"\nlogistic is within {gap_from_optimum():.1g} of scikit-learn's optimum on bibtex")
