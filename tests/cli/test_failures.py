"""A failure names its cause, sets the status, and leaves every file as it was."""

import os
import pty
import re
import resource
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import COMMAND, TESTS, run, run_json, snapshot


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("compar data.arff", 2, "did you mean 'compare'"),
        ("describe", 2, "needs a data file"),
        ("describe data.arff data.arff", 2, "one word too many"),
        ("describe data.arff --lables y1", 2, "did you mean --labels"),
        ("describe data.arff --labels", 2, "--labels needs a value"),
        ("describe data.arff --labels --json", 2, "--labels needs a value"),
        ("describe data.arff --labels -- y1", 2, "--labels needs a value"),
        ("describe data.arff --labels=", 2, "--labels needs a value"),
        ("describe data.arff --labels=--x", 1, "no column '--x', which --labels names"),
        ("describe data.arff --labels -h", 1, "no column '-h'"),
        ("describe data.arff -labels y1", 2, "no option '-labels'; did you mean --labels"),
        ("describe data.arff --label y1", 2, "did you mean --labels"),
        ("describe data.arff -5", 2, "no option '-5'; see 'manylabel describe --help'"),
        ("describe -- --json", 1, "--json: cannot open it"),
        ("describe -- --", 1, "--: cannot open it"),
        ("convert data.arff -o", 2, "--output needs a value"),
        ("convert data.arff -o --json", 2, "--output needs a value"),
        ("convert data.arff -o=a.arff", 2, "write --output OUT"),
        ("describe data.arff --labels last:x", 2, "--labels cannot be 'last:x'"),
        (
            "describe data.arff --labels y1,y22",
            1,
            "no column 'y22', which --labels names; did you mean 'y2'",
        ),
        ("describe data.arff --labels x1", 1, "label 'x1' is"),
        ("describe data.arff --ignore y1", 2, "'y1' is a label"),
        ("describe data.arff --json=no", 2, "takes no value"),
        ("describe data.arff --threads 0", 2, "--threads cannot be '0'"),
        ("describe data.arff --memory lots", 2, "--memory cannot be 'lots'"),
        ("describe absent.arff", 1, "absent.arff: cannot open it: No such file"),
        ("describe .", 1, "name a file, not a folder"),
        ("convert data.arff", 2, "needs --output"),
        ("convert data.arff -o a.arff -o b.arff", 2, "given twice"),
        ("convert data.arff -o ./data.arff", 2, "would replace the input"),
        ("convert data.arff -o out.xlsx", 2, "end it in .arff"),
        ("convert data.arff -o absent/out.arff", 1, "cannot write it"),
        (
            "convert data.arff --labels y1 -o data.arff.gz",
            1,
            "writing data.xml would change the labels of data.arff",
        ),
        ("convert data.arff --labels y1 --format meka -o data-test.arff", 1, "would overrule"),
        ("resample data.arff --method mlsol(p=-1) -o out.arff", 2, "p cannot be '-1'"),
        ("resample data.arff --method mlsol(p=900) --memory 1M -o out.arff", 1, "raise --memory"),
        ("evaluate data.arff --model mlknn --cv 1", 2, "--cv cannot be '1'"),
        ("evaluate data.arff --model mlknn --cv 201", 1, "200 rows cannot fill 201"),
        ("evaluate data.arff --model mlknn --cv 5 --test data.arff", 2, "give one of them"),
        ("evaluate data.arff --model mlknn --seed -1", 2, "--seed cannot be '-1'"),
        ("evaluate data.arff --model mlknn --seed 1 --seed 2", 2, "given twice"),
        ("evaluate data.arff --model mlknn --ignore x1,x2,x3,x4", 1, "no features"),
        ("compare data.arff --model mlnn -o new/out", 2, "did you mean 'mlknn'"),
        ("compare data.arff --model mlnn -o ./new//deep/out/", 2, "did you mean 'mlknn'"),
        ("compare data.arff --resample mlknn -o new/out", 2, "a resampler is needed"),
        ("compare data.arff --metric macro-f1 -o new/out", 2, "did you mean 'macro_f1'"),
        ("compare data.arff absent.arff -o new/out", 1, "absent.arff: cannot open"),
        ("compare data.arff data.arff -o new/out", 2, "give each only once"),
        ("compare data.arff --plot-format gif -o new/out", 2, "give svg, pdf or png"),
        ("describe data.arff --plot-format pdf", 2, "add --plots"),
        ("describe data.arff --report data.arff", 2, "would replace the input"),
        ("describe data.arff --report new/page.html", 1, "cannot write there"),
        ("describe data.arff --plots data.xml", 1, "cannot write results there"),
        ("study compare data.arff -o new/out", 2, "use resampling or stacking"),
        ("study stacking -o new/out", 2, "no data set"),
        ("study stacking data.arff --leak-free -o new/out", 2, "--leak-free means nothing"),
        ("study resampling data.arff -o new/out", 2, "simulates its own data"),
        ("study resampling --cv 3 -o new/out", 2, "--cv means nothing"),
        ("study resampling --densities 0.1,2 -o new/out", 2, "--densities cannot be '2'"),
        ("study resampling --label-counts 5,5 -o new/out", 2, "--label-counts has 5 twice"),
        ("study resampling --model br(resample=mlsol) -o new/out", 2, "leave resample out"),
        ("compare data.arff -o data.xml", 1, "cannot write results there"),
        ("simulate --density 2 -o out.arff", 2, "--density cannot be '2'"),
        ("simulate --densities 0.5,1 -o out.arff", 2, "--densities holds '1'"),
        ("simulate --densities 0.5,0.1 --label-count 3 -o out.arff", 2, "make them agree"),
        ("simulate --a-matrix 1,0;1 -o out.arff", 2, "row 2 of --a-matrix"),
        ("simulate --a-matrix 0,0 -o out.arff", 2, "no signal"),
        ("simulate --features 4 --noise-features 4 -o out.arff", 2, "does not fit"),
        ("simulate --feature-correlation -0.5 -o out.arff", 2, "-1/9 or more"),
        ("simulate --rows 2000000000 --memory 1G -o out.arff", 1, "raise --memory"),
        (
            "simulate --method hypercubes --rho 0.1 -o out.arff",
            2,
            "--rho means nothing to hypercubes",
        ),
        ("simulate --label-noise 0.1 -o out.arff", 2, "use --method hyperspheres"),
        ("simulate --method hyperspheres --min-radius 0.9 -o out.arff", 2, "above --max-radius"),
        (
            "simulate --method hyperspheres --redundant-features 10 -o out.arff",
            2,
            "no relevant one",
        ),
        ("split data.arff -o s", 2, "either --shares or --folds"),
        ("split data.arff --shares 70,30 --folds 5 -o s", 2, "either --shares or --folds"),
        ("split data.arff --shares 70,0 -o s", 2, "--shares cannot be '70,0'"),
        ("split data.arff --shares 70 -o s", 2, "--shares cannot be '70'"),
        ("split data.arff --folds 3 --groups x9 -o s", 1, "no column 'x9', which --groups names"),
        ("split data.arff --folds 3 --groups y1 -o s", 2, "'y1' is a label"),
        ("resample data.arff --method lp_ros+ -o out.arff", 2, "expected a name"),
        ("resample data.arff --method mlul(p=1) -o out.arff", 1, "mlul would leave no rows"),
        (
            "resample data.arff --method mlsol --provenance p.csv -o absent/out.arff",
            1,
            "cannot write it",
        ),
        (
            "resample data.arff --method mlsol --provenance absent/p.csv -o out.arff",
            1,
            "cannot write it",
        ),
        (
            "resample data.arff --method mlsol --provenance data.arff -o out.arff",
            2,
            "would replace the input",
        ),
        (
            "resample data.arff --method mlsol --provenance data.xml -o out.arff",
            2,
            "end its name in .csv",
        ),
        ("list mlsool", 2, "did you mean 'mlsol'"),
    ],
)
def test_mistakes(data, command, status, message):
    before = snapshot(data.parent)
    result = run(*command.split(), status=status)
    assert message in result.stderr
    assert result.stdout == ""
    assert snapshot(data.parent) == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("x2 numeric", "other numeric", "no column 'x2', which the training data names"),
        ("x2 numeric", "x2 string", "no feature 'x2'"),
    ],
)
def test_a_test_file_with_other_columns(data, old, new, message):
    Path("test.arff").write_text(data.read_text().replace(old, new))
    assert (
        message in run("evaluate", data, "--model", "mlknn", "--test", "test.arff", status=1).stderr
    )


