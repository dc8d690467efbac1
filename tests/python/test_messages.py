"""Errors and warnings name the keyword arguments that exist here, and never the command's flags."""

import re
import warnings
from pathlib import Path

import pytest

import manylabel
from manylabel import MLUL, MLkNN, MultilabelStratifiedKFold, compare, load, save, simulate


def read(text, name="data.csv", **options):
    Path(name).write_text(text)
    load(name, **options)


def read_model(text):
    Path("bad.model").write_text(text)
    manylabel.load_model("bad.model")


PLAIN = "x,a,b\n1.5,0,1\n2.5,1,0\n"
CASES = {
    "random_state cannot be": lambda X, Y: MLkNN(random_state=-1).fit(X, Y),
    "n_splits cannot be": lambda X, Y: list(MultilabelStratifiedKFold(1).split(X, Y)),
    "cv cannot be": lambda X, Y: compare(X, Y, cv=1),
    "absent_score cannot be": lambda X, Y: manylabel.score(Y, Y, absent_score=2),
    "(help() on its class shows how)": lambda X, Y: MLUL(p=1).fit_resample(X, Y),
    "that a classifier's save() wrote": lambda X, Y: read_model("text"),
    "or give format": lambda X, Y: save("out.doc", X, Y),
    "leave out layout": lambda X, Y: save("out.csv", X, Y, layout="sparse"),
    "raise the process's memory limit": lambda X, Y: simulate(2_000_000_000, features=10_000),
    "does not fit noise_features": lambda X, Y: simulate(features=4, noise_features=4),
    "densities has 1 labels, but label_count": lambda X, Y: simulate(9, 3, densities=[0.5]),
    "row 2 of a_matrix": lambda X, Y: simulate(a_matrix=[[1, 0], [1]]),
    "signal_rule exact": lambda X, Y: simulate(label_count=30, rho=-0.9),
    "'label_cont'; did you mean 'label_count'": lambda X, Y: simulate(label_cont=2),
    "labels and label_list": lambda X, Y: read(PLAIN, labels="a", label_list="b"),
    "input_format cannot be": lambda X, Y: read(PLAIN, input_format="doc"),
    "tag_separator cannot be": lambda X, Y: read(PLAIN, label_list="b", tag_separator="ab"),
}


@pytest.mark.parametrize("expected", CASES)
def test_messages_name_keywords(expected, arrays):
    with warnings.catch_warnings():
        warnings.simplefilter("error", manylabel.ManylabelWarning)
        with pytest.raises((ValueError, MemoryError, manylabel.ManylabelWarning)) as failure:
            CASES[expected](*arrays)
    assert expected in str(failure.value)
    assert not re.search(r"--[a-z]|'manylabel [a-z]|mlb_", str(failure.value))


def test_the_users_own_dashes_stay():
    with pytest.raises(ValueError, match=r"^my --data-set\.csv.*label 'a --x-y' is"):
        read("x,a --x-y\n1,0\n2,7\n", "my --data-set.csv", labels="last:1")
