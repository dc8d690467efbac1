"""Comparing pipelines: the arguments, and the steps of the library's job."""

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sklearn.utils import Bunch

from ._algorithm import ForeignEstimator, classifier_text, from_spec, resampler_text
from ._calls import ManylabelWarning, RandomState, Result, call, options, seed_of
from ._classifier import Classifier
from ._comparison import Comparison, comparison_of
from ._core import Context, Dataset, Job, Report
from ._features import Matrix
from ._folds import fold_roles, is_count
from ._foreign_host import Host
from ._foreign_names import ForeignNames
from ._inputs import ColumnNames, check_shared, find_uses
from ._progress import Listener, Progress
from ._resampler import Resampler
from ._rows import Rows
from ._store import open_store
from ._targets import TargetForm
from .metrics import AbsentScore, score

_NAMES = {"model": "models", "resample": "resamplers", "ignore": "X.drop"}


class _Library:
    """Makes every call of one comparison, and gives each warning once."""

    def __init__(self, n_jobs: int | None, progress: bool | Listener | None) -> None:
        self.n_jobs, self._progress = n_jobs, Progress(progress)
        self.host: Host | None = None
        self._pending: list[str] = []
        self._given: set[str] = set()

    def __call__(self, work: Callable[[Context], Result]) -> Result:
        def run(context: Context) -> tuple[Result, Context]:
            result = work(context)
            self._pending += context.warnings
            context.warnings.clear()
            return result, context

        def tick(context: Context) -> None:
            self._progress.update(context.progress)

        watcher = tick if self._progress.listener else None
        result, context = call(run, self.n_jobs, _NAMES, watcher, self.host)
        tick(context)
        self._progress.end_stage()
        self.give_warnings()
        return result

    def warn(self, message: str) -> None:
        """From any thread."""
        self._pending.append(message)

    def give_warnings(self) -> None:
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        pending, self._pending = self._pending, []
        for message in pending:
            if message not in self._given:
                self._given.add(message)
                warnings.warn(message, ManylabelWarning, stacklevel=level)


@dataclass
class _Case:
    """A data set, read and checked."""

    rows: Rows
    targets: TargetForm
    data: Dataset
    text: ColumnNames
    dates: ColumnNames


def _pipeline_options(models: Any, resamplers: Any, names: ForeignNames) -> list[str]:
    settings = []
    kinds = ("model", models, classifier_text), ("resample", resamplers, resampler_text)
    for key, given, text_of in kinds:
        if given is None:
            continue
        one = isinstance(given, str) or hasattr(given, "fit") or not isinstance(given, Iterable)
        specs = [text_of(item, names) for item in ([given] if one else given)]
        if key == "model" and not specs:
            raise ValueError("there are no models; give some, or None for the default plan")
        settings += [f"{key}={spec}" for spec in specs or ["none"]]
    return settings


def _pair(given: Any, what: str) -> tuple[Matrix, Matrix]:
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise ValueError(
            f"{what} is not a pair; give (X, Y), as load(path, return_X_y=True) returns them"
        )
    return given[0], given[1]


def _by_dataset(datasets: Mapping[str, Any], **shared: Any) -> dict[str, dict[str, Any]]:
    """Each data set's arguments, from values for all and from dicts by name."""
    if not datasets:
        raise ValueError("there is no data set to compare on; give {name: (X, Y)}")
    for key, value in shared.items():
        if isinstance(value, Mapping) and (strays := [n for n in value if n not in datasets]):
            raise ValueError(f"{key} names {strays[0]!r}; use the data sets' names: {[*datasets]}")
        if key in ("groups", "sample_weight") and not isinstance(value, Mapping | None):
            raise ValueError(f"{key} belongs to one data set's rows; give {{name: {key}}}")
    if isinstance(shared["cv"], Iterator):
        shared["cv"] = list(shared["cv"])
    found = {}
    for name, given in datasets.items():
        if not isinstance(name, str):
            raise ValueError(f"a data set is named {name!r}; give each a string as its name")
        X, Y = _pair(given, f"data set {name!r}")
        own = {k: v.get(name) if isinstance(v, Mapping) else v for k, v in shared.items()}
        if isinstance(shared["cv"], Mapping) and own["cv"] is None:
            raise ValueError(f"cv has no folds for {name!r}; give them for every data set")
        if isinstance(shared["cv"], Mapping) and is_count(own["cv"]):
            raise ValueError("a number of folds holds for all data sets; give it as cv itself")
        found[name] = {"X": X, "Y": Y, **own}
    return found


