"""How CPU time grows when the data grows tenfold in one way, to show what grows too fast."""

import os
import resource
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import BUILD
from measure import print_table

CLASSIFIERS = (
    "baseline",
    "auto",
    "mlknn",
    "iblr",
    "br",
    "br(base=logistic)",
    "br(base=boosted_trees)",
    "ecc",
    "clr",
    "lp",
    "rakel",
    "eccru",
    "ml_forest",
    "adaboost_mh",
)
RESAMPLERS = ("lp_ros", "ml_ros", "mlenn", "mlsmote", "mlsol")
CAP, COMPARE_CAP = 4, 30  # CPU seconds
SIGNAL_COLUMNS = 10


class Shape(NamedTuple):
    rows: int = 200
    columns: int = 10
    labels: int = 4
    share: float = 1  # of the cells that are not 0
    values: int = 0  # of one further, nominal, column


SWEEPS: dict[str, tuple[Shape, Sequence[Any]]] = {
    "rows": (Shape(), (100, 1000, 10_000, 100_000)),
    "columns": (Shape(), (10, 100, 1000, 10_000)),
    "labels": (Shape(), (4, 40, 400, 4000)),
    "share": (Shape(rows=500, columns=2000), (0.001, 0.01, 0.1, 1)),
    "values": (Shape(rows=700), (3, 30, 300, 3000)),
}


def simulate(shape: Shape, seed: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Labels follow the first columns and the category. The n-th is on in 0.4 / n of the rows."""
    rule, random = np.random.default_rng(0), np.random.default_rng(seed)
    size = shape.rows, shape.columns
    features = random.uniform(0.1, 1, size) * (random.random(size) < shape.share)
    # Sparser rows need more columns to say as much.
    telling = min(shape.columns, round(SIGNAL_COLUMNS / shape.share))
    scores = features[:, :telling] @ rule.normal(size=(telling, shape.labels))
    if shape.values:
        codes = random.integers(shape.values, size=shape.rows)
        scores += rule.normal(scale=0.5, size=(shape.values, shape.labels))[codes]
        features = np.column_stack([features, codes])
    scores += random.normal(size=scores.shape) * scores.std(axis=0) / 3
    positives = np.maximum(2, 0.4 * shape.rows // np.arange(1, shape.labels + 1)).astype(int)
    return features, scores >= np.sort(scores, axis=0)[-positives, np.arange(shape.labels)]


def write_arff(path: Path, shape: Shape, seed: int) -> None:
    cells = np.column_stack(simulate(shape, seed))
    kinds = ["numeric"] * shape.columns
    kinds += ["{" + ",".join(map(str, range(shape.values))) + "}"] * (shape.values > 0)
    kinds += ["{0,1}"] * shape.labels
    with path.open("w") as file:
        print(f"@relation 'simulated: -C -{shape.labels}'", file=file)
        file.writelines(f"@attribute a{c} {kind}\n" for c, kind in enumerate(kinds))
        print("@data", file=file)
        if shape.share == 1:
            np.savetxt(file, cells, fmt="%.4g", delimiter=",")
            return
        for row in cells:
            print("{" + ",".join(f"{c} {row[c]:.4g}" for c in row.nonzero()[0]) + "}", file=file)


def cpu_seconds(words: Sequence[object], cap: int) -> float | None:
    """None if the command reached the cap."""
    command = list(map(str, [BUILD / "manylabel", *words, "--threads", 1, "--quiet"]))
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (cap, cap))
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    seconds = usage.ru_utime + usage.ru_stime
    if child.returncode == -signal.SIGKILL and seconds > 0.9 * cap:
        return None
    if child.returncode != 0:
        raise subprocess.CalledProcessError(child.returncode, command)
    return seconds


def time_job(job: str, folder: Path) -> float | None:
    train, test = folder / "train.arff", folder / "test.arff"
    with tempfile.TemporaryDirectory() as output:
        if job == "compare":
            return cpu_seconds(["compare", train, "-o", output], COMPARE_CAP)
        if job in RESAMPLERS:
            return cpu_seconds(["resample", train, "--method", job, "-o", f"{output}/r.arff"], CAP)
        return cpu_seconds(["evaluate", train, "--test", test, "--model", job], CAP)


def growth(job: str, folders: Sequence[Path]) -> list[str]:
    """The first time, then each step's factor and time. Nothing runs after a capped step."""
    cells: list[str] = []
    before = None
    for folder in folders:
        seconds = time_job(job, folder)
        if seconds is None:
            cap = COMPARE_CAP if job == "compare" else CAP
            cells.append(f"capped, over {cap / before:.1f}x" if before else "capped")
            break
        cells.append(f"{seconds / before:.1f}x, {seconds:.3f}" if before else f"{seconds:.3f}")
        before = seconds
    return cells + [""] * (len(folders) - len(cells))


def sweep(varied: str, jobs: Sequence[str] = ("compare", *CLASSIFIERS, *RESAMPLERS)) -> None:
    base, steps = SWEEPS[varied]
    with tempfile.TemporaryDirectory() as top:
        folders = [Path(top, str(step)) for step in steps]
        for folder, step in zip(folders, steps, strict=True):
            folder.mkdir()
            for seed, name in enumerate(("train.arff", "test.arff"), 1):
                write_arff(folder / name, base._replace(**{varied: step}), seed)
        rows = [[f"`{job}`", *growth(job, folders)] for job in jobs]
    fixed = (f"{getattr(base, name):,} {name}" for name in Shape._fields[:3] if name != varied)
    print_table(
        f"By {varied}, with {' and '.join(fixed)}: each step's factor, and CPU seconds",
        ["Work", *(f"{step:,}" for step in steps)],
        rows,
    )


def run(rounds: int) -> None:
    del rounds  # one round takes minutes
    print(f"\nA run is capped at {CAP} CPU seconds, and compare at {COMPARE_CAP}.")
    print("Times include reading the files, which is most of what baseline does.")
    for varied in SWEEPS:
        sweep(varied)
