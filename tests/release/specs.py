"""Specs that cover a catalog, as `manylabel list --json` prints it."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

# Values to try besides a parameter's default and its named choices. A parameter that has none of
# these is an error, so that none can be missed.
VALUES = {
    "k": ["4"],
    "k1": ["4"],
    "k2": ["6"],
    "s": ["0.5"],
    "delta": ["2"],
    "ridge": ["0.1"],
    "iterations": ["2"],
    "members": ["3"],
    "rows": ["0.6"],
    "features": ["0.5"],
    "order": ["[y3,y1,y5,y2,y4]"],
    "c": ["5"],
    "gamma": ["0.05"],
    "degree": ["2,kernel=poly"],
    "coef0": ["1,kernel=poly"],
    "p": ["0.25"],
    "threshold": ["0.35"],
}
GRIDS = [
    "mlknn(k=3..9:3,threshold=[0.5,f1])",
    "stacked_mlknn(k1=[4,8],k2=[3,6])",
    "brknn(k=[3,7],resample=[none,mlsol(p=[0.1,0.3])])",
    "br(base=svm(c=[0.5,4],gamma=[auto,0.05]),threshold=f1)",
    "cc(base=[logistic,linear_svm(c=[0.1,1])])",
]
JOINED_RESAMPLERS = ["remedial+ml_ros", "mlsol+mltl(mode=clean)"]


def spec(name: str, *arguments: str) -> str:
    given = [argument for argument in arguments if argument]
    return f"{name}({','.join(given)})" if given else name


class Catalog:
    def __init__(self, listing: dict[str, Any]) -> None:
        self.algorithms = listing["algorithms"]
        self.parameters = listing["parameters"]
        self.classifiers = self.names("classifier")
        self.lazy = [a["name"] for a in self.algorithms if a["lazy"]]
        self.reductions = [p["algorithm"] for p in self.parameters if p["type"] == "learner"]

    def names(self, kind: str) -> list[str]:
        return [a["name"] for a in self.algorithms if a["kind"] == kind]

    def arguments(self, algorithm: str) -> Iterator[str]:
        """Each `name=value` that departs from a default, except for nested specs."""
        for p in self.parameters:
            if p["algorithm"] == algorithm and p["type"] not in ("learner", "resampler"):
                values = p["choices"].split() + ([] if p["type"] == "choice" else VALUES[p["name"]])
                yield from (f"{p['name']}={value}" for value in values if value != p["default"])

    def variants(self, kind: str) -> Iterator[str]:
        for name in self.names(kind):
            yield from (spec(name, argument) for argument in ["", *self.arguments(name)])

    def specs(self) -> list[str]:
        """Every argument once, and the nested specs under classifiers and thresholds in turn."""
        specs = list(self.variants("classifier"))
        for reduction in self.reductions:
            for learner in self.names("learner"):
                specs.append(spec(reduction, f"base={learner}", "threshold=f1"))
        # Seven rules, so that they do not stay in step with the five or twelve classifiers.
        thresholds = ["", "f1", "", "prior", "f1", "", "cardinality"]
        rules = cycle(f"threshold={rule}" if rule else "" for rule in thresholds)
        for learner, reduction in zip(self.variants("learner"), cycle(self.reductions)):
            specs.append(spec(reduction, f"base={learner}", next(rules)))
        resamplers = [*self.variants("resampler"), *JOINED_RESAMPLERS]
        learning = [name for name in self.classifiers if name != "baseline"]
        for resampler, classifier in zip(resamplers, cycle(learning)):
            specs.append(spec(classifier, f"resample={resampler}", next(rules)))
        specs += [spec(name, "resample=mlsol", "threshold=f1") for name in self.classifiers]
        return list(dict.fromkeys(specs))