def _read_case(library: _Library, given: dict[str, Any], group_duplicates: bool) -> _Case:
    X, Y, cv, groups, text, dates = (given[k] for k in ("X", "Y", "cv", "groups", "text", "dates"))
    rows, targets = Rows.labelled(X, Y, groups, uses=find_uses(X, text, dates))
    rows.weigh(given["sample_weight"])
    rows.groups_duplicates = group_duplicates
    data = library(rows.build)
    if not is_count(cv):
        roles = fold_roles(cv, X, Y, groups, data.shape[0])
        data = library(lambda context: data.with_folds(context, roles))
    return _Case(rows, targets, data, text, dates)


def _read_cases(
    library: _Library, arguments: dict[str, dict[str, Any]], group_duplicates: bool
) -> dict[str, _Case]:
    cases = {}
    for name, given in arguments.items():
        try:
            cases[name] = _read_case(library, given, group_duplicates)
        except ValueError as error:
            if len(arguments) == 1:
                raise
            raise ValueError(f"{name}: {error}") from error
    if len({tuple(case.rows.group_options) for case in cases.values()}) > 1:
        raise ValueError(
            "give groups for every data set or for none, and rename any column called 'group'"
        )
    return cases


def _unfitted(spec: str, case: _Case, seed: int | None, library: _Library) -> Classifier:
    model: Classifier = from_spec(spec, library.host.estimators if library.host else None)
    settings = {"text": case.text, "dates": case.dates, "n_jobs": library.n_jobs}
    return model.set_params(random_state=seed, **settings)


def _best_model(
    library: _Library, job: Job, place: int, case: _Case, pipeline: str | None, seed: int | None
) -> Classifier:
    """`pipeline` is None if a budget let none finish."""
    if library.host:  # each winner keeps only its own fits
        library.host = Host(library.host.estimators, [case.rows.form])
    model = library(lambda context: job.fit_winner(context, place))
    best = _unfitted(pipeline or model.spec, case, seed, library)
    return best._adopt(model, case.rows.features.columns, case.targets, library.host)


def _in_order(Y: Matrix, labels: list[str]) -> Matrix:
    """A frame's columns as the model has them. Anything else goes by position."""
    is_table = hasattr(Y, "column_names")
    own = {str(name): name for name in (Y.column_names if is_table else getattr(Y, "columns", ()))}
    if not (own and labels):
        return Y
    if differing := sorted(set(own) ^ set(labels)):
        raise ValueError(f"only one Y has the label {differing[0]!r}; give both the same labels")
    order = [own[name] for name in labels]
    return Y.select(order) if is_table else Y[order]


def _score_test(model: Classifier, X: Matrix, Y: Matrix, absent_score: AbsentScore) -> Bunch:
    try:
        names = [] if model._targets.tag_container else getattr(model, "label_names_", ())
        truth = _in_order(Y, list(names))
        return score(truth, model.predict(X), model.predict_proba(X), absent_score=absent_score)
    except ValueError as error:
        raise ValueError(f"test: {error}") from error


def _diagnose(library: _Library, job: Job) -> Report:
    """The comparison stands without it."""
    try:
        return library(job.diagnose)
    except MemoryError as error:
        library.warn(f"the curves, suspect cells and top features are left out: {error}")
        return Report()


def _run(
    library: _Library, job: Job, folder: str | os.PathLike[str] | None
) -> tuple[Report, Report, int]:
    """The report, the diagnosis, and how many results the store had."""
    try:
        with open_store(job, folder, library.warn) as store:
            reused = library(store.resume)
            report = library(job.finish)
            library(store.return_scores)
            return report, _diagnose(library, job), reused
    finally:
        library.give_warnings()


