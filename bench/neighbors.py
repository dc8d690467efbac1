"""The neighbour search beside faiss and scikit-learn, and its tile beside OpenBLAS."""

from collections.abc import Callable
from functools import partial
from typing import Any

import faiss
import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

from engine import DATA, Dataset, address, check, context, library
from measure import SCALING, print_table, scaling, seconds, trial, with_scaling

K = 10
SLOW_SECONDS = 3
Reals = NDArray[np.float64]
Search = Callable[[], NDArray[Any]]


def faiss_search(features: Reals, queries: Reals | None = None) -> Search:
    single = features.astype(np.float32)
    asked = single if queries is None else queries.astype(np.float32)
    itself = int(queries is None)  # in a self-join each row finds itself first

    def search() -> NDArray[Any]:
        index = faiss.IndexFlatL2(single.shape[1])
        index.add(single)
        return np.asarray(index.search(asked, K + itself)[1][:, itself:])

    return search


def faiss_bit_search(features: Reals) -> Search:
    """On 0/1 features the Hamming distance is the squared Euclidean one."""
    bits = np.packbits(features.astype(np.uint8), axis=1)
    # faiss has its quickest code for whole 64-bit words.
    bits = np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8)))

    def search() -> NDArray[Any]:
        index = faiss.IndexBinaryFlat(8 * bits.shape[1])
        index.add(bits)
        return np.asarray(index.search(bits, K + 1)[1][:, 1:])

    return search


def sklearn_search(rows: Any, algorithm: str) -> Search:
    finder = NearestNeighbors(n_neighbors=K, algorithm=algorithm)
    return lambda: np.asarray(finder.fit(rows).kneighbors(return_distance=False))


def check_agreement(features: Reals, queries: Reals, ours: Any, theirs: Any) -> None:
    """Ties may fall either way, so compare the distances."""
    for row in range(0, len(queries), 50):
        found = [((features[lists[row]] - queries[row]) ** 2).sum(1) for lists in (ours, theirs)]
        np.testing.assert_allclose(found[0], np.sort(found[1]), rtol=1e-4)


def race(
    name: str, data: Dataset, rivals: dict[str, Search], rounds: int, queries: Dataset | None = None
) -> list[str]:
    """Only the rival that is fastest in a trial takes part; a slow one is not run again."""
    trials = {rival_name: trial(rival) for rival_name, rival in rivals.items()}
    rival_name = min(trials, key=lambda key: trials[key].seconds)
    best, ours = trials[rival_name], partial(data.neighbors, K, queries=queries)
    check_agreement(data.features(), (queries or data).features(), ours(), best.result)
    again = [rivals[rival_name]] if best.seconds < SLOW_SECONDS else []
    one, two, pair, theirs, *_ = *seconds([*with_scaling(ours), *again], rounds), best.seconds
    memory = f"{trial(ours).extra_mib:.0f} / {best.extra_mib:.0f}"
    times = f"{one:.3f}", f"{theirs:.3f}", f"{theirs / one:.1f}x"
    return [name, rival_name, *times, *scaling(one, two, pair), memory]


def normal(rows: int, columns: int, seed: int = 0) -> tuple[Reals, Dataset]:
    features = np.random.default_rng(seed).standard_normal((rows, columns))
    return features, Dataset.from_arrays(features, np.zeros((rows, 1)))


def searches(rounds: int) -> list[list[str]]:
    results = []
    for rows, columns in (20_000, 8), (18_000, 23), (20_000, 120), (10_000, 500):
        features, data = normal(rows, columns)
        rivals = {"faiss": faiss_search(features)}
        for algorithm in ("brute", "kd_tree", "ball_tree") if columns <= 20 else ():
            rivals[f"scikit-learn {algorithm}"] = sklearn_search(features, algorithm)
        results.append(race(f"{rows:,} x {columns}", data, rivals, rounds))
    (features, data), (asked, queries) = normal(20_000, 120), normal(10_000, 120, seed=1)
    rivals = {"faiss": faiss_search(features, asked)}
    results.append(race("10,000 queries on 20,000 x 120", data, rivals, rounds, queries))
    for name in "bibtex", "delicious", "tmc2007-500":
        if not (path := DATA / f"{name}.arff.gz").exists():
            print(f"{name} is skipped: put it, with its XML, in the folder MANYLABEL_DATA.")
            continue
        data = Dataset.read(path)
        features = data.features()
        rivals = {
            "faiss, binary": faiss_bit_search(features),
            "scikit-learn, sparse": sklearn_search(scipy.sparse.csr_matrix(features), "brute"),
            "scikit-learn, dense": sklearn_search(features.astype(np.float32), "brute"),
        }
        results.append(race(name, data, rivals, rounds))
    return results


def tile_rates(rounds: int) -> list[list[str]]:
    """sgemm gets large square matrices, on which it is fastest."""
    side, results = 1920, []
    square = np.random.default_rng(0).random((2, side, side), np.float32)
    product = np.empty((side, side), np.float32)
    for rows, depth in (960, 120), (240, 500):  # the blocks that the search takes
        times = side**3 // (rows * rows * depth)
        tile = partial(library.bench_tile, context, address(square), rows, depth, times)
        check(tile())
        ours, theirs = seconds([tile, partial(np.matmul, *square, out=product)], rounds)
        rates = 2e-9 * times * rows * rows * depth / ours, 2e-9 * side**3 / theirs
        results.append([str(depth), *(f"{r:.0f}" for r in rates), f"{rates[0] / rates[1]:.0%}"])
    return results


def run(rounds: int) -> None:
    print_table(
        f"Self-joins and queries, k = {K}, one thread each",
        ["Data", "Rival", "Ours, s", "Rival, s", "Speed-up", *SCALING, "MiB, ours / rival"],
        searches(rounds),
    )
    print_table(
        "The dot-product tile with its selection, beside OpenBLAS's sgemm",
        ["Columns", "Ours, GFLOP/s", "sgemm, GFLOP/s", "Share"],
        tile_rates(rounds),
    )
