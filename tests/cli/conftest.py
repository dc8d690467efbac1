import pytest

from support import run


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def data(tmp_path):
    """data.arff and data.xml in the working folder: 200 rows, 4 features, 5 labels."""
    densities = "0.5,0.4,0.2,0.08,0.05"
    options = ["--rows", 200, "--features", 4, "--densities", densities, "--signal", 5]
    run("simulate", *options, "-o", "data.arff")
    return tmp_path / "data.arff"
