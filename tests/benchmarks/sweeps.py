"""What the drift measures add to a sweep; two workers against one, and `mark1 reproduce`, which need two idle cores."""

from unittest.mock import patch

import mark1
from mark1.analysis import recording
from mark1.studies.sweep import entry
from tests.benchmarks.timing import faster, medians, process, within

SWEEP = ("-m", "mark1", "sweep", "shapes", "--over=machine.association.units=128,256,512", "--json")
STUDIES = {
    "e-vs-x": {"machine.association.units": [128, 512]},  # which has no wait, and so gets a learning curve
    "overnight": {"machine.potentiometers.decay_time": ["3 h", "12 h"]},
    "retraining": {"steps.1.repeat.every": ["8 h", "1 day"]},
}


def measures():
    for name, over in STUDIES.items():

        def measured(name=name, over=over):
            done = mark1.sweep(name, over, 4, jobs=1)
            return len(done.means["measure"]), len(done.bands)

        def unmeasured(measured=measured):
            with (
                patch.object(recording, "measured_deck", return_value=None),
                patch.object(entry, "MOST_CURVES", 0),
            ):
                return measured()

        times, (ours, without) = medians(measured, unmeasured)
        assert ours > without and without[1] == 0
        within(f"A sweep of {name}, against no measures over time", *times, 1.3)


def why():
    for name in ("parity", "overnight", "worn-machine"):
        (took,), _ = medians(process("-m", "mark1", "why", name, "--json"), rounds=1)
        print(f"{f'mark1 why {name}':<52} {took:8.3f} s")


def main():
    measures()
    why()
    (trial,), _ = medians(process(*SWEEP, "--seeds=20", "--jobs=1", "--no-report"), rounds=1)
    seeds = f"--seeds={round(20 * 32 / (trial - 1))}"  # half a minute for one worker, a second of it in starting
    (one, two), tables = medians(*(process(*SWEEP, seeds, f"--jobs={jobs}") for jobs in (1, 2)), rounds=1)
    assert tables[0] == tables[1]
    faster("A sweep on two workers, against one", two, one, 1.7)
    (whole,), _ = medians(process("-m", "mark1", "reproduce"), rounds=1)
    print(f"{'mark1 reproduce, without MNIST':<52} {whole:8.3f} s  target 30 s: {'met' if whole < 30 else 'MISSED'}")