@pytest.mark.parametrize(
    "command",
    [
        "convert data.arff -o old.arff",
        "convert data.arff -o results.csv",
        "convert data.arff -o old.svm",
        "compare data.arff -o .",
        "train data.arff --model mlknn -o old.model",
    ],
)
def test_a_full_disk_leaves_old_output_alone(data, command):
    for name in ("old.arff", "old.svm", "old.model", "results.csv", "summary.csv"):
        Path(name).write_text("old")
    before = snapshot(data.parent)
    result = run(
        *command.split(),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)),
    )
    assert "free some space" in result.stderr
    assert snapshot(data.parent) == before


@pytest.mark.parametrize(
    ("neighbour", "make", "message"),
    [
        (
            "out-train.arff",
            lambda path: shutil.copy(TESTS / "inputs" / "a07_meka_first.arff", path),
            "would change the labels",
        ),
        (
            "out.dat",
            lambda path: shutil.copy(TESTS / "inputs" / "a16_keel.dat", path),
            "would change the labels",
        ),
        ("out.xml", lambda path: path.write_text("<project/>"), "is in the way"),
        ("out.xml", lambda path: path.symlink_to("data.xml"), "is a link"),
    ],
)
def test_an_outputs_xml_harms_no_other_file(data, neighbour, make, message):
    make(Path(neighbour))
    before = snapshot(data.parent)
    assert message in run("convert", data, "--labels", "y1", "-o", "out.arff", status=1).stderr
    assert snapshot(data.parent) == before


