"""A sweep on two workers against one, and the time that `mark1 reproduce` takes. Both need two idle cores."""

from tests.benchmarks.timing import faster, medians, process

SWEEP = ("-m", "mark1", "sweep", "shapes", "--over=machine.association.units=128,256,512", "--json")


def main():
    (trial,), _ = medians(process(*SWEEP, "--seeds=20", "--jobs=1", "--no-report"), rounds=1)
    seeds = f"--seeds={round(20 * 32 / (trial - 1))}"  # half a minute for one worker, a second of it in starting
    (one, two), tables = medians(*(process(*SWEEP, seeds, f"--jobs={jobs}") for jobs in (1, 2)), rounds=1)
    assert tables[0] == tables[1]
    faster("A sweep on two workers, against one", two, one, 1.7)
    (whole,), _ = medians(process("-m", "mark1", "reproduce"), rounds=1)
    print(f"{'mark1 reproduce, without MNIST':<52} {whole:8.3f} s  target 30 s: {'met' if whole < 30 else 'MISSED'}")
