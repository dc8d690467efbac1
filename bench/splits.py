"""Stratified folds beside the iterative-stratification package."""

from functools import partial
from typing import Any

import numpy as np
from iterstrat.ml_stratifiers import MultilabelStratifiedKFold
from numpy.typing import NDArray

from engine import Dataset
from measure import print_table, seconds

FOLDS = 5
SEEDS = (1, 2, 3)


def rival_folds(labels: NDArray[np.uint8], seed: int) -> NDArray[np.int32]:
    fold_of = np.empty(len(labels), dtype=np.int32)
    splitter = MultilabelStratifiedKFold(FOLDS, shuffle=True, random_state=seed)
    for fold, (_, rows) in enumerate(splitter.split(labels, labels)):
        fold_of[rows] = fold
    return fold_of


def unevenness(labels: NDArray[np.uint8], fold_of: NDArray[Any]) -> list[float]:
    """The mean and worst gap between a label's count and its share, and the worst size gap."""
    counts = np.array([labels[fold_of == fold].sum(0) for fold in range(FOLDS)], dtype=float)
    gaps = np.abs(counts - counts.mean(0))
    return [gaps.mean(), gaps.max(), np.abs(np.bincount(fold_of) - len(labels) / FOLDS).max()]


def run(rounds: int) -> None:
    results = []
    for density in (0, 0.1):
        data = Dataset.simulate(
            "rows=100000", "label-count=100", "features=2", f"density={density}"
        )
        labels = data.labels()
        ours, theirs = seconds(
            [partial(data.split, f"folds={FOLDS}"), partial(rival_folds, labels, 1)], min(rounds, 3)
        )
        balance = np.mean(
            [
                [
                    unevenness(labels, data.split(f"folds={FOLDS}", f"seed={seed}")),
                    unevenness(labels, rival_folds(labels, seed)),
                ]
                for seed in SEEDS
            ],
            axis=0,
        )
        pairs = [f"{our_gap:.2f} / {their_gap:.2f}" for our_gap, their_gap in balance.T]
        results.append(
            [
                f"{labels.sum(1).mean():.1f}",
                f"{ours:.3f}",
                f"{theirs:.2f}",
                f"{theirs / ours:.0f}x",
                *pairs,
            ]
        )
    print_table(
        f"{FOLDS} stratified folds of 100,000 rows x 100 labels; gaps in rows, ours / rival",
        [
            "Labels a row",
            "Ours, s",
            "Rival, s",
            "Speed-up",
            "Mean label gap",
            "Worst label gap",
            "Worst size gap",
        ],
        results,
    )
