"""How the scripts in tests/release judge what they see."""

import pytest

import history
from own_tests import Outcome, judge, listed_tests
from predictions import differences
from specs import Catalog

OUTCOMES = [
    Outcome("a.py::good", "passed"),
    Outcome("a.py::mixed[1]", "failed"),
    Outcome("a.py::mixed[2]", "passed"),
    Outcome("a.py::absent", "skipped"),
]


@pytest.mark.parametrize(
    ("listed", "whole", "faulty"),
    [
        (["a.py::mixed[1]"], None, []),
        (["a.py::*[1]", "a.py::absent"], None, []),
        ([], None, ["a.py::mixed[1]"]),
        (["a.py::mixed*"], None, ["a.py::mixed[2]"]),
        (["a.py::mixed[1]", "a.py::good"], None, ["a.py::good"]),
        (["a.py::mixed[1]", "b.py::typo"], None, ["b.py::typo"]),
        (["a.py::mixed[1]", "a.py::typo", "b.py::not_run"], {"a.py"}, ["a.py::typo"]),
    ],
)
def test_exactly_the_listed_tests_must_fail(listed, whole, faulty):
    assert list(judge(OUTCOMES, listed, whole)) == faulty


def test_a_listed_test_needs_a_reason():
    assert list(listed_tests("# a\n\nWording.\n    a::b[c d]\n    a::e\n")) == ["a::b[c d]", "a::e"]
    with pytest.raises(SystemExit, match="without a reason"):
        list(listed_tests("Wording.\n    a::b\n\n# a\n    a::e\n"))


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ({"a": "0.1", "seconds": "1.0"}, {"a": "0.1", "seconds": "2.0", "added": 1}, True),
        ({"a": "0.1"}, {"a": "0.10000000000000002"}, False),
        ({"a": 1}, {}, False),
        ({"scores": "y\n0.5\n"}, {"scores": "y\r\n0.5\r\n"}, False),
        ([1], [1, 2], False),
        ([{"pipeline": "a"}, {"pipeline": "b"}], [{"pipeline": "a"}, {"pipeline": "a"}], False),
        ({"spec": "a(k=1)"}, {"spec": "a(k=1,added=2)"}, True),
        ({"spec": "a(k=1)"}, {"spec": "a(k=10)"}, False),
    ],
)
def test_differences(old, new, same):
    assert (not list(differences(old, new))) == same


def test_no_parameter_of_a_catalog_is_passed_over():
    parameter = {
        "algorithm": "a",
        "name": "k",
        "type": "integer",
        "choices": "auto",
        "default": "9",
    }
    assert list(Catalog({"algorithms": [], "parameters": [parameter]}).arguments("a")) == [
        "k=auto",
        "k=4",
    ]
    unknown = Catalog({"algorithms": [], "parameters": [parameter | {"name": "unheard_of"}]})
    with pytest.raises(KeyError, match="unheard_of"):
        list(unknown.arguments("a"))


def test_without_history_the_message_names_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "COMMIT", "1" * 40)
    with pytest.raises(SystemExit, match="git fetch --unshallow"):
        history.unpack(tmp_path)
