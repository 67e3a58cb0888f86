"""What a lecturer waits for after changing a word: a rebuild, against the first build."""

import tempfile
from pathlib import Path

from tests.benchmarks.timing import faster, medians, process


def main():
    for name in ("history", "technical"):
        with tempfile.TemporaryDirectory() as folder:
            building = ("-m", "mark1", "lecture", name, "--replays")
            times, _ = medians(process(*building, "--update", "--out", Path(folder)), process(*building), rounds=3)
        faster(f"the {name} lecture, rebuilt against built afresh", *times, 2)
