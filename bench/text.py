"""Turning text into TF-IDF features, beside scikit-learn's TfidfVectorizer."""

import ctypes
from functools import partial
from typing import Any

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from engine import DATA, Dataset, check, context, library, options
from measure import print_table, return_free_memory, seconds, trial

CASES: dict[str, dict[str, Any]] = {
    "tfidf(max_n=1,min_df=1)": {},
    "tfidf": {"ngram_range": (1, 2), "min_df": 2},
    "tfidf(unit=char)": {"analyzer": "char_wb", "ngram_range": (2, 5), "min_df": 3},
}


def featurise(spec: str, texts: ctypes.Array[ctypes.c_char_p]) -> Dataset:
    out = Dataset()
    rows = len(texts) - 1
    check(library.bench_featurise(context, spec.encode(), rows, texts, ctypes.byref(out.handle)))
    return out


def rival(settings: dict[str, Any], texts: list[str]) -> Any:
    return TfidfVectorizer(sublinear_tf=True, **settings).fit_transform(texts)


def run(rounds: int) -> None:
    path = DATA / "goemotions-train.csv.gz"
    if not path.exists():
        return
    texts = pd.read_csv(path, keep_default_na=False)["text"].tolist()
    rows = []
    for spec, settings in CASES.items():
        ours, theirs = partial(featurise, spec, options(*texts)), partial(rival, settings, texts)
        data = ours()
        terms = library.mlb_dataset_features(data.handle), theirs().shape[1]
        assert 0.7 < terms[0] / terms[1] < 1.4  # ours also counts punctuation and single letters
        del data
        our_time, their_time = seconds([ours, theirs], min(rounds, 7), return_free_memory)
        times = [f"{our_time:.3f}", f"{their_time:.3f}", f"{their_time / our_time:.1f}x"]
        peaks = " / ".join(f"{trial(work).extra_mib:.0f}" for work in (ours, theirs))
        rows.append([f"`{spec}`", f"{terms[0]:,} / {terms[1]:,}", *times, peaks])
    print_table(
        f"TF-IDF of GoEmotions' {len(texts):,} training texts",
        ["Spec", "Terms, ours / rival", "Ours, s", "Rival, s", "Speed-up", "MiB, ours / rival"],
        rows,
    )
