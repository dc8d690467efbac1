"""Binary relevance beside libsvm, and under a budget of memory."""

from functools import partial

import numpy as np

import libsvm
from engine import DATA, Dataset, Model, run_command, standard_split
from measure import SCALING, print_table, scaling, seconds, with_scaling

SLOW_ROUNDS = 3


def beside_libsvm(name: str, training: Dataset, test: Dataset, rounds: int) -> list[str]:
    features, labels = training.features(), training.labels()
    centre, spread = features.mean(0), features.std(0, ddof=1)
    rows = libsvm.Rows((features - centre) / spread)
    queries = libsvm.Rows((test.features() - centre) / spread)
    ours, theirs = Model("br", training), libsvm.Machines(rows, labels)
    gap = np.abs(ours.scores(test) - theirs.scores(queries)).mean()
    assert gap < 0.02, f"the two disagree by {gap} on {name}"
    fit, two, pair, their_fit = seconds(
        [*with_scaling(partial(Model, "br", training)), partial(libsvm.Machines, rows, labels)],
        min(rounds, SLOW_ROUNDS),
    )
    calls = seconds([partial(ours.scores, test), partial(theirs.scores, queries)], rounds)
    timed = [(fit, their_fit), calls]
    return [
        name,
        *(cell for a, b in timed for cell in (f"{a:.4f}", f"{b:.2f}", f"{b / a:.0f}x")),
        *scaling(fit, two, pair),
    ]


def within_budget(budget: str) -> tuple[float, float, object]:
    """Seconds to fit, peak MiB and the metrics of br on all of tmc2007-500, in its own process."""
    data = DATA / "tmc2007-500.arff.gz"
    words = ["evaluate", data, "--test", data, "--model", "br", "--threads", "1"]
    report, peak = run_command(*words, "--memory", budget)
    return report["seconds"]["fit"], peak, report["metrics"]


def run(rounds: int) -> None:
    simulated = Dataset.simulate("rows=1000", "features=20", "label-count=20", "density=0.2")
    first_700 = (np.arange(simulated.rows) >= 700).astype(np.int32)
    cases = [
        ("700 x 20, 20 labels", simulated.select(first_700, 0), simulated.select(first_700, 1))
    ]
    for name in ("yeast", "scene") if DATA.is_dir() else ():
        cases.append((name, *standard_split(name)))
    print_table(
        f"br with calibration, beside libsvm {libsvm.VERSION} with probabilities",
        [
            "Data",
            "Fit, s",
            "libsvm, s",
            "Speed-up",
            "Predict, s",
            "libsvm, s",
            "Speed-up",
            *SCALING,
        ],
        [beside_libsvm(*case, rounds) for case in cases],
    )
    if not DATA.is_dir():
        print("\nThe public data sets were skipped; set MANYLABEL_DATA")
        return
    cached, whole = within_budget("1G"), within_budget("8G")
    assert cached[2] == whole[2], "the budget changed the result"
    print_table(
        "br on tmc2007-500 (28,596 rows)",
        ["--memory", "Kernel rows", "Fit, s", "Of the whole matrix's", "Peak MiB"],
        [
            [budget, rows, f"{time:.0f}", f"{time / whole[0]:.2f}x", f"{peak:.0f}"]
            for budget, rows, (time, peak, _) in (
                ("1G", "cached", cached),
                ("8G", "whole matrix", whole),
            )
        ],
    )
