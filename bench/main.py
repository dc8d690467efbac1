"""Runs manylabel beside its rivals and prints ratios. Start it with bench/run."""

import argparse
import re
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info, threadpool_limits

import binding
import categories
import classifiers
import cliffs
import comparison
import default_model
import engine
import labelsets
import lazy
import learners
import linear
import neighbors
import r_binding
import reading
import release
import resamplers
import scale
import scikit_learn
import splits
import study
import text
import trees
import verdict

RIVALS = (
    "faiss-cpu",
    "scikit-learn",
    "scikit-learn-intelex",
    "iterative-stratification",
    "scikit-multilearn-ng",
    "pandas",
    "lightgbm",
    "xgboost-cpu",
    "libmultilabel",
    "napkinxc",
)
SUITES = {
    "auto": default_model.run,
    "classifiers": classifiers.run,
    "categories": categories.run,
    "cliffs": cliffs.run,
    "compare": comparison.run,
    "verdict": verdict.run,
    "neighbors": neighbors.run,
    "resamplers": resamplers.run,
    "splits": splits.run,
    "learners": learners.run,
    "linear": linear.run,
    "scikit-learn": scikit_learn.run,
    "trees": trees.run,
    "labelsets": labelsets.run,
    "study": study.run,
    "lazy": lazy.run,
    "reading": reading.run,
    "text": text.run,
    "binding": binding.run,
    "r": r_binding.run,
    "scale": scale.run,
    "release": release.run,
}


def describe_machine() -> None:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"CPU: {cpu.group(1) if cpu else 'unknown'}; our kernels: {engine.kernels()}")
    print(", ".join(f"{name} {version(name)}" for name in RIVALS))
    for pool in threadpool_info():
        if pool["user_api"] == "blas":
            owner = Path(pool["filepath"]).parent.name
            print(f"BLAS in {owner}: {pool['version']}, {pool.get('architecture')} kernels")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--only", choices=SUITES, help="run one suite")
    parser.add_argument("--rounds", type=int, default=15, help="timed runs of each contestant")
    arguments = parser.parse_args()
    describe_machine()
    with threadpool_limits(limits=1):
        for name, suite in SUITES.items():
            if arguments.only in (None, name):
                suite(max(1, arguments.rounds))


if __name__ == "__main__":
    main()
