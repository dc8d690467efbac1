"""The neighbour self-join beside faiss and scikit-learn."""

from collections.abc import Callable
from functools import partial
from typing import Any

import faiss
import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

from engine import DATA, Dataset
from measure import extra_mib, print_table, seconds, twice_at_once

K = 10
Search = Callable[[], NDArray[Any]]


def faiss_search(features: NDArray[np.float64]) -> Search:
    single = features.astype(np.float32)

    def search() -> NDArray[Any]:
        index = faiss.IndexFlatL2(single.shape[1])
        index.add(single)
        return np.asarray(index.search(single, K + 1)[1][:, 1:])  # each row finds itself first

    return search


def sparse_search(features: NDArray[np.float64]) -> Search:
    rows = scipy.sparse.csr_matrix(features)
    finder = NearestNeighbors(n_neighbors=K, algorithm="brute")
    return lambda: np.asarray(finder.fit(rows).kneighbors(return_distance=False))


def check_agreement(
    features: NDArray[np.float64], ours: NDArray[Any], theirs: NDArray[Any]
) -> None:
    """Ties may fall either way, so compare the distances."""
    for row in range(0, len(features), 50):
        found = [((features[lists[row]] - features[row]) ** 2).sum(1) for lists in (ours, theirs)]
        np.testing.assert_allclose(found[0], np.sort(found[1]), rtol=1e-4)


def race(name: str, data: Dataset, rival_name: str, rival: Search, rounds: int) -> list[str]:
    check_agreement(data.features(), data.self_join(K), rival())
    alone = partial(data.self_join, K)
    one, two, pair, theirs = seconds(
        [alone, partial(alone, threads=2), partial(twice_at_once, alone), rival], rounds
    )
    our_memory, their_memory = extra_mib(alone), extra_mib(rival)
    return [
        name,
        rival_name,
        f"{one:.3f}",
        f"{theirs:.3f}",
        f"{theirs / one:.1f}x",
        f"{one / two:.2f}x",
        f"{2 * one / pair:.2f}x",
        f"{our_memory:.0f} / {their_memory:.0f} = {our_memory / their_memory:.2g}",
    ]


def run(rounds: int) -> None:
    results = []
    for columns in (20, 120):
        features = np.random.default_rng(0).standard_normal((20_000, columns))
        data = Dataset.from_arrays(features, np.zeros((len(features), 1)))
        name = f"20,000 x {columns}"
        results.append(race(name, data, "faiss IndexFlatL2", faiss_search(features), rounds))
    bibtex = DATA / "bibtex.arff.gz"
    if bibtex.exists():
        data = Dataset.read(bibtex)
        rival = sparse_search(data.features())
        results.append(race("bibtex", data, "scikit-learn sparse brute force", rival, rounds))
    else:
        print("\nbibtex is skipped: put it, with its XML, in the folder that MANYLABEL_DATA names.")
    print_table(
        f"Self-join, k = {K}, one thread each",
        [
            "Data",
            "Rival",
            "Ours, s",
            "Rival, s",
            "Speed-up",
            "Two threads",
            "Two copies",
            "MiB, ours / rival",
        ],
        results,
    )
