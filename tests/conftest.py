"""Fixtures that every part's tests share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
)
settings.load_profile("seeded")

SLOW_FIXTURES = {"browser", "window", "fetched", "command"}  # each starts another program
SLOW_TESTS = ("tests/docs/", "tests/studies/")


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames) or item.nodeid.startswith(SLOW_TESTS):
            item.add_marker("slow")


@pytest.fixture
def command(tmp_path):
    """Run `mark1 ARGUMENTS` as a user would, in an empty folder, and check how it exits."""

    def run(*arguments, status=0, **options):
        done = subprocess.run(
            [sys.executable, "-m", "mark1", *map(str, arguments)],
            **{"cwd": tmp_path, "timeout": 600, "env": os.environ | {"PYTHONUTF8": "1", "COLUMNS": "120"}} | options,
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def mnist():
    """The path of MNIST in the Keras layout."""
    if not (path := os.environ.get("MARK1_MNIST")):
        pytest.skip("needs MNIST: set MARK1_MNIST to the path of an mnist.npz in the Keras layout")
    return Path(path).resolve()


@pytest.fixture
def initials(tmp_path, monkeypatch):
    """A working folder that holds cards/F and cards/R, with eight different pictures in each."""
    from tests.readers.drawing import drawn  # only now may NumPy be imported: see OPENBLAS_NUM_THREADS

    monkeypatch.chdir(tmp_path)
    for figure in "FR":
        (tmp_path / "cards" / figure).mkdir(parents=True)
        for number in range(8):
            picture = drawn(figure, (60, 50), 0.7, 0.1).rotate(4 * number - 14, fillcolor=255)
            picture.save(tmp_path / "cards" / figure / f"{number}.png")
    return tmp_path / "cards"