def compare(
    X: Matrix,
    Y: Matrix = None,
    *,
    models: Sequence[Classifier | ForeignEstimator | str] | None = None,
    resamplers: Sequence[Resampler | ForeignEstimator | str | None] | None = None,
    cv: Any = None,
    metric: str = "macro_f1",
    groups: Any = None,
    sample_weight: Any = None,
    text: ColumnNames | Mapping[str, ColumnNames] = None,
    dates: ColumnNames | Mapping[str, ColumnNames] = None,
    split: Literal["stratified", "random"] = "stratified",
    absent_score: AbsentScore = 0,
    group_duplicates: bool = False,
    test: tuple[Matrix, Matrix] | None = None,
    budget: float | str | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: bool | Listener | None = False,
    random_state: RandomState = None,
    n_jobs: int | None = -1,
) -> Comparison:
    """Finds the best pipeline, and says whether resampling beat tuning the thresholds.

    Parameters
    ----------
    X, Y
        One data set; or several, as ``{name: (X, Y)}`` in place of both. Then ``groups`` and
        ``sample_weight`` are dicts by name, and ``cv``, ``text`` and ``dates`` may be.
    models, resamplers
        Estimators, also scikit-learn's or your own, or specs, which may be grids such as
        ``"mlknn(k=4..26:2)"``. Every model runs with each resampler and without, unless it has its
        own. By default, other models race against `Auto`, which wins unless one is clearly better.
    cv : int, str, splitter or iterable
        Folds; repeats and folds as in ``"2x5"``; a scikit-learn splitter; or (train, test) pairs.
        By default 2 x 5, or fewer on large data if no models are named.
    sample_weight
        How much each row counts, in fitting and in scoring.
    text, dates
        The columns of a frame to learn from as text and as dates.
    group_duplicates
        Whether rows with the same features stay in one fold.
    test : (X, Y)
        Other rows, on which ``best_model`` is scored.
    budget : float or str
        Seconds, or a time such as ``"10m"``, after which what has finished is reported.
    store : path
        A folder that keeps each result, so that an interrupted or extended comparison resumes.
    progress : bool or callable
        True for a line on stderr, or a function of (stage, done, total).

    Returns
    -------
    Comparison
    """
    several = Y is None and isinstance(X, Mapping)
    if several and test is not None:
        raise ValueError("test checks one winner; give one data set, as X and Y")
    library, seed = _Library(n_jobs, progress), seed_of(random_state)
    shared = {"cv": cv, "groups": groups, "sample_weight": sample_weight}
    shared |= {"text": text, "dates": dates}
    arguments = _by_dataset(X, **shared) if several else {"X": {"X": X, "Y": Y, **shared}}
    cases = _read_cases(library, arguments, group_duplicates)
    read = tuple(use for case in cases.values() for use in case.rows.features.columns.uses)
    check_shared(models, read, "compare")
    first = next(iter(cases.values()))
    names = ForeignNames(exact=store is not None, raw_inputs=bool(read))
    settings = first.rows.group_options + _pipeline_options(models, resamplers, names)
    if names.estimators:
        library.host = Host(names.estimators, [case.rows.form for case in cases.values()])
    settings += options(metric=metric, absent_score=absent_score, budget=budget, seed=seed)
    settings += options(cv=cv) if is_count(cv) else []
    settings += options(split=split) if is_count(cv) or split != "stratified" else []
    if test is not None:  # on a trivial model first, so that a wrong test set fails at once
        test = _pair(test, "test")
        trivial = _unfitted("baseline", first, seed, library)._fit_rows(first.rows, first.targets)
        _score_test(trivial, *test, absent_score)
    datasets = {name: case.data for name, case in cases.items()}
    job = library(lambda context: Job(context, datasets, settings))
    report, diagnosis, reused = _run(library, job, store)
    winners = report["winner"]
    pipelines = dict(zip(winners.get("dataset", ()), winners.get("pipeline", ()), strict=True))
    fitted = {
        name: _best_model(library, job, place, case, pipelines.get(name), seed)
        for place, (name, case) in enumerate(cases.items())
    }
    found = comparison_of(report, diagnosis, several)
    found.best_model = fitted if several else fitted["X"]
    found.test = None if test is None else _score_test(fitted["X"], *test, absent_score)
    found.reused_results = reused
    return found
