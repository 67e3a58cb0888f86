"""Time rivals in turn in one run, so that whatever else the computer is doing slows them alike."""

import os
import statistics
import subprocess
import sys
import tempfile
import time


def medians(*works, rounds=5):
    """Each work's median seconds, and what it last gave. A first round warms up, unless there is only one."""
    taken, results = [[] for _ in works], [None] * len(works)
    for _ in range(rounds + (rounds > 1)):
        for place, work in enumerate(works):
            began = time.perf_counter()
            results[place] = work()
            taken[place].append(time.perf_counter() - began)
    return [statistics.median(times[-rounds:]) for times in taken], results


def process(*arguments):
    """Work that starts Python afresh in an empty folder, and gives what it printed."""

    def work():
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, *map(str, arguments)]
            return subprocess.run(command, cwd=folder, check=True, capture_output=True, encoding="utf-8").stdout

    return work


def measured(*arguments):
    """The seconds and the peak megabytes of one Python process, and what it printed. It needs Unix."""
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, encoding="utf-8") as child:
        printed, (_, status, usage) = child.stdout.read(), os.wait4(child.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), printed


def faster(what, ours, theirs, target):
    ratio = theirs / ours
    _row(what, ours, theirs, f"{ratio:.1f}× as fast", f"{target}×", ratio >= target)


def within(what, ours, usual, target):
    ratio = ours / usual
    _row(what, ours, usual, f"{ratio:.2f}× the time", f"within {target}×", ratio <= target)


def _row(what, ours, other, ratio, target, met):
    verdict = "met" if met else "MISSED"
    print(f"{what:<52} {ours:8.3f} s against {other:8.3f} s  {ratio:<16} target {target}: {verdict}", flush=True)
