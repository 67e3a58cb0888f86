"""Each kind of part against aihwkit, on the same job: E against X, with a trainer who errs in 20% of trials.

aihwkit is no dependency. Set MARK1_AIHWKIT to a Python that has it, with Pillow, Matplotlib and scikit-learn.
"""

import os
import statistics
import subprocess
import sys
from pathlib import Path

import mark1
from tests.benchmarks.engine import letters
from tests.benchmarks.timing import faster, medians, within

PARTS = {
    "plain": {},
    "write noise": {"write_noise": "30%"},
    "decay": {"decay_time": "8 h", "creep_spread": "0.1 / h"},
    "power law": {"retention": [["20 s", 1], ["1 year", 0.38]], "retention_spread": "20%"},
}


def misled(**changes):
    return letters(training__trainer_error="20%", **changes)


def against_aihwkit():
    python, root = os.environ.get("MARK1_AIHWKIT", sys.executable), Path(__file__).parents[2]
    if subprocess.run([python, "-c", "import aihwkit"], capture_output=True).returncode:
        return print("aihwkit is left out: set MARK1_AIHWKIT to a Python that has it.")
    for name, parts in PARTS.items():
        (ours,), (run,) = medians(misled(machine__potentiometers=parts), rounds=3)
        printed = subprocess.check_output([python, "-m", "tests.benchmarks.with_aihwkit", name], cwd=root, text=True)
        *times, corrections = map(float, printed.split())
        assert 0.8 < corrections / run.summary["steps"][0]["corrections"] < 1.25
        faster(f"Against aihwkit: {name}", ours, statistics.median(times), 2)
    return None


def against_still_shafts():
    works = {name: misled(machine__potentiometers=parts) for name, parts in PARTS.items()}
    works["until-right"] = misled(training__pulse="until-right")
    (still, *times), _ = medians(*works.values(), rounds=3)
    for name, time in zip(list(works)[1:], times, strict=True):
        within(f"With {name}, against still shafts", time, still, 4 if name == "power law" else 2)


def what_users_wait_for():
    (time,), _ = medians(lambda: mark1.sweep("phase-change", jobs=1, report=False), rounds=3)
    print(f"A sweep of phase-change on ten seeds, in one process: {time:.2f} s")


def main():
    for pair in (against_aihwkit, against_still_shafts, what_users_wait_for):
        pair()
