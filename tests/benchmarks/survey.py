"""Every feature's time on a small run and a large one, to find the slowest. There are no rivals here."""

import itertools
import tempfile
from pathlib import Path

from threadpoolctl import threadpool_limits

import mark1
from mark1.console.replay import write_replay
from tests.benchmarks.timing import medians, process, within

SMALL = {"cards": {"letters": "HNZ", "vary": {"shift": 1}}, "steps": [{"train": {"trials": 500}}, "test"]}
LARGE = {
    "machine": {"association": {"units": 2000}, "potentiometers": {"decay_time": "3 days"}},
    "cards": {"letters": "0-9", "vary": {"shift": 1, "rotate": 10, "noise": "2%"}},
    "steps": [{"repeat": {"times": 5, "steps": [{"train": {"trials": 10_000}}, "test", {"wait": "1 day"}]}}],
    "faults": [{"kind": "dead-unit", "count": 20, "about_every": "6 h", "lasts": "4 h"}],
}
TRAINING = {
    "error correction": {},
    "forced": {"rule": "forced"},
    "spontaneous": {"rule": "spontaneous"},
    "gamma": {"system": "gamma"},
    "until-right": {"pulse": "until-right"},
}


def row(what, works):
    print(f"{what:<32}", *(f"{seconds:8.3f} s" for seconds in medians(*works, rounds=1)[0]), flush=True)


def main():
    with tempfile.TemporaryDirectory() as root:
        fresh = (Path(root, str(number)) for number in itertools.count())
        stored = [mark1.run(scenario).save(next(fresh)) for scenario in (SMALL, LARGE)]

        def each(what, work):
            row(what, [lambda folder=folder: work(mark1.load(folder)) for folder in stored])

        print(f"{'':<32}{'small':>11}{'large':>11}")
        for what, rule in TRAINING.items():
            row(what, [lambda s=s, rule=rule: mark1.run(s | {"training": rule}) for s in (SMALL, LARGE)])
        each("load", lambda run: None)
        each("load and save", lambda run: run.save(next(fresh), report=False))
        each("load, save and report", lambda run: run.save(next(fresh)))
        each("export", lambda run: run.export(next(fresh)))
        each("classify", lambda run: run.classify(run.setup.test_decks[""].typical()))
        each("replay", lambda run: write_replay(run, next(fresh)))
        for name, drawing in mark1.load(stored[0]).figures.items():
            ending = ".gif" if drawing.animated else ".png"
            each(name, lambda run, name=name, ending=ending: run.plot(next(fresh).with_suffix(ending), name))
        for command in ("check", "run", "plot", "export", "replay"):
            row(f"mark1 {command}", [process("-m", "mark1", command, folder) for folder in stored])
    for command in ("--help", "list", "schema"):
        row(f"mark1 {command}", [process("-m", "mark1", command)])

    def with_threads(count):
        with threadpool_limits(count):
            return mark1.run("worn-machine").accuracy

    within(
        "BLAS threads as they come, against one", *medians(lambda: with_threads(None), lambda: with_threads(1))[0], 1.1
    )