def test_an_outputs_own_xml_is_replaced():
    for count in (3, 4):
        run("simulate", "--label-count", count, "--rows", 9, "-o", "out.arff")
        assert run_json("describe", "out.arff")["labels"] == count


def test_a_split_that_fails_late_writes_nothing(data):
    Path("s-fold3-test.arff").mkdir()
    before = snapshot(data.parent)
    assert "not an ordinary file" in run("split", data, "--folds", 3, "-o", "s", status=1).stderr
    assert snapshot(data.parent) == before


def test_a_failure_removes_only_the_folders_that_it_made(data):
    Path("empty").mkdir()
    for folder in ("empty", "empty/new", "new/../empty"):
        run("describe", data, "--plots", folder, "--plot-format", "gif", status=2)
        run("compare", data, "--model", "mlnn", "-o", folder, status=2)
        assert [str(path) for path in Path().rglob("*") if path.is_dir()] == ["empty"]


def test_lost_standard_output_is_a_failure(data):
    with open("/dev/full", "w") as full:
        assert "standard output" in run("describe", data, stdout=full, status=1).stderr


def test_unknown_kernels(data):
    result = run("evaluate", data, "--model", "mlknn", env={"MANYLABEL_KERNELS": "sse"}, status=2)
    assert "MANYLABEL_KERNELS is 'sse'" in result.stderr


def read_until(terminal, wanted):
    shown, deadline = b"", time.monotonic() + 120
    while wanted not in shown:
        assert time.monotonic() < deadline, shown
        if select.select([terminal], [], [], 1)[0]:
            shown += os.read(terminal, 4096)
    return shown


@pytest.mark.parametrize(
    ("command", "stage"),
    [
        ("compare data.arff --cv 300x5 -o new/out", b"Cross-validating ["),
        ("simulate --rows 300000 -o out.arff.gz", b"Writing ["),
    ],
)
def test_progress_shows_on_a_terminal_and_ctrl_c_stops_cleanly(data, command, stage):
    before = snapshot(data.parent)
    terminal, other_end = pty.openpty()
    with subprocess.Popen(
        [COMMAND, *command.split()],
        stderr=other_end,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert b" left" in read_until(terminal, stage) + read_until(terminal, b"left")
            process.send_signal(signal.SIGINT)
            read_until(terminal, b"interrupted")
            assert process.wait(60) == -signal.SIGINT
        finally:
            process.kill()
            os.close(terminal)
            os.close(other_end)
    store = ("new", "new/out", "new/out/results.sqlite")  # finished tasks are kept
    after = snapshot(data.parent)
    assert {name: after[name] for name in after if name not in store} == before


@pytest.mark.parametrize("model", ["stacked_mlknn", "mlknn(resample=mlsol(p=9))"])
def test_work_that_cannot_fit_is_refused_before_its_search(model):
    run("simulate", "--rows", 3000, "--features", 2, "--label-count", 400, "-o", "wide.arff")
    words = ["train", "wide.arff", "--model", model, "--memory", "4M", "-o", "m"]
    # The search is the first step that needs kernels, so reaching it would be another error.
    late = {"MANYLABEL_KERNELS": "none"}
    assert re.search(r"needs about \d+ KiB", run(*words, env=late, status=1).stderr)
