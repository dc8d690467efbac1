"""pytest for ctest: the exit status is 77 if every test was skipped, and otherwise pytest's own."""

import sys

import pytest

ALL_SKIPPED = 77


class Passes:
    count = 0

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.count += report.when == "call" and not report.skipped


if __name__ == "__main__":
    passes = Passes()
    status = pytest.main(["-q", "-rfEs", "-p", "no:cacheprovider", *sys.argv[1:]], [passes])
    sys.exit(ALL_SKIPPED if status == pytest.ExitCode.OK and not passes.count else int(status))
